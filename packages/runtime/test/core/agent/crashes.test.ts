import { describe, expect, test } from "vitest";
import { idle, MINUTE, NEVER, running, SECOND, sent, spawned, starting } from "./harness.js";

describe("a worker that dies during its turn", () => {
  test("loses that turn, with what it had streamed, and the queue goes on after a backoff", () => {
    const agent = running({ capabilities: ["dedupe"] });
    agent.streams("Half");
    agent.send("c2");
    const error = { code: "worker_lost", message: "The worker exited with code 3." };
    expect(agent.exits({ code: 3 }).log.at(-1)).toEqual({ type: "process", state: "exited", error });
    expect(agent.outcomes.c1).toEqual({ status: "failed", error, output: "Half", summary: "Half", partial: true });
    agent.pass(99);
    expect(agent.schedule().did).toEqual([]);
    agent.pass(1);
    expect(agent.schedule().did).toEqual(["launch epoch=2 lifetimeTurns=0 currentRunTurns=0"]);
    expect(agent.info.error).toBeUndefined();
  });

  test.each([
    [{ signal: "SIGSEGV" }, "killed", "The worker was ended by SIGSEGV."],
    [{}, "exited", "The worker ended while no host was watching."],
    [{ code: 1, stderr: " \n" }, "exited", "The worker exited with code 1."],
    [
      { code: 1, stderr: "  at main\n" },
      "exited",
      "The worker exited with code 1. Its standard error ends:\n  at main",
    ],
    [{ error: "No memory.", stderr: "Bye" }, "exited", "No memory."],
    [
      { error: "Its node was lost.", lost: {}, stderr: "Bye" },
      "exited",
      "Its node was lost. Its standard error ends:\nBye",
    ],
  ])("is described by its exit %j", (exit, process, message) => {
    const agent = running();
    agent.exits(exit);
    expect(agent.info).toMatchObject({ process, error: { code: "worker_lost", message } });
  });

  test("has its last unreadable line quoted, which the next worker is not blamed for", () => {
    const agent = running();
    agent.writes("Panic");
    agent.send("c2");
    agent.exits();
    expect(agent.outcomes.c1.error.message).toBe(
      'The worker exited with code 1. Its last unreadable line was "Panic" (the line is not a JSON object).',
    );
    agent.feed({ type: "launch" });
    agent.exits();
    expect(agent.info.error.message).toBe("The worker exited with code 1 before it was ready.");
  });

  test("is killed if its inbox takes no connection, and then gets no command", () => {
    const agent = running();
    expect(agent.feed({ type: "unreachable" }).did).toEqual(["kill"]);
    expect(agent.feed({ type: "steer", id: "s1", text: "Left" }).did).toEqual([]);
    agent.exits({ signal: "SIGKILL" });
    const message = "The worker's inbox took no connection within 5 s (reconnectMs).";
    expect(agent.info.error).toEqual({ code: "worker_lost", message });
  });
});

describe("the retry policy", () => {
  test("runs a lost turn again under a new id, as often as it allows", () => {
    const agent = running({ retries: 2 });
    for (const [id, settled] of [
      ["c1#rerun-1", "c1"],
      ["c1#rerun-2", "c1#rerun-1"],
    ]) {
      agent.streams("Lost");
      expect(agent.exits()).toMatchObject({
        did: [],
        notes: ["The worker exited with code 1. The turn will run again."],
      });
      expect(agent.boot().did).toEqual([`turn.start ${id} settled=${settled}`]);
      expect(agent.starts(id).log).toEqual([{ type: "turn.started", commandId: "c1" }]);
    }
    expect(agent.exits().did).toEqual(["c1 failed error=worker_lost"]);
    expect(agent.outcomes.c1.output).toBe("");
  });

  test("gives a turn no new time", () => {
    const agent = running({ retries: 1, limits: { runMs: 3 * MINUTE } });
    agent.pass(MINUTE);
    agent.exits();
    agent.boot();
    agent.starts("c1#rerun-1");
    expect(agent.due).toBe(2 * MINUTE);
  });

  test("forgets the output of a lost run, if the turn is canceled before the next", () => {
    const agent = running({ retries: 1 });
    agent.streams("Lost");
    agent.exits();
    agent.cancel();
    expect(agent.outcomes.c1).toMatchObject({ status: "canceled", output: "", partial: false });
  });

  test("doesn't bring back a turn that was canceled", () => {
    const agent = running({ retries: 1, capabilities: ["replay"] });
    agent.cancel();
    agent.nextHost();
    expect(agent.ends("failed", { error: { code: "worker_lost" } }).did).toEqual(["c1 canceled cause=user"]);
  });
});

