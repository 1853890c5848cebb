import { describe, expect, test } from "vitest";
import { outcomeOf } from "../../../src/core/tree/outcomes.js";
import { CHECKPOINT, Host, idsOf, MIB, refusal, turnsOf } from "../supervisor/harness.js";

const listsOf = ({ outcomes, pending, delivered }) => ({ outcomes: idsOf(outcomes), pending, delivered });
const lists = (outcomes, pending = [], delivered = []) =>
  Object.fromEntries(
    Object.entries({ outcomes, pending, delivered }).map(([key, tasks]) => [key, tasks.map(({ id }) => id)]),
  );

function withTwoTasks(options) {
  const host = new Host(options);
  const lead = host.start("a");
  return { host, lead, one: lead.task(), two: lead.task() };
}

describe("a wait is answered", () => {
  test("at once if there is nothing to wait for", () => {
    const lead = new Host().start("a");
    expect([lead.wait(), lead.wait(undefined, { any: true })]).toEqual([lists([]), lists([])]);
  });

  test("when all of the agent's tasks have ended", () => {
    const { lead, one, two } = withTwoTasks();
    one.finish("fine");
    expect(lead.wait()).toBeUndefined();
    two.fail();
    expect(lead.result).toEqual({
      outcomes: [
        { task_id: one.id, agent: "helper", status: "succeeded", output: "fine" },
        {
          task_id: two.id,
          agent: "helper",
          status: "failed",
          output: "",
          error: { code: "broken", message: "It broke." },
        },
      ],
      pending: [],
      delivered: [],
    });
  });

  test("when those that it names have, each once", () => {
    const { lead, two } = withTwoTasks();
    lead.wait([two, two]);
    two.finish();
    expect(listsOf(lead.result)).toEqual(lists([two]));
  });

  test("with any, at the first outcome", () => {
    const { lead, one, two } = withTwoTasks();
    expect(lead.wait(undefined, { any: true })).toBeUndefined();
    two.finish();
    expect(listsOf(lead.result)).toEqual(lists([two], [one]));
  });

  test("at its time limit, with what there is", () => {
    const { host, lead, one, two } = withTwoTasks();
    expect(listsOf(lead.wait(undefined, { timeout_ms: 0 }))).toEqual(lists([], [one, two]));
    lead.wait(undefined, { timeout_ms: 100 });
    one.finish();
    host.pass(99);
    expect(lead.result).toBeUndefined();
    host.pass(1);
    expect(listsOf(lead.result)).toEqual(lists([one], [two]));
  });

  test("with a copy of a grandchild's outcome, which its own parent still gets", () => {
    const lead = new Host().start("a");
    const middle = lead.task("lead");
    const [one, two] = [middle.task(), middle.task()];
    lead.wait([one, two]);
    one.finish();
    expect(lead.result).toBeUndefined();
    two.finish();
    expect(listsOf(lead.result)).toEqual(lists([one, two]));
    expect(listsOf(middle.wait())).toEqual(lists([one, two]));
  });
});

