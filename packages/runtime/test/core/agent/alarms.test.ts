import { describe, expect, test } from "vitest";
import { duration } from "../../../src/base/duration.js";
import { idle, MINUTE, NEVER, NOTHING, running, SECOND, sent, spawned, starting } from "./harness.js";

const BEATING = { limits: { heartbeatMs: 10 * SECOND } };
const REPLACED = "The worker never became idle, and is replaced.";

test.each([
  [0, "0 ms"],
  [999, "999 ms"],
  [1000, "1 s"],
  [60_000, "1 min"],
  [90_000, "90 s"],
  [1_200_000, "20 min"],
])("a message gives %d ms as %s", (ms, text) => {
  expect(duration(ms)).toBe(text);
});

describe("readyMs", () => {
  test("kills a worker that is not ready, which is then too late, and is not tried again", () => {
    const agent = starting();
    agent.pass(30 * SECOND - 1);
    expect(agent.feed({ type: "tick" })).toMatchObject(NOTHING);
    expect(agent.pass(1).did).toEqual(["kill"]);
    expect(agent.greets()).toMatchObject(NOTHING);
    agent.exits({ signal: "SIGKILL" });
    expect(agent.outcomes.c1.error).toEqual({
      code: "start_failed",
      message: "The worker was not ready within 30 s (readyMs).",
    });
  });

  test("doesn't count the time that a fleet was delayed", () => {
    const agent = starting();
    agent.pass(20 * SECOND);
    agent.feed({ type: "delayed" });
    expect(agent.due).toBe(30 * SECOND);
  });

  test("starts once git has made the worktree", () => {
    const agent = starting({ spec: { worktree: {} } });
    const worktree = { repository: "/repo", base: "abc", prefix: "" };
    agent.feed({ type: "worktree", worktree: undefined });
    agent.feed({ type: "worktree", worktree });
    expect(agent.due).toBe(NEVER);
    agent.feed({ type: "worktree", worktree: { ...worktree, path: "/tree" } });
    expect(agent.due).toBe(30 * SECOND);
  });
});

describe("heartbeatMs", () => {
  test("has a silent worker pinged twice, and killed after the third period", () => {
    const agent = running(BEATING);
    expect(agent.due).toBe(12 * SECOND);
    expect(agent.pass(12 * SECOND).did).toEqual(["agent.ping"]);
    agent.writes("A stray print proves nothing");
    expect(agent.due).toBe(10 * SECOND);
    expect(agent.pass(10 * SECOND).did).toEqual(["agent.ping"]);
    expect(agent.pass(10 * SECOND).did).toEqual(["kill"]);
    expect(agent.due).toBe(NEVER);
    agent.exits({ signal: "SIGKILL" });
    expect(agent.outcomes.c1.error).toEqual({
      code: "worker_lost",
      message: expect.stringContaining("The worker missed 3 heartbeats of 10 s (heartbeatMs)."),
    });
  });

  test.each([
    ["a heartbeat", (agent) => agent.says("agent.heartbeat")],
    ["any other message", (agent) => agent.says("vendor.event")],
    ["a pause of the host", (agent) => agent.feed({ type: "resumed" })],
    ["a delay in the fleet", (agent) => agent.feed({ type: "delayed" })],
    ["a new connection", (agent) => agent.feed({ type: "reconnected" })],
  ])("has a new window after %s", (_, act) => {
    const agent = idle(BEATING);
    agent.pass(25 * SECOND);
    act(agent);
    expect(agent.due).toBe(12 * SECOND);
  });

  test("doesn't bind a worker that is stopping", () => {
    const agent = idle({ limits: { heartbeatMs: SECOND } });
    agent.stop();
    expect(agent.due).toBe(10 * SECOND);
  });
});

describe("ackMs", () => {
  test("fails a prompt that is not acknowledged, and replaces the worker", () => {
    const agent = idle();
    agent.writes("A print from before the prompt");
    agent.pass(MINUTE);
    agent.send("c1");
    agent.schedule();
    expect(agent.due).toBe(30 * SECOND);
    expect(agent.pass(30 * SECOND).did).toEqual(["c1 failed error=delivery_unknown", "agent.shutdown"]);
    expect(agent.outcomes.c1.error.message).toBe(
      "The worker did not acknowledge the prompt within 30 s (ackMs). It may or may not have run.",
    );
  });

  test("is not put off by the progress of a launch task", () => {
    const agent = sent({ limits: { stallMs: SECOND } });
    agent.starts("", "task");
    agent.pass(10 * SECOND);
    agent.streams("More");
    expect(agent.due).toBe(20 * SECOND);
  });

  test("replaces a worker that is not idle after its result, once a turn waits for that", () => {
    const agent = running();
    agent.pass(MINUTE);
    agent.ends();
    expect(agent.due).toBeGreaterThan(60 * MINUTE);
    agent.pass(10 * SECOND);
    agent.send("c2");
    agent.streams("Late");
    expect(agent.due).toBe(20 * SECOND);
    expect(agent.pass(20 * SECOND)).toMatchObject({ did: ["agent.shutdown"], notes: [REPLACED] });
    agent.exits({ code: 0 });
    expect(agent.info.error).toBeUndefined();
  });
});

