import { describe, expect, test } from "vitest";
import { batchOf, unroutedOutcomes } from "../../../src/core/agent/mailbox.js";
import { idle, NOTHING, running } from "./harness.js";

const MIB = 1024 * 1024;
const entry = (taskId, way = {}) => ({ taskId, bytes: 10, ...way });
const STEER = { via: "steer", steerId: "s1" };

/** An idle agent with this mail, and the notice n1 in its queue. */
function woken(mail) {
  const agent = idle({ tree: { mail }, capabilities: ["dedupe"] });
  expect(agent.send("n1", { newRun: false, notice: true }).log).toMatchObject([{ type: "turn.queued", notice: true }]);
  return agent;
}

function holding(mail) {
  const agent = running({ capabilities: ["steer", "delegate"] });
  agent.change({ mail });
  return agent;
}

test.each([
  [[1, 1, 1], 2],
  [[3, 1], 1],
  [[], 0],
])("a batch of outcomes of %j MiB has the first %d", (sizes, count) => {
  expect(batchOf(sizes.map((size) => ({ bytes: size * MIB })))).toHaveLength(count);
});

test("an agent without a mailbox has no entries", () => {
  expect(unroutedOutcomes(undefined)).toEqual([]);
});

describe("a notice as a follow-up", () => {
  test("tells of all the free outcomes by the time it is sent, and its start acknowledges those", () => {
    const agent = woken([entry("k1")]);
    agent.change({ mail: [entry("k1"), entry("k2", { via: "stream" }), entry("k3")] });
    expect(agent.schedule().effects[0].terms).toEqual({ taskIds: ["k1", "k3"] });
    agent.change({ mail: [...agent.tree.mail, entry("k4")] });
    agent.starts("n1");
    expect(agent.tree.mail).toEqual([entry("k2", { via: "stream" }), entry("k4")]);
    agent.ends();
    expect(agent.tree).toEqual({ mail: agent.tree.mail });
  });

  test("is the same when it is sent again, and a duplicate acknowledges it too", () => {
    const agent = woken([entry("k1")]);
    agent.schedule();
    agent.change({ mail: [...agent.tree.mail, entry("k2")] });
    agent.exits();
    expect(agent.boot().effects[0].terms).toEqual({ taskIds: ["k1"] });
    agent.recalls({ status: "succeeded" }, "n1");
    expect(agent.tree.mail).toEqual([entry("k2")]);
  });

  test("is no part of the turn before it", () => {
    const agent = idle({ tree: { mail: [entry("k1")] } });
    agent.send("c1");
    agent.send("n1", { notice: true });
    expect(agent.schedule().effects[0].terms).toBeUndefined();
    agent.starts();
    agent.ends();
    expect(agent.tree).toEqual({ mail: [entry("k1")], notice: { commandId: "n1" } });
  });

  test.each([
    ["refused", (agent) => [agent.schedule(), agent.refuses("max_turns", "n1")]],
    ["canceled in the queue", (agent) => agent.cancel("n1")],
  ])("that is %s keeps its outcomes for the next prompt", (_, story) => {
    const mail = [entry("k1"), entry("k2", { via: "stream" })];
    const agent = woken(mail);
    story(agent);
    expect(agent.tree).toEqual({ mail, hushed: true, verdict: expect.objectContaining({ status: agent.info.turn }) });
  });
});

describe("a notice as a steer", () => {
  test("is acknowledged by turn.steered with its id", () => {
    const agent = holding([entry("k1", STEER), entry("k2")]);
    expect(agent.says("turn.steered")).toMatchObject(NOTHING);
    expect(agent.says("turn.steered", { command_id: "s9" })).toMatchObject(NOTHING);
    expect(agent.says("turn.steered", { command_id: "s1" }).save).toBe("sync");
    expect(agent.tree.mail).toEqual([entry("k2")]);
  });

  test("that is rejected is marked, so that this turn is not offered it again", () => {
    const agent = holding([entry("k1", STEER), entry("k2")]);
    expect(agent.says("error", { code: "steer_rejected", command_id: "s9" })).toMatchObject(NOTHING);
    agent.says("error", { code: "steer_rejected", command_id: "s1" });
    expect(agent.tree.mail).toEqual([entry("k1", { declined: true }), entry("k2")]);
  });

  test.each([
    ["connection", (agent) => agent.feed({ type: "reconnected" })],
    ["turn", (agent) => agent.ends()],
  ])("may be offered again to the next %s", (_, act) => {
    const agent = holding([entry("k1", STEER)]);
    agent.feed({ type: "offerOutcomes", steerId: "s1", taskIds: ["k1"] });
    expect(act(agent).needsReconcile).toBe(true);
    expect(agent.state.live.offered).toBeUndefined();
  });
});

describe("the outcomes in a reply", () => {
  test("are acknowledged by request.ack, even after a cancel", () => {
    const agent = holding([entry("k1", { via: "wait" }), entry("k2", { via: "wait" })]);
    const acknowledge = (id) => agent.says("request.ack", { request_id: id });
    expect(acknowledge("r1")).toMatchObject(NOTHING);
    agent.feed({ type: "answer", requestId: "r0", answer: { result: {} }, readOnly: true });
    agent.feed({ type: "answer", requestId: "r1", answer: { taskIds: ["k1"] } });
    agent.feed({ type: "answer", requestId: "r2", answer: { taskIds: ["k2"] } });
    agent.cancel();
    expect(acknowledge("r0")).toMatchObject(NOTHING);
    expect(acknowledge("r9")).toMatchObject(NOTHING);
    acknowledge("r2");
    expect(agent.tree.mail).toEqual([entry("k1", { via: "wait" })]);
  });
});

test("what a turn did not acknowledge is free again at its end", () => {
  const streamed = entry("k4", { via: "stream" });
  const agent = holding([entry("k1", { via: "wait" }), entry("k2", STEER), entry("k3", { declined: true }), streamed]);
  agent.ends();
  expect(agent.tree.mail).toEqual([entry("k1"), entry("k2"), entry("k3"), streamed]);
});

describe("a parent's message", () => {
  const take = (agent, commandId) => agent.says("turn.steered", { command_id: `${commandId}#steer` });

  test("that the running turn takes as a steer is no longer a follow-up", () => {
    const agent = running({ capabilities: ["steer"] });
    agent.send("p#message-1");
    agent.send("p#message-2");
    const outcome = { status: "succeeded", summary: "The running turn took it as a steer.", partial: false };
    expect(take(agent, "p#message-2")).toMatchObject({
      log: [{ type: "turn.ended", commandId: "p#message-2", outcome }],
      save: "sync",
    });
    expect(agent.outcomes).toEqual({ "p#message-2": { ...outcome, output: "" } });
    expect(agent.state.queue.map(({ commandId }) => commandId)).toEqual(["c1", "p#message-1"]);
  });

  test("stays a follow-up once its own turn has come, as a caller's prompt always does", () => {
    const agent = running({ capabilities: ["steer"] });
    agent.send("p#message-1");
    agent.send("c2");
    expect(take(agent, "c2")).toMatchObject(NOTHING);
    agent.ends();
    expect(take(agent, "p#message-1")).toMatchObject(NOTHING);
  });
});
