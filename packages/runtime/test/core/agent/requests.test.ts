import { describe, expect, test } from "vitest";
import { line, MINUTE, NOTHING, running, SECOND, sent } from "./harness.js";

const ASKS = { capabilities: ["delegate", "approve", "replay"] };
const WAIT = { wait: { taskIds: ["k1"] } };
const approval = (id) => ({ approval: { id, request: { kind: "iteration_checkpoint" }, bytes: 1, askedAt: 0 } });
const ask = (agent, id = "r1", turnId = "t1") => agent.says("task.list", {}, { message_id: id, turn_id: turnId });
const undecided = (agent) => agent.state.live.incoming.map(({ id }) => id);

/** A running turn, for which the supervisor has kept these requests open. `ms` is a request's time limit. */
function waiting(requests, setup = {}) {
  const agent = running({ ...ASKS, ...setup });
  const open = requests.map(({ ms, ...request }) => ({ ...request, until: ms && agent.wall + ms }));
  agent.change({ requests: { open, answered: [] } });
  return agent;
}

describe("a request", () => {
  test("of the running turn is left to the supervisor, in its order", () => {
    const agent = running(ASKS);
    expect(ask(agent, "r1")).toMatchObject({ ...NOTHING, needsReconcile: true });
    ask(agent, "r2");
    expect(undecided(agent)).toEqual(["r1", "r2"]);
  });

  test("is refused without its capability", () => {
    const [{ answer }] = ask(running({ capabilities: ["approve"] })).effects;
    expect(answer.error).toEqual({
      code: "capability_missing",
      message: "task.list needs the capability delegate in agent.ready.",
    });
  });

  test.each([
    ["before the acknowledgement", sent, () => {}, "t1"],
    ["from another turn", running, () => {}, "t0"],
    ["after a cancel", running, (agent) => agent.cancel(), "t1"],
    ["after the result", running, (agent) => agent.ends(), "t1"],
  ])("is refused %s", (_, begin, act, turnId) => {
    const agent = begin(ASKS);
    act(agent);
    const error = { code: "turn_ended", message: "The turn has ended, or is being canceled. Stop working on it." };
    expect(ask(agent, "r1", turnId).effects).toEqual([{ type: "reply", requestId: "r1", answer: { error } }]);
    expect(undecided(agent)).toEqual([]);
  });

  test("is left for the next host by one that doesn't know the agent's definition", () => {
    const agent = running(ASKS);
    agent.nextHost({ launcher: undefined });
    agent.feed({ type: "reconnected" });
    expect(ask(agent)).toMatchObject({ ...NOTHING, needsReconcile: false });
  });

  test("fails its turn past twice maxRequests on one connection", () => {
    const agent = running({ ...ASKS, limits: { maxRequests: 2 } });
    const flood = () => ["r1", "r2", "r3", "r4"].flatMap((id) => ask(agent, id).did);
    expect(flood()).toEqual([]);
    agent.feed({ type: "reconnected" });
    expect(flood()).toEqual([]);
    expect(ask(agent, "r5").did).toEqual(["turn.cancel turn=t1"]);
    expect(undecided(agent)).toEqual([]);
    agent.ends("canceled");
    const message = "The turn went on asking past its 2 requests (maxRequests).";
    expect(agent.outcomes.c1).toMatchObject({ status: "failed", error: { code: "too_many_requests", message } });
    expect(ask(agent, "r6")).toMatchObject(NOTHING);
  });

  test("fails its turn once more than 64 MiB are undecided", () => {
    const agent = running(ASKS);
    const request = { id: "r1", kind: "task.list", payload: {}, size: 32 * 1024 * 1024 };
    const askLarge = () => agent.feed({ type: "events", events: [{ type: "request", request }] }).did;
    expect([askLarge(), askLarge(), askLarge(), askLarge()]).toEqual([[], [], [], ["turn.cancel turn=t1"]]);
  });
});

describe("an answer", () => {
  test("closes its request, and is remembered unless it only read", () => {
    const agent = waiting([
      { id: "r1", ...WAIT },
      { id: "r2", ...WAIT },
    ]);
    const given = { result: { pending: [] } };
    expect(agent.feed({ type: "answer", requestId: "r1", answer: given })).toMatchObject({
      effects: [{ type: "reply", requestId: "r1", answer: given }],
      save: "sync",
    });
    agent.feed({ type: "answer", requestId: "r3", answer: given });
    agent.feed({ type: "answer", requestId: "r3", answer: given, readOnly: true });
    expect(agent.tree.requests).toEqual({
      open: [{ id: "r2", ...WAIT }],
      answered: [{ id: "r1", answer: given }, { id: "r3" }],
    });
  });

  test("is progress, also as the first of its turn", () => {
    const agent = running(ASKS);
    agent.pass(MINUTE);
    agent.feed({ type: "answer", requestId: "r1", answer: { result: {} } });
    expect(agent.due).toBe(7 * MINUTE);
  });

  test.each([
    ["not connected", (agent) => agent.nextHost()],
    ["being killed", (agent) => agent.feed({ type: "unreachable" })],
  ])("is not sent to a worker that is %s", (_, act) => {
    const agent = running(ASKS);
    act(agent);
    expect(agent.feed({ type: "reply", requestId: "r1", answer: { result: {} } }).did).toEqual([]);
  });
});