describe("a worker that is busy with a turn of its own", () => {
  const limits = { stallMs: 2 * MINUTE, runMs: 3 * MINUTE };

  test.each([
    ["a launch task", starting, (agent) => [agent.greets(), agent.starts("", "task")]],
    ["a refusal", sent, (agent) => agent.refuses("busy")],
  ])("as %s shows, has a turn's limits, and past them has crashed", (_, begin, show) => {
    const agent = begin({ limits });
    agent.pass(SECOND);
    show(agent);
    expect(agent.due).toBe(2 * MINUTE);
    agent.pass(1.5 * MINUTE);
    agent.streams("More");
    expect(agent.due).toBe(1.5 * MINUTE);
    expect(agent.pass(1.5 * MINUTE)).toMatchObject({ did: ["agent.shutdown"], notes: [REPLACED] });
    agent.exits({ code: 0 });
    expect(agent.info).toMatchObject({
      turn: "queued",
      error: { code: "worker_lost", message: "The worker stayed busy." },
    });
  });
});

describe("stallMs", () => {
  test.each([
    ["message.delta", { delta: "More" }, 7],
    ["turn.progress", {}, 7],
    ["tool.started", {}, 7],
    ["turn.started", { nested_turn: true, turn_id: "inner" }, 7],
    ["turn.progress", { turn_id: "t0" }, 6],
    ["agent.heartbeat", {}, 6],
    ["vendor.event", {}, 6],
  ])("after a minute and %s with %j leaves %d min", (type, payload, minutes) => {
    const agent = running();
    agent.pass(MINUTE);
    agent.says(type, payload);
    expect(agent.due).toBe(minutes * MINUTE);
  });

  test("counts from the acknowledgement, and stops a turn that makes no progress", () => {
    const agent = sent();
    agent.pass(SECOND);
    agent.starts();
    expect(agent.due).toBe(7 * MINUTE);
    expect(agent.pass(7 * MINUTE).did).toEqual(["agent.shutdown"]);
    expect(agent.ends("canceled").did).toEqual(["c1 failed error=stalled"]);
    expect(agent.info.error).toEqual({ code: "stalled", message: "The turn made no progress for 7 min (stallMs)." });
  });

  test("doesn't shorten the grace of a cancel", () => {
    const agent = running({ limits: { stallMs: SECOND, runMs: SECOND } });
    agent.cancel();
    expect(agent.due).toBe(10 * SECOND);
  });
});

describe("runMs", () => {
  const limits = { runMs: 3 * MINUTE };

  test("stops the worker, and fails the turn with its output, and the rest of its run", () => {
    const agent = running({ limits });
    agent.streams("Half");
    agent.send("c2", { newRun: false });
    agent.send("c3", { newRun: false });
    agent.send("c4");
    expect(agent.pass(3 * MINUTE)).toMatchObject({ did: ["agent.shutdown origin=deadline"], save: "sync" });
    expect(agent.ends("canceled").did).toEqual([
      "c1 failed error=deadline_exceeded origin=deadline",
      "c2 failed error=deadline_exceeded",
      "c3 failed error=deadline_exceeded",
    ]);
    const message = "The run has used its 3 min (runMs).";
    expect(agent.outcomes.c1).toMatchObject({ output: "Half", partial: true, error: { message } });
    expect(agent.outcomes.c2.error.message).toBe(`${message} Send with newRun to go on.`);
    expect(agent.info).toMatchObject({ origin: "deadline", openTurns: 1 });
  });

  test.each([
    ["a follow-up has what is left", false, 2 * MINUTE],
    ["a new run has it all", true, 3 * MINUTE],
  ])("counts only while a turn works, and %s", (_, newRun, left) => {
    const agent = running({ limits });
    agent.pass(MINUTE);
    agent.ends();
    agent.idles();
    agent.pass(10 * MINUTE);
    agent.send("c2", { newRun });
    agent.schedule();
    agent.pass(SECOND);
    agent.starts("c2", "t2");
    expect(agent.due).toBe(left);
    expect(agent.pass(left).did).toEqual(["agent.shutdown origin=deadline"]);
  });

  test("is stored at each heartbeat of a turn, and so outlives the host", () => {
    const agent = running({ limits, capabilities: ["replay"] });
    agent.pass(MINUTE);
    expect(agent.says("agent.heartbeat").save).toBe("lazy");
    agent.nextHost();
    agent.feed({ type: "reconnected" });
    expect(agent.due).toBe(2 * MINUTE);
    expect(idle().says("agent.heartbeat")).toMatchObject(NOTHING);
  });

  test("keeps the time that was used past it, when its alarm is late", () => {
    const agent = running({ limits });
    agent.now += 4 * MINUTE;
    agent.feed({ type: "tick" });
    expect(agent.state.record.runMs).toBe(4 * MINUTE);
  });
});

describe("queueMs", () => {
  const error = {
    code: "queue_timeout",
    message: "No slot came free within 30 min (queueMs). Raise that, or maxRunning.",
  };

  test("fails all the turns of an agent that has waited so long for a slot", () => {
    const agent = idle();
    agent.send("c1");
    agent.pass(10 * MINUTE);
    agent.send("c2");
    expect(agent.due).toBe(20 * MINUTE);
    expect(agent.pass(20 * MINUTE).did).toEqual(["c1 failed error=queue_timeout", "c2 failed error=queue_timeout"]);
    expect(agent.outcomes.c1.error).toEqual(error);
    expect(agent.info.error).toBeUndefined();
  });

  test("fails a spawn that waits to see its worker", () => {
    const agent = spawned({ requires: ["steer"] });
    agent.pass(30 * MINUTE);
    expect(agent.info.error).toEqual(error);
    expect(agent.due).toBe(NEVER);
  });
});
