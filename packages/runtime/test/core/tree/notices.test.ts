import { describe, expect, test } from "vitest";
import { CHECKPOINT, Host, idsOf, usage } from "../supervisor/harness.js";

const noticesOf = (lead) => lead.got("turn.start").flatMap(({ outcomes }) => (outcomes ? [idsOf(outcomes)] : []));
const steersOf = (lead) => lead.got("turn.steer").map(({ outcomes }) => idsOf(outcomes));
const lastSteer = (agent) => ({ command_id: agent.commands("turn.steer").at(-1).id });
const take = (agent) => agent.say("turn.steered", lastSteer(agent));
const reject = (agent) => agent.say("error", { code: "steer_rejected", ...lastSteer(agent) });

function steerable() {
  const host = new Host({ agents: { lead: { more: ["steer"] } } });
  const lead = host.start("a");
  return { host, lead, one: lead.task("lead"), two: lead.task() };
}

describe("an idle parent", () => {
  test("gets a follow-up in the same run, which tells of the outcome as text and as data", () => {
    const lead = new Host().start("a");
    const task = lead.task();
    lead.finish();
    task.finish("two\nlines");
    const { prompt, outcomes, new_run } = lead.got("turn.start")[1];
    const outcome = { task_id: task.id, agent: "helper", status: "succeeded", output: "two\nlines" };
    expect({ outcomes, new_run }).toEqual({ outcomes: [outcome], new_run: undefined });
    expect(prompt).toBe(`A task of yours has ended.\n${JSON.stringify(outcome)}`);
    expect(lead.logged("turn.queued")[1]).toMatchObject({ notice: true, prompt: "(the outcomes of its tasks)" });
    expect(lead.logged("turn.queued")[1].commandId).toMatch(/#notice-\d+$/);
    expect(lead.info.undelivered).toBe(0);
  });

  test("is told in one notice of all that ended during its turn", () => {
    const lead = new Host().start("a");
    const tasks = [lead.task().finish(), lead.task().finish()];
    expect(lead.got("turn.steer")).toEqual([]);
    lead.finish().finish();
    expect(noticesOf(lead)).toEqual([tasks.map(({ id }) => id)]);
    expect(lead.got("turn.start")[1].prompt).toMatch(/^2 tasks of yours have ended\.\n\{.*\}\n\{.*\}$/);
  });

  test("is told again of what a wait gave it and it never acknowledged", () => {
    const lead = new Host().start("a");
    const task = lead.task().finish();
    lead.wait();
    expect(noticesOf(lead.finish())).toEqual([[task.id]]);
  });

  test.each([
    ["keeps its last turn until every task has ended", 2, (one, two) => [[one, two]]],
    ["with turns to spare is told of each", 3, (one, two) => [[one], [two]]],
    ["without a limit is told of each", 0, (one, two) => [[one], [two]]],
    ["without a turn left is told nothing", 1, () => []],
  ])("%s", (_, maxTurns, expected) => {
    const lead = new Host({ maxTurns }).start("a");
    const [one, two] = [lead.task(), lead.task()];
    lead.finish();
    one.finish();
    two.finish();
    expect(noticesOf(lead.finish())).toEqual(expected(one.id, two.id));
  });

  test.each([
    ["was stopped", (lead) => lead.stop()],
    ["has failed", (lead) => lead.fail()],
    ["has no tokens left", (lead) => lead.finish("done", { usage: usage(100) })],
    [
      "has no time left",
      (lead, host) => {
        host.now += 50;
        lead.finish("done", { usage: usage(1) });
      },
    ],
  ])("that %s keeps the outcome for its next run", (_, end) => {
    const host = new Host({ runMs: 50 });
    const lead = host.start("a", { tokenBudget: 100 });
    lead.task("helper", { usage: usage(1) }).finish("done", { usage: usage(1) });
    end(lead, host);
    expect(lead.got("turn.start")).toHaveLength(1);
    expect(lead.info.turn).not.toBe("succeeded");
    expect(lead.info.undelivered).toBe(1);
  });
});

describe("a running parent that takes steers", () => {
  test("is offered one notice at a time, and taking it acknowledges it", () => {
    const { lead, one, two } = steerable();
    one.finish();
    two.finish();
    expect(lead.commands("turn.steer")).toMatchObject([
      { turnId: "turn-first", payload: { text: expect.stringMatching(/^A task of yours has ended\.\n/) } },
    ]);
    take(lead);
    expect(steersOf(lead)).toEqual([[one.id], [two.id]]);
    take(lead);
    expect(new Set(lead.commands("turn.steer").map(({ id }) => id)).size).toBe(2);
    expect(noticesOf(lead.finish())).toEqual([]);
  });

  test("gets a notice that it has rejected as a follow-up, and is still offered the next", () => {
    const { lead, one, two } = steerable();
    one.finish();
    reject(lead);
    two.finish();
    take(lead);
    expect(steersOf(lead)).toEqual([[one.id], [two.id]]);
    expect(noticesOf(lead.finish())).toEqual([[one.id]]);
  });

  test("is offered the same notice again on a new connection", () => {
    const { lead, one } = steerable();
    one.finish();
    lead.ask("task.list");
    lead.tell({ type: "reconnected" });
    const [first, again] = lead.commands("turn.steer");
    expect(again).toEqual(first);
  });

  test("has a notice withdrawn by a wait, which gets the outcome", () => {
    const { lead, one } = steerable();
    one.finish();
    expect(idsOf(lead.wait(undefined, { any: true }).outcomes)).toEqual([one.id]);
    expect(steersOf(lead)).toEqual([[one.id]]);
  });

  test.each([
    ["left open", () => {}],
    ["rejected", reject],
  ])("is offered a notice that it %s again after a wait for another task, under a new id", (_, answer) => {
    const { lead, one, two } = steerable();
    one.finish();
    answer(lead);
    lead.wait([two]);
    expect(steersOf(lead)).toEqual([[one.id]]);
    two.finish();
    expect(steersOf(lead)).toEqual([[one.id], [one.id]]);
    const [first, again] = lead.commands("turn.steer");
    expect(again.id).not.toBe(first.id);
  });

  test("is offered a notice while it waits for a person, and none while it also waits for a task", () => {
    const { lead, one, two } = steerable();
    const three = lead.task();
    lead.ask("approval.request", CHECKPOINT);
    one.finish();
    take(lead);
    lead.wait([three]);
    two.finish();
    expect(steersOf(lead)).toEqual([[one.id]]);
  });

  test.each([
    ["whose turn is being canceled", (lead) => lead.deafen().cancel()],
    ["whose worker is leaving", (lead) => lead.say("agent.exited")],
    ["whose worker was left running", (lead) => lead.tell({ type: "detach" })],
    ["that has yet to take its turn", (lead) => lead.send("second").deafen().finish()],
  ])("is not one %s", (_, change) => {
    const { lead, one } = steerable();
    change(lead);
    one.finish();
    expect(lead.info.undelivered).toBeGreaterThan(0);
    expect(steersOf(lead)).toEqual([]);
  });
});

describe("a message to a running task that takes steers", () => {
  test("is offered once, and needs no turn if it is taken", () => {
    const { lead, one } = steerable();
    for (const text of ["More", "And more"]) lead.ask("task.send", { task_id: one.id, text });
    expect(one.commands("turn.steer")).toMatchObject([
      { turnId: "turn-task", payload: { text: "More" } },
      { payload: { text: "And more" } },
    ]);
    take(one);
    one.finish();
    expect(one.got("turn.start").map(({ prompt }) => prompt)).toEqual(["Help", "More"]);
    expect(one.got("turn.steer")).toHaveLength(2);
  });

  test("is the only follow-up that is offered", () => {
    const { one } = steerable();
    expect(one.send("second").got("turn.steer")).toEqual([]);
  });
});
