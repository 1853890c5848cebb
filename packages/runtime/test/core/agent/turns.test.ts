import { describe, expect, test } from "vitest";
import { Agent, idle, NEVER, NOTHING, running, sent, spawned, starting } from "./harness.js";

describe("an agent's turns", () => {
  test("a prompt goes from its spawn to its outcome, and each promise is synced", () => {
    const agent = new Agent();
    expect(agent.spawn()).toMatchObject({ did: [], log: [{ type: "process", state: "pending" }], save: "sync" });
    expect(agent.send("c1", { prompt: "Review" })).toMatchObject({
      log: [{ type: "turn.queued", commandId: "c1", prompt: "Review" }],
      save: "sync",
      needsReconcile: false,
    });
    expect(agent.schedule()).toMatchObject({
      did: ["launch epoch=1 lifetimeTurns=0 currentRunTurns=0"],
      log: [{ type: "process", state: "starting" }],
      save: "sync",
    });
    expect(agent.greets()).toMatchObject({
      did: ["connect"],
      log: [{ type: "process", state: "alive" }],
      save: "lazy",
    });
    expect(agent.schedule()).toMatchObject({ did: ["turn.start c1"], save: "sync" });
    expect(agent.starts()).toMatchObject({ did: [], log: [{ type: "turn.started", commandId: "c1" }], save: "sync" });
    expect(agent.streams("Fine")).toMatchObject({
      log: [{ type: "output", commandId: "c1", text: "Fine" }],
      save: undefined,
    });
    const outcome = { status: "succeeded", summary: "Fine", partial: false };
    expect(agent.ends()).toMatchObject({
      log: [{ type: "turn.ended", commandId: "c1", outcome }],
      save: "sync",
      needsReconcile: false,
    });
    expect(agent.outcomes.c1).toEqual({ ...outcome, output: "Fine" });
    expect(agent.idles()).toMatchObject({ did: [], save: "lazy" });
    expect(agent.state.record).toMatchObject({ lastStatus: "succeeded", lastCommandId: "c1", tree: undefined });
  });

  test("follow-ups go in order, each to an idle worker, with the ids that it may forget", () => {
    const agent = running();
    agent.send("c2");
    agent.send("c3");
    expect(agent.schedule().did).toEqual([]);
    agent.ends();
    expect(agent.schedule().did).toEqual([]);
    agent.idles();
    expect(agent.schedule().did).toEqual(["turn.start c2 settled=c1"]);
    agent.starts("c2", "t2");
    agent.ends();
    agent.idles("t2");
    expect(agent.schedule().did).toEqual(["turn.start c3 settled=c2"]);
  });

  test("a worker that never acknowledges is told of the last 256 settled ids", () => {
    const settled = Array.from({ length: 256 }, (_, index) => `old${index}`);
    const agent = sent({ record: { settled } });
    agent.refuses("invalid_payload");
    agent.send("c2");
    expect(agent.schedule().effects[0].settled).toEqual([...settled.slice(1), "c1"]);
  });

  test.each([
    ["whole up to 1,000 characters", "x".repeat(1000), "x".repeat(1000)],
    ["cut after that", "x".repeat(1001), `${"x".repeat(1000)}…`],
    ["cut without half a character", `${"x".repeat(999)}😀`, `${"x".repeat(999)}\ufffd…`],
  ])("the log has a prompt %s", (_, prompt, shown) => {
    expect(spawned().send("c1", { prompt }).log[0].prompt).toBe(shown);
  });

  test("the next launch gets the counters that the worker last gave", () => {
    const agent = sent();
    agent.says("turn.started", { command_id: "c1", turn_id: "t1", lifetime_turns: 7, current_run_turns: 2 });
    expect(agent.info).toMatchObject({ lifetimeTurns: 7, currentRunTurns: 2 });
    agent.ends();
    agent.says("agent.idle", { turn_id: "t1", lifetime_turns: 8, current_run_turns: "many" });
    agent.feed({ type: "evict" });
    agent.exits({ code: 0 });
    agent.send("c2");
    expect(agent.schedule().did).toEqual(["launch epoch=2 lifetimeTurns=8 currentRunTurns=2"]);
  });

  test.each([
    [{ lifetime_turns: 0, current_run_turns: 0 }, 2],
    [{ current_run_turns: 0 }, 2],
    [{ lifetime_turns: 5, current_run_turns: 3 }, 3],
  ])("a worker that is ready with %j can't take back what the run has used", (counters, currentRunTurns) => {
    const agent = starting({ record: { lifetimeTurns: 5, currentRunTurns: 2 } });
    agent.says("agent.ready", counters);
    expect(agent.info).toMatchObject({ lifetimeTurns: 5, currentRunTurns });
  });

  test("a second agent.ready changes nothing", () => {
    const agent = idle({ capabilities: ["steer"] });
    expect(agent.greets(["dedupe"])).toMatchObject(NOTHING);
    expect(agent.info.capabilities).toEqual(["steer"]);
  });

  test("an agent never has two workers, and none on a host that can't launch it", () => {
    expect(idle().feed({ type: "launch" })).toMatchObject(NOTHING);
    expect(spawned({ launcher: undefined }).feed({ type: "launch" })).toMatchObject(NOTHING);
  });

  test("an agent without a worker takes no news of one, and waits for nothing", () => {
    const agent = spawned();
    expect(agent.greets()).toMatchObject(NOTHING);
    expect(agent.exits()).toMatchObject(NOTHING);
    expect(agent.feed({ type: "reconnected" })).toMatchObject(NOTHING);
    expect(agent.feed({ type: "unreachable" })).toMatchObject(NOTHING);
    expect(agent.feed({ type: "evict" })).toMatchObject(NOTHING);
    expect(agent.feed({ type: "started", handle: { pid: 7 } }).did).toEqual([]);
    expect(agent.due).toBe(NEVER);
  });

  test("a launcher's handle is synced only if it asks for that", () => {
    const agent = starting();
    expect(agent.feed({ type: "started", handle: { pid: 7 } }).save).toBe("lazy");
    expect(agent.feed({ type: "started", handle: { pid: 8 }, sync: true }).save).toBe("sync");
    expect(agent.info.pid).toBe(8);
  });
});

