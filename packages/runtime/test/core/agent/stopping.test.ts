import { describe, expect, test } from "vitest";
import { idle, NEVER, NOTHING, running, SECOND, sent, spawned, starting } from "./harness.js";

describe("a cancel", () => {
  test("ends a queued turn at once, and leaves the others alone", () => {
    const agent = running();
    agent.streams("Busy");
    agent.send("c2");
    agent.send("c3");
    expect(agent.cancel("c2", "Changed my mind")).toMatchObject({ did: ["c2 canceled cause=user"], save: "sync" });
    expect(agent.outcomes.c2).toEqual({ status: "canceled", cause: "user", output: "", summary: "", partial: false });
    expect(agent.state.queue.map(({ commandId }) => commandId)).toEqual(["c1", "c3"]);
    expect(agent.info.turn).toBe("running");
  });

  test("ends a first turn that has not been sent", () => {
    expect(starting().cancel().did).toEqual(["c1 canceled cause=user"]);
  });

  test("of a turn that is not open does nothing", () => {
    expect(running().cancel("c9")).toMatchObject(NOTHING);
    expect(idle().cancel()).toMatchObject(NOTHING);
  });

  test("is stored and sent once, and the turn keeps its cause, output and usage", () => {
    const agent = running();
    agent.streams("Half");
    expect(agent.cancel("c1", "Enough")).toMatchObject({
      did: ["turn.cancel cause=user reason=Enough turn=t1"],
      save: "sync",
    });
    expect(agent.feed({ type: "cancel", commandId: "c1", cause: "parent" })).toMatchObject(NOTHING);
    agent.ends("failed", { usage: { input_tokens: 1, output_tokens: 2 } });
    const usage = { inputTokens: 1, outputTokens: 2 };
    expect(agent.outcomes.c1).toEqual({
      status: "canceled",
      cause: "user",
      output: "Half",
      summary: "Half",
      partial: true,
      usage,
    });
  });

  test("waits for the acknowledgement, which names the worker's turn", () => {
    const agent = sent();
    expect(agent.cancel().did).toEqual([]);
    expect(agent.due).toBe(30 * SECOND);
    expect(agent.starts("c1", "t7").did).toEqual(["turn.cancel cause=user turn=t7"]);
  });

  test("doesn't undo a success that crossed it", () => {
    const agent = running();
    agent.cancel();
    expect(agent.ends().did).toEqual(["c1 succeeded"]);
    expect(agent.outcomes.c1.partial).toBe(false);
  });

  test("that is ignored for the grace has the worker killed, which is no crash", () => {
    const agent = running();
    agent.pass(SECOND);
    agent.cancel();
    expect(agent.due).toBe(10 * SECOND);
    expect(agent.pass(10 * SECOND).did).toEqual(["kill"]);
    expect(agent.due).toBe(NEVER);
    expect(agent.exits({ signal: "SIGKILL" }).did).toEqual(["c1 canceled cause=user"]);
    expect(agent.info).toMatchObject({ process: "killed", error: undefined });
  });

  test("is needless once the worker has been asked to stop", () => {
    const agent = running();
    agent.feed({ type: "evict" });
    expect(agent.cancel().did).toEqual([]);
  });
});