describe("an outcome", () => {
  test.each([
    ["has yet to be acknowledged", () => {}, 1],
    ["was acknowledged", (lead) => lead.say("request.ack", { request_id: "r2" }), 0],
  ])("that %s is repeated only on request", (_, acknowledge, undelivered) => {
    const lead = new Host().start("a");
    const task = lead.task().finish();
    lead.wait();
    acknowledge(lead);
    expect(lead.wait()).toEqual(lists([]));
    expect(lead.wait([task])).toEqual(lists([], [], [task]));
    expect(listsOf(lead.wait([task], { again: true }))).toEqual(lists([task]));
    expect(lead.info.undelivered).toBe(undelivered);
  });

  test("goes to one of two waits that are open for it", () => {
    const { lead, one } = withTwoTasks();
    lead.wait([one]);
    lead.wait([one]);
    one.finish();
    expect(["r3", "r4"].map((id) => listsOf(lead.replies(id)[0].result))).toEqual([lists([one]), lists([], [], [one])]);
  });

  test("ends only one of two waits for any, and the other goes on", () => {
    const { lead, one, two } = withTwoTasks();
    lead.wait(undefined, { any: true });
    lead.wait(undefined, { any: true });
    one.finish();
    expect(lead.result).toBeUndefined();
    two.finish();
    expect(listsOf(lead.result)).toEqual(lists([two], [], [one]));
  });

  test("that doesn't fit in the reply is left for the next", () => {
    const { host, lead, one, two } = withTwoTasks();
    for (const task of [one, two]) task.finish();
    const { record } = lead.state;
    const mail = record.tree.mail.map((entry) => ({ ...entry, bytes: 1.5 * MIB }));
    host.context.agents.set("a", { ...lead.state, record: { ...record, tree: { ...record.tree, mail } } }, host.now);
    expect(listsOf(lead.wait())).toEqual(lists([one], [two]));
    expect(listsOf(lead.wait())).toEqual(lists([two]));
  });

  test.each([
    ["of 6 MiB on the wire is whole", 6 * MIB, MIB + 1, { length: MIB + 1 }],
    ["of more is cut, and marked as partial", 6 * MIB + 1, MIB + 1, { length: MIB, partial: true }],
    ["whose turn the store has dropped is empty, and marked so", 1, undefined, { length: 0, partial: true }],
  ])("%s", (_, bytes, length, expected) => {
    const store = {
      agent: () => ({ spec: {}, record: { tree: { task: { verdict: { status: "succeeded" }, bytes } } } }),
      turn: () => length && { outcome: { output: "x".repeat(length) } },
    };
    const { output, partial } = outcomeOf(store, "t");
    expect({ length: output.length, partial }).toEqual(expected);
  });
});

describe("the slot of a turn that waits", () => {
  test("is given up, and the answer waits until the turn has one again", () => {
    const { host, lead, one, two } = withTwoTasks({ maxRunning: 1 });
    lead.wait([one]);
    expect(turnsOf(one, two)).toEqual(["running", "queued"]);
    expect(host.disk.agent("a").record).toMatchObject({ delivery: { yielded: true }, launch: { waited: true } });
    one.finish();
    expect(listsOf(lead.result)).toEqual(lists([one]));
    expect(two.info.turn).toBe("queued");
  });

  test("may be with another agent, which delays the answer", () => {
    const host = new Host({ maxRunning: 1 });
    const lead = host.start("a");
    const other = host.start("b");
    const task = lead.task();
    lead.wait();
    task.cancel();
    expect([lead.result, lead.info.waiting]).toEqual([undefined, { for: "slot" }]);
    other.finish();
    expect(listsOf(lead.result)).toEqual(lists([task]));
  });

  test("doesn't delay a time limit, and is not wanted once the turn waits again", () => {
    const { host, lead, one, two } = withTwoTasks({ maxRunning: 1 });
    lead.wait(undefined, { timeout_ms: 100 });
    host.pass(100);
    expect(listsOf(lead.result)).toEqual(lists([], [one, two]));
    expect(lead.info.waiting).toEqual({ for: "slot" });
    lead.wait([two]);
    one.finish();
    expect(two.info.turn).toBe("running");
  });

  test("stays free while any of its waits goes on", () => {
    const { host, lead, one, two } = withTwoTasks();
    lead.wait([two]);
    lead.wait([one]);
    one.finish();
    expect(listsOf(lead.result)).toEqual(lists([one]));
    expect([...host.context.agents.scheduler.holders]).toEqual([two.id]);
  });
});

test("a turn may have 64 waits open, whatever else it has asked", () => {
  const { lead } = withTwoTasks();
  lead.ask("approval.request", CHECKPOINT);
  for (let index = 0; index < 63; index++) lead.write("task.wait", {}, `w${index}`);
  expect(lead.wait()).toBeUndefined();
  expect(refusal(() => lead.wait())).toBe(
    "too_many_requests: A turn may have 64 waits open. Wait for several tasks in one request.",
  );
});
