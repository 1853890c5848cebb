import { describe, expect, test } from "vitest";
import { idle, NOTHING, running, sent, starting } from "./harness.js";

const ignored = (id) => `Ignored a turn.started that acknowledges no start of ours (command id "${id}").`;

/** The worker has done c1 as its turn `turnId`, and has been sent c2. */
function sentAgain(turnId) {
  const agent = sent();
  agent.says("turn.started", { command_id: "c1", turn_id: turnId });
  agent.ends();
  agent.idles();
  agent.send("c2");
  agent.schedule();
  return agent;
}

describe("an acknowledgement", () => {
  test("is only a top-level turn.started with the command's id, and comes once", () => {
    const agent = sent();
    expect(agent.starts("c9").notes).toEqual([ignored("c9")]);
    agent.says("turn.started", { command_id: "c1", nested_turn: true });
    expect(agent.info.turn).toBe("queued");
    agent.starts("c1");
    expect(agent.info.turn).toBe("running");
    expect(agent.starts("c1", "t2").notes).toEqual([ignored("c1")]);
  });

  test("can't come before the start", () => {
    expect(idle().says("turn.started", { turn_id: "t1" }).notes).toEqual([ignored("")]);
  });

  test.each([
    ["a new turn id", "t1", { turn_id: "t2" }, "running"],
    ["a new turn id and an empty command id", "t1", { turn_id: "t2", command_id: "" }, "running"],
    ["no turn id", "t1", {}, "running"],
    ["no turn id, like the last", undefined, {}, "running"],
    ["the last turn's id", "t1", { turn_id: "t1" }, "queued"],
  ])("from an older worker, with %s", (_, last, payload, turn) => {
    const agent = sentAgain(last);
    agent.says("turn.started", payload);
    expect(agent.info.turn).toBe(turn);
  });

  test("from an older worker counts for its first turn too", () => {
    expect(sent().says("turn.started").log).toEqual([{ type: "turn.started", commandId: "c1" }]);
  });

  test("without an id doesn't count while a launch task is outstanding", () => {
    const agent = sent();
    agent.starts("", "task");
    expect(agent.starts("", "t1").notes).toEqual([ignored("")]);
    expect(agent.info.turn).toBe("queued");
  });

  test("without an id doesn't count if it may be replayed history", () => {
    const agent = sent({ capabilities: ["replay"] });
    agent.nextHost();
    agent.feed({ type: "reconnected" });
    expect(agent.says("turn.started", { turn_id: "t1" }).notes).toEqual([ignored("")]);
  });

  test("without an id is taken back by a refusal that names the command", () => {
    const agent = sent();
    agent.says("turn.started", { turn_id: "other" });
    agent.streams("Not ours");
    agent.refuses("invalid_payload");
    expect(agent.outcomes.c1).toMatchObject({ status: "failed", output: "", partial: false });
  });
});

describe("a task that the worker was launched with", () => {
  test("is counted, and the first prompt waits for its end", () => {
    const agent = starting();
    agent.greets();
    const started = { command_id: "", turn_id: "task", lifetime_turns: 1, current_run_turns: 1 };
    expect(agent.says("turn.started", started)).toMatchObject({ log: [], save: "lazy" });
    expect(agent.info).toMatchObject({ turn: "queued", lifetimeTurns: 1 });
    expect(agent.schedule().did).toEqual([]);
    expect(agent.ends("succeeded", { turn_id: "task" })).toMatchObject(NOTHING);
    agent.idles("task");
    expect(agent.schedule().did).toEqual(["turn.start c1"]);
    expect(agent.says("turn.started", { turn_id: "task" }).notes).toEqual([ignored("")]);
  });
});