describe("a stop", () => {
  test.each(["targeted", "session"])(
    "with the origin %s cancels the queue at once, and then the running turn",
    (origin) => {
      const agent = running();
      agent.send("c2");
      expect(agent.stop(origin)).toMatchObject({
        did: [`c2 canceled origin=${origin}`, `agent.shutdown origin=${origin}`],
        save: "sync",
      });
      expect(agent.info.process).toBe("alive");
      expect(agent.ends("canceled").did).toEqual([`c1 canceled origin=${origin}`]);
      agent.says("agent.exited");
      expect(agent.exits({ code: 0 }).log).toEqual([{ type: "process", state: "exited", origin }]);
      expect(agent.state.record.stopped).toBe(true);
    },
  );

  test("keeps the first origin, and an earlier cancel's cause", () => {
    const agent = running();
    agent.cancel();
    agent.stop("session");
    expect(agent.stop("targeted").did).toEqual([]);
    expect(agent.exits({ code: 0 }).did).toEqual(["c1 canceled cause=user"]);
    agent.stop("targeted");
    expect(agent.info.origin).toBe("session");
  });

  test("of an agent that was never launched ends it at once", () => {
    const agent = spawned();
    agent.send("c1");
    expect(agent.feed({ type: "stop", origin: "targeted", cause: "parent" }).did).toEqual([
      "c1 canceled cause=parent origin=targeted",
    ]);
    expect(agent.info).toMatchObject({ process: "exited", origin: "targeted" });
  });

  test("of an idle worker is synced, and lasts until a later prompt", () => {
    const agent = idle();
    expect(agent.stop()).toMatchObject({ did: ["agent.shutdown origin=targeted"], save: "sync" });
    agent.send("c1");
    expect(agent.schedule().did).toEqual([]);
    agent.exits({ code: 0 });
    expect(agent.boot().did).toEqual(["turn.start c1"]);
    expect(agent.state.record).toMatchObject({ stopped: undefined, origin: undefined, epoch: 2 });
  });

  test("reaches a worker that was starting once it is ready", () => {
    const agent = starting();
    expect(agent.stop().did).toEqual(["c1 canceled origin=targeted"]);
    expect(agent.greets().did).toEqual(["connect", "agent.shutdown origin=targeted"]);
  });

  test("gives the worker its grace, with or without an inbox, and then kills it once", () => {
    const agent = idle();
    agent.pass(SECOND);
    agent.stop();
    agent.pass(4 * SECOND);
    agent.says("agent.exited");
    expect(agent.feed({ type: "unreachable" }).did).toEqual([]);
    expect(agent.due).toBe(6 * SECOND);
    expect(agent.pass(60 * SECOND).did).toEqual(["kill"]);
    expect(agent.feed({ type: "reconnected" })).toMatchObject(NOTHING);
    expect(agent.exits({}).log).toEqual([{ type: "process", state: "killed", origin: "targeted" }]);
  });

  test("is an exit if the worker ended by itself as the kill came", () => {
    const agent = idle();
    agent.stop();
    agent.pass(10 * SECOND);
    expect(agent.exits({ code: 0 }).log).toMatchObject([{ state: "exited" }]);
  });

  test.each([
    ["a launch task", (agent) => agent.starts("", "task")],
    ["a refusal as busy", (agent) => agent.refuses("busy")],
  ])("has a grace that %s doesn't lengthen", (_, act) => {
    const agent = sent();
    agent.stop("process");
    agent.pass(4 * SECOND);
    act(agent);
    expect(agent.due).toBe(6 * SECOND);
  });
});

describe("a host that closes", () => {
  test("cancels the running turn, and keeps the queue for the next host", () => {
    const agent = running();
    agent.send("c2");
    expect(agent.stop("process").did).toEqual(["agent.shutdown origin=process"]);
    expect(agent.exits({ code: 0 }).did).toEqual(["c1 canceled origin=process"]);
    expect(agent.info).toMatchObject({ turn: "queued", openTurns: 1 });
  });

  test("keeps a turn that was never acknowledged", () => {
    const agent = sent();
    agent.stop("process");
    expect(agent.exits({ code: 0 }).did).toEqual([]);
    agent.nextHost();
    expect(agent.boot().did).toEqual(["turn.start c1"]);
    expect(agent.starts().did).toEqual([]);
  });

  test.each([
    ["unacknowledged, after the close", sent, (agent) => agent.stop("process"), "c1 canceled origin=targeted"],
    ["unacknowledged, after a cancel", sent, (agent) => agent.cancel(), "c1 canceled cause=user"],
    ["unacknowledged", sent, () => {}, "c1 canceled origin=targeted"],
    ["running, after the close", running, (agent) => agent.stop("process"), "c1 canceled origin=process"],
  ])("doesn't keep a turn that is stopped while %s", (_, begin, before, outcome) => {
    const agent = begin();
    before(agent);
    agent.stop("targeted");
    expect(agent.exits({ code: 0 }).did).toEqual([outcome]);
  });

  test("cancels the queue if it has nowhere to keep it", () => {
    const agent = running();
    agent.send("c2");
    expect(agent.feed({ type: "abandon" }).did).toEqual(["c2 canceled origin=process"]);
  });

  test("leaves no origin that would hide a later stop's", () => {
    const agent = spawned();
    agent.stop("process");
    agent.stop("targeted");
    expect(agent.info.origin).toBe("targeted");
  });
});

describe("an eviction", () => {
  test("is a shutdown without an origin, and no crash", () => {
    const agent = idle();
    expect(agent.feed({ type: "evict" })).toMatchObject({ did: ["agent.shutdown"], save: "lazy" });
    expect(agent.exits({ code: 0 }).log).toEqual([{ type: "process", state: "exited" }]);
    expect(agent.due).toBe(NEVER);
  });

  test("of a worker that retires waits for its turn, and spares the next worker", () => {
    const agent = running();
    agent.send("c2");
    expect(agent.feed({ type: "retire" }).did).toEqual([]);
    expect(agent.ends().did).toEqual(["c1 succeeded", "agent.shutdown"]);
    agent.exits({ code: 0 });
    expect(agent.boot().did).toEqual(["turn.start c2 settled=c1"]);
  });
});