describe("an open request", () => {
  test("stops the run's clock, and is no stall", () => {
    const agent = running({ ...ASKS, limits: { runMs: 9 * MINUTE } });
    agent.pass(3 * MINUTE);
    agent.feed({ type: "openWait", requestId: "r1", ...WAIT });
    expect(agent.pass(60 * MINUTE)).toMatchObject(NOTHING);
    agent.feed({ type: "answer", requestId: "r1", answer: { result: {} } });
    expect(agent.due).toBe(6 * MINUTE);
  });

  test("is settled by a cancel, which tells the root of each approval that was pending", () => {
    const decided = { id: "r3", ...approval("p3"), answer: { result: {} } };
    const requests = [{ id: "r1", ...WAIT }, { id: "r2", ...approval("p2") }, decided];
    const agent = waiting(requests, { spec: { ancestors: ["root", "parent"] } });
    agent.feed({ type: "answer", requestId: "r0", answer: { result: {} } });
    expect(agent.cancel().effects.filter(({ type }) => type === "log")).toEqual([
      { type: "log", agentId: "root", event: { type: "approval.decided", approvalId: "p2" } },
    ]);
    expect(agent.tree.requests).toMatchObject({ open: [], answered: [{ id: "r0" }] });
    agent.ends("canceled");
    expect(agent.tree.requests).toBeUndefined();
  });

  test.each([
    ["its turn ends", (agent) => agent.ends()],
    ["its worker goes, though its turn may still have a result", (agent) => [agent.nextHost(), agent.exits({})].at(-1)],
  ])("is withdrawn when %s", (_, act) => {
    const agent = waiting([{ id: "r1", ...approval("p1") }], { capabilities: ["approve", "dedupe"] });
    expect(act(agent).log).toContainEqual({ type: "approval.decided", approvalId: "p1" });
    expect(agent.tree.requests).toBeUndefined();
  });

  test("is not decided if its turn ended in the same read", () => {
    const agent = running(ASKS);
    agent.writes(line("task.list", {}, { message_id: "r1" }), line("turn.result", { status: "succeeded" }));
    expect(undecided(agent)).toEqual([]);
  });
});

describe("a request's time limit", () => {
  test("runs out for each request by itself, and refuses an approval", () => {
    const agent = waiting([
      { id: "r1", ...approval("p1"), ms: 2 * MINUTE },
      { id: "r2", ...WAIT, ms: MINUTE },
      { id: "r3", ...WAIT },
    ]);
    const expired = () => agent.tree.requests.open.filter((request) => request.expired).map(({ id }) => id);
    expect(agent.due).toBe(MINUTE);
    expect(agent.pass(MINUTE)).toMatchObject({ log: [], needsReconcile: true });
    expect(expired()).toEqual(["r2"]);
    expect(agent.pass(MINUTE).log).toEqual([{ type: "approval.decided", approvalId: "p1" }]);
    expect(expired()).toEqual(["r1", "r2"]);
    const message = "Nobody decided within the time that the host allows (approvalMs). Go on without it, or stop.";
    expect(agent.tree.requests.open.map(({ answer }) => answer)).toEqual([
      { error: { code: "approval_timeout", message } },
      undefined,
      undefined,
    ]);
  });

  test.each([60 * MINUTE, -60 * MINUTE, 250])("is not moved by setting the clock by %d ms", (jump) => {
    const agent = waiting([
      { id: "r1", ...WAIT, ms: MINUTE },
      { id: "r2", ...WAIT },
    ]);
    agent.pass(SECOND);
    agent.wall += jump;
    expect(agent.feed({ type: "tick" }).save).toBe("sync");
    expect(agent.due).toBe(59 * SECOND);
    expect(agent.tree.requests.open[1]).toEqual({ id: "r2", ...WAIT });
  });

  test("is not stored again for the drift between two clocks", () => {
    const agent = waiting([{ id: "r1", ...WAIT, ms: MINUTE }]);
    agent.wall += 249;
    expect(agent.feed({ type: "tick" })).toMatchObject(NOTHING);
  });

  test("goes by the wall clock while no host runs", () => {
    const agent = waiting([{ id: "r1", ...WAIT, ms: MINUTE }]);
    agent.wall += 40 * SECOND;
    agent.nextHost();
    expect(agent.due).toBe(20 * SECOND);
  });
});
