import { describe, expect, test } from "vitest";
import * as coordinator from "../../../src/core/tree/coordinator.js";
import { waitOf } from "../../../src/core/tree/waits.js";
import { CHECKPOINT, Host, refusal, turnsOf } from "../supervisor/harness.js";

const CONTINUE = { action: "continue" };

function opened(options) {
  const host = new Host();
  const main = host.coordinator(options);
  const asking =
    (key, request = CHECKPOINT) =>
    (s) =>
      coordinator.askOrCollect(s, main.state, key, request);
  return { host, main, asking, ask: (key, request) => host.call(asking(key, request)) };
}

describe("opening it again", () => {
  test("replaces its roster, adds to its denies, resizes its budget, and undoes a stop", () => {
    const { host, main } = opened({ session: "s", cwd: "/here", deniedTools: ["shell"], tokenBudget: 100 });
    main.stop();
    host.coordinator({ session: "s", delegates: [{ name: "other" }], deniedTools: ["web"], tokenBudget: 200 });
    host.coordinator({ delegates: [{ name: "other" }] });
    expect(main.info).toMatchObject({ process: "pending", origin: undefined, tokens: { budget: 200 } });
    expect(refusal(() => main.task())).toMatch('The roster is: "other".');
    expect(main.task("other").info).toMatchObject({ session: "s", deniedTools: ["shell", "web"] });
  });

  test.each([
    [{ session: "t" }, 'agent_exists: The coordinator "main" has the session "s". Keep to that, or choose another id.'],
    [{ cwd: "/here" }, 'agent_exists: The coordinator "main" has no cwd. Keep to that, or choose another id.'],
    [{ scope: { tenant: "acme" } }, "scope_mismatch: This tree is in no tenant"],
    [{ id: "a" }, 'agent_exists: "a" is an agent with a worker. Choose another id.'],
  ])("with %j is refused", (options, expected) => {
    const { host } = opened({ session: "s" });
    host.spawn("a");
    expect(refusal(() => host.coordinator(options))).toMatch(expected);
  });
});

test("an agent with a worker is not served as one", () => {
  const host = new Host();
  host.spawn("a");
  expect(refusal(() => host.call((s) => coordinator.rewind(s, "a")))).toBe(
    'invalid_argument: "a" is not a coordinator.',
  );
});

describe("its outcomes", () => {
  test("a wait acknowledges what it takes", () => {
    const { host, main } = opened();
    const [one, two] = [main.task().finish(), main.task()];
    const take = (expired) => host.call((s) => coordinator.takeWaited(s, "main", waitOf(s, main.state, {}), expired));
    expect(take(false)).toBeUndefined();
    expect(main.info).toMatchObject({ undelivered: 1, openTurns: 0 });
    expect(take(true)).toEqual({ taskIds: [one.id], result: { pending: [two.id], delivered: [] } });
    expect(main.info.undelivered).toBe(0);
  });

  test("a stream gives each once, and a new one begins with those that were not acknowledged", () => {
    const { host, main } = opened();
    const [one, two] = [main.task().finish().id, main.task().finish().id];
    const next = (awaited) => coordinator.nextUnread(main.state, (taskId) => taskId === awaited);
    expect([next(), next(one)]).toEqual([one, two]);
    host.call((s) => coordinator.markStreamed(s, "main", one));
    expect(next()).toBe(two);
    host.call((s) => coordinator.markStreamed(s, "main", two));
    expect(next()).toBeUndefined();
    host.call((s) => coordinator.acknowledge(s, "main", one));
    host.call((s) => coordinator.rewind(s, "main"));
    expect(next()).toBe(two);
  });
});

describe("its approvals", () => {
  test("the same request joins a pending one, and then collects its decision once", () => {
    const { host, ask } = opened();
    expect([ask("one"), ask("two"), ask("two")]).toEqual([undefined, undefined, undefined]);
    expect(host.approvals()).toHaveLength(2);
    host.decide(CONTINUE);
    expect(ask("one")).toBeUndefined();
    host.decide(CONTINUE);
    expect([ask("one"), ask("one"), ask("two")]).toEqual([{ result: CONTINUE }, undefined, { result: CONTINUE }]);
  });

  test("they outlive the host", () => {
    const { host, ask } = opened();
    ask("one");
    expect(new Host({ disk: host.disk.afterPowerCut() }).approvals()).toEqual(host.approvals());
  });

  test.each([
    ["an abort", ({ host }) => host.decide({ action: "abort", reason: "Too dear" }), ": Too dear"],
    ["a cancel", ({ main }) => main.cancel(), "."],
    ["a stop", ({ main }) => main.stop(), "."],
  ])("%s calls off the request and the tasks", (_, callOff, ending) => {
    const story = opened();
    const task = story.main.task();
    story.ask("one");
    callOff(story);
    const error = { code: "approval_canceled", message: `The user has called this off${ending}` };
    expect(story.ask("one")).toEqual({ error });
    expect(story.main.logged("approval.decided")).toHaveLength(1);
    expect(turnsOf(task)).toEqual(["canceled"]);
  });

  test("any other decision leaves its tasks", () => {
    const { host, main, ask } = opened();
    const task = main.task();
    ask("one");
    host.decide(CONTINUE);
    expect(task.info.turn).toBe("running");
  });

  test("only the newest 64 decisions wait to be collected", () => {
    const { host, main, asking, ask } = opened();
    host.call(...Array.from({ length: 64 }, (_, index) => asking(`k${index}`)));
    main.cancel();
    ask("last");
    host.decide(CONTINUE);
    expect([ask("k0"), ask("k1")?.error.code]).toEqual([undefined, "approval_canceled"]);
  });

  test("the approval of a plan that was replaced can't be collected", () => {
    const { host, main, ask } = opened();
    const plan = (id) => ({ kind: "plan_approval", steps: [{ id, description: "Do" }] });
    ask("canceled");
    main.cancel();
    ask("checkpoint");
    host.decide(CONTINUE);
    for (const id of ["old", "new"]) {
      ask(id, plan(id));
      host.decide({ action: "approve_plan" });
    }
    expect(ask("old", plan("old"))).toBeUndefined();
    expect([ask("new"), ask("checkpoint")]).toEqual([{ result: { action: "approve_plan" } }, { result: CONTINUE }]);
  });
});

test("only its unfinished tasks, and all that they have spawned, count towards maxTreeSize", () => {
  const main = new Host({ maxTreeSize: 3 }).coordinator();
  for (let round = 0; round < 5; round++) main.task().finish();
  const lead = main.task("lead");
  lead.task().finish();
  for (const parent of [main, lead]) expect(refusal(() => parent.task())).toMatch("tree_exceeded");
  lead.finish().finish();
  expect(main.task().info.turn).toBe("running");
});