describe("a result", () => {
  test.each([
    [{ command_id: "c1", turn_id: "t9" }, ["c1 succeeded"]],
    [{ turn_id: "t1" }, ["c1 succeeded"]],
    [{ command_id: "c9", turn_id: "t1" }, []],
    [{ turn_id: "t9" }, []],
  ])("with %j is told apart by its command id first", (ids, did) => {
    expect(running().ends("succeeded", ids).did).toEqual(did);
  });

  test("may have any turn id if the acknowledgement had none", () => {
    const agent = sent();
    agent.says("turn.started", { command_id: "c1" });
    expect(agent.ends("succeeded", { turn_id: "t9" }).did).toEqual(["c1 succeeded"]);
  });

  test("stands in for a lost acknowledgement only if it names the command", () => {
    const agent = sent();
    expect(agent.ends()).toMatchObject(NOTHING);
    expect(agent.ends("succeeded", { command_id: "c1" }).log).toMatchObject([
      { type: "turn.started" },
      { type: "turn.ended" },
    ]);
  });

  test("is ignored for a turn that the worker doesn't have", () => {
    const agent = sent();
    agent.refuses("busy");
    expect(agent.ends("succeeded", { command_id: "c1" })).toMatchObject(NOTHING);
  });

  test("that never comes before agent.idle is a protocol error", () => {
    const agent = running();
    expect(agent.idles("t0")).toMatchObject(NOTHING);
    expect(agent.says("agent.idle")).toMatchObject(NOTHING);
    expect(agent.idles("t1").did).toEqual(["c1 failed error=protocol_error"]);
    expect(agent.outcomes.c1).toMatchObject({
      partial: true,
      error: { message: "The worker went idle without a result for the turn." },
    });
  });
});

describe("a refusal", () => {
  test.each([
    ["invalid_payload", "invalid_payload"],
    ["whim", "turn_rejected"],
  ])("for %s fails the turn as %s, and the queue goes on", (reason, code) => {
    const agent = sent();
    agent.send("c2");
    agent.refuses(reason);
    const error = { code, message: "The worker refused the turn: No." };
    expect(agent.outcomes.c1).toEqual({ status: "failed", error, output: "", summary: "", partial: false });
    expect(agent.schedule().did).toEqual(["turn.start c2 settled=c1"]);
  });

  test("for max_turns fails the turn, and the next waits for the idle that follows", () => {
    const agent = sent({ record: { crashes: 2 }, limits: { maxTurns: 4 } });
    agent.send("c2");
    expect(agent.refuses("max_turns").did).toEqual(["c1 failed error=max_turns"]);
    expect(agent.outcomes.c1.error.message).toBe("The run has used its 4 turns. Send with newRun, or raise maxTurns.");
    expect(agent.ends("failed", { turn_id: "fresh" })).toMatchObject(NOTHING);
    expect(agent.schedule().did).toEqual([]);
    agent.idles("fresh");
    expect(agent.schedule().did).toEqual(["turn.start c2 settled=c1"]);
  });

  test("counts only if it names a command that awaits its acknowledgement", () => {
    expect(sent().refuses("invalid_payload", "c9")).toMatchObject(NOTHING);
    expect(running().refuses("invalid_payload")).toMatchObject(NOTHING);
    expect(idle().refuses("invalid_payload")).toMatchObject(NOTHING);
  });

  test("as busy has the same id sent again once the worker is idle, 20 times at most", () => {
    const agent = sent();
    for (let times = 1; times < 20; times++) {
      expect(agent.refuses("busy")).toMatchObject({ did: [], save: "lazy" });
      expect(agent.schedule().did).toEqual([]);
      agent.idles();
      expect(agent.schedule().did).toEqual(["turn.start c1"]);
    }
    agent.refuses("busy");
    expect(agent.outcomes.c1.error).toEqual({
      code: "turn_rejected",
      message: "The worker refused the turn as busy 20 times.",
    });
  });

  test("as busy ends a turn that was canceled meanwhile", () => {
    const agent = sent();
    agent.cancel();
    expect(agent.refuses("busy").did).toEqual(["c1 canceled cause=user"]);
  });

  test("as busy keeps the turn for the next host, if this one is closing", () => {
    const agent = sent();
    agent.stop("process");
    expect(agent.refuses("busy").did).toEqual([]);
    expect(agent.info.turn).toBe("queued");
  });
});