describe("a steer", () => {
  function steering() {
    const agent = running({ capabilities: ["steer"] });
    expect(agent.feed({ type: "steer", id: "s1", text: "Left" }).did).toEqual(["turn.steer text=Left id=s1 turn=t1"]);
    agent.feed({ type: "steer", id: "s2", text: "Right" });
    return agent;
  }

  test("is answered once, as the worker answers it", () => {
    const agent = steering();
    expect(agent.says("turn.steered", { command_id: "s2" }).did).toEqual(["steered id=s2"]);
    expect(agent.says("turn.steered", { command_id: "s2" })).toMatchObject(NOTHING);
    expect(agent.says("error", { code: "steer_rejected", command_id: "s1", message: "Too many." }).did).toEqual([
      "steered id=s1 refusal=Too many.",
    ]);
    expect(agent.ends().did).toEqual(["c1 succeeded"]);
  });

  test("is refused, once, if the turn ends first", () => {
    const agent = steering();
    agent.says("turn.steered", { command_id: "s1" });
    expect(agent.ends().did).toEqual(["c1 succeeded", "steered id=s2 refusal=The turn ended without taking it."]);
    expect(agent.exits().did).toEqual([]);
  });

  test("is refused if the worker goes while the turn stays open", () => {
    const agent = running({ capabilities: ["steer", "dedupe"] });
    agent.nextHost();
    agent.feed({ type: "steer", id: "s1", text: "Left" });
    expect(agent.exits({}).did).toEqual(["steered id=s1 refusal=The worker has gone."]);
  });
});