describe("a worker that dies before it acknowledges", () => {
  test("is started again after waits that double up to 10 s, until maxRestarts", () => {
    const agent = sent({ limits: { backoffMs: 2 * SECOND, maxRestarts: 4 } });
    agent.send("c2");
    for (const seconds of [2, 4, 8, 10]) {
      agent.exits();
      expect(agent.due).toBe(seconds * SECOND);
      expect(agent.boot().did).toEqual(["turn.start c1"]);
    }
    expect(agent.exits().did).toEqual(["c1 failed error=worker_crashed", "c2 failed error=worker_crashed"]);
    const message = "The worker crashed 5 times in a row, and is not started again. The worker exited with code 1.";
    expect(agent.info.error).toEqual({ code: "worker_crashed", message });
    expect(agent.due).toBe(NEVER);
  });

  test.each([
    ["a result", (agent) => [agent.boot(), agent.starts(), agent.ends(), agent.send("c2")], 100],
    ["a prompt to an agent with nothing left", (agent) => [agent.cancel(), agent.send("c2"), agent.boot()], 100],
    ["a prompt behind another", (agent) => [agent.send("c2"), agent.boot()], 200],
    ["a prompt to a live worker", (agent) => [agent.boot(), agent.refuses("whim"), agent.send("c2")], 200],
  ])("backs off from the start again, or doesn't, after %s", (_, story, backoff) => {
    const agent = sent();
    agent.exits();
    story(agent);
    agent.exits();
    expect(agent.due).toBe(backoff);
  });

  test.each([
    [{}, ["c1 failed error=worker_lost"]],
    [{ claimed: ["c1"] }, ["c1 failed error=worker_lost"]],
    [{ claimed: ["c0"] }, []],
  ])("with a node that is lost as %j leaves a turn to move only if that was not claimed", (lost, did) => {
    expect(sent().exits({ lost }).did).toEqual(did);
  });

  test("costs a turn that it had refused nothing", () => {
    const agent = sent();
    agent.refuses("busy");
    expect(agent.exits({ lost: {} }).did).toEqual([]);
  });
});

describe("a worker that has never been ready", () => {
  test.each([
    [{ code: 127 }, "The worker exited with code 127 before it was ready."],
    [{ signal: "SIGSEGV" }, "The worker was ended by SIGSEGV before it was ready."],
    [{ error: "There is no such command." }, "There is no such command."],
  ])("is not tried again after %j", (exit, message) => {
    const agent = starting();
    agent.exits(exit);
    expect(agent.outcomes.c1.error).toEqual({ code: "start_failed", message });
    expect(agent.due).toBe(NEVER);
  });

  test.each([{ signal: "SIGKILL" }, { signal: "SIGTERM" }, { lost: {} }])(
    "is tried again after %j, from outside",
    (exit) => {
      const agent = starting();
      expect(agent.exits(exit).did).toEqual([]);
      expect(agent.boot().did).toEqual(["turn.start c1"]);
    },
  );

  test("is given up after maxRestarts even if only a spawn waits for it", () => {
    const agent = spawned({ requires: ["steer"], limits: { maxRestarts: 0 } });
    agent.schedule();
    agent.exits({ signal: "SIGKILL" });
    expect(agent.info.error.code).toBe("worker_crashed");
    expect(agent.schedule().did).toEqual([]);
  });
});

describe("an idle worker", () => {
  test("that goes unasked takes no more turns, has its grace, and has crashed", () => {
    const agent = idle({ limits: { maxRestarts: 0 } });
    agent.says("agent.exited");
    expect(agent.due).toBe(10 * SECOND);
    expect(agent.pass(10 * SECOND).did).toEqual(["kill"]);
    agent.exits({ code: 0 });
    expect(agent.info.error).toEqual({ code: "worker_lost", message: "The worker stopped without being asked to." });
  });

  test("of an earlier host that goes by itself has not crashed", () => {
    const agent = idle({ capabilities: ["replay"] });
    agent.nextHost();
    agent.says("agent.exited");
    agent.exits({});
    expect(agent.info).toMatchObject({ process: "exited", error: undefined });
  });
});
