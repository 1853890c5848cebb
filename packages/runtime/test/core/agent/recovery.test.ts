import { describe, expect, test } from "vitest";
import { idle, line, MINUTE, NEVER, NOTHING, running, SECOND, sent, spawned, starting } from "./harness.js";

const REPLAY = { capabilities: ["replay"] };
const RECONNECTED = { type: "reconnected" };
const delta = (seq) => line("message.delta", { delta: `${seq}` }, { seq });
const deltas = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => delta(from + index));

describe("a new host", () => {
  test("has nothing to adopt of an agent without a worker", () => {
    expect(spawned().nextHost()).toMatchObject(NOTHING);
  });

  test("attaches to a worker with replay after the last event that was stored, and its turn goes on", () => {
    const agent = running(REPLAY);
    agent.writes(delta(2));
    expect(agent.nextHost({}, "2")).toMatchObject({ did: ["adopt epoch=1 attach=true"], log: [{ state: "detached" }] });
    expect(agent.state.live.slot).toBe(true);
    expect(agent.due).toBe(NEVER);
    expect(agent.feed(RECONNECTED)).toMatchObject({ did: ["agent.attach after=2"], log: [{ state: "alive" }] });
    expect(agent.due).toBe(7 * MINUTE);
    agent.writes(delta(2), delta(3));
    agent.ends();
    expect(agent.outcomes.c1).toMatchObject({ status: "succeeded", output: "23" });
  });

  test.each([
    ["has no replay", () => idle()],
    ["was not ready", () => starting({ record: { capabilities: ["replay"] } })],
  ])("sees off a worker that %s, within the grace", (_, begin) => {
    const agent = begin();
    expect(agent.nextHost().did).toEqual(["adopt epoch=1 attach=false"]);
    expect(agent.due).toBe(10 * SECOND);
    expect(agent.exits({}).did).toEqual([]);
    expect(agent.info).toMatchObject({ process: "exited", error: undefined });
  });

  test("loses the turn of a core worker, with the output in the log", () => {
    const agent = running();
    agent.nextHost({}, "So far");
    agent.exits({});
    const error = { code: "worker_lost", message: "The worker ended while no host was watching." };
    expect(agent.outcomes.c1).toMatchObject({ error, output: "So far", partial: true });
  });

  test("loses a turn that its worker canceled for want of a host", () => {
    const agent = running(REPLAY);
    agent.nextHost();
    expect(agent.ends("canceled").did).toEqual(["c1 failed error=worker_lost"]);
  });

  test("that can't launch the agent leaves its turn to one that can", () => {
    const agent = running({ retries: 1 });
    agent.nextHost({ launcher: undefined });
    expect(agent.exits({})).toMatchObject({ did: [], notes: [] });
    agent.nextHost();
    expect(agent.boot().notes).toEqual(["The worker or its host died during this turn. The turn will run again."]);
  });

  test("takes a fleet's worker as its own, even one that is still starting", () => {
    const agent = starting({ launcher: "fleet" });
    expect(agent.nextHost().did).toEqual(["adopt epoch=1 attach=true"]);
    expect(agent.feed(RECONNECTED).log).toEqual([{ type: "process", state: "starting" }]);
    expect(agent.due).toBe(30 * SECOND);
    expect(agent.boot().did).toEqual(["turn.start c1"]);
    agent.nextHost();
    expect(agent.feed(RECONNECTED).did).toEqual(["turn.start c1"]);
  });

  test("launches workers that are its own, and whose crashes count", () => {
    const agent = idle();
    agent.nextHost();
    agent.exits({});
    agent.send("c1");
    agent.boot();
    agent.exits();
    expect(agent.info.error.code).toBe("worker_lost");
  });
});

describe("a detached worker", () => {
  test("is left alone until the next host", () => {
    const agent = running(REPLAY);
    expect(agent.feed({ type: "detach" })).toMatchObject({
      did: ["release"],
      log: [{ state: "detached" }],
      save: "sync",
    });
    expect(agent.ends()).toMatchObject(NOTHING);
    expect(agent.feed(RECONNECTED)).toMatchObject(NOTHING);
    expect(agent.feed({ type: "unreachable" })).toMatchObject(NOTHING);
    expect(agent.nextHost()).toMatchObject({ did: ["adopt epoch=1 attach=true"], log: [] });
    expect(agent.feed({ type: "detach" })).toMatchObject({ did: ["release"], log: [] });
  });
});

describe("a new connection", () => {
  test.each([
    ["start", sent, () => {}, ["turn.start c1"]],
    ["cancel", running, (agent) => agent.cancel(), ["turn.cancel cause=user turn=t1"]],
    ["shutdown, and no start", sent, (agent) => agent.stop(), ["agent.shutdown origin=targeted"]],
    ["nothing of a turn that runs", running, () => {}, []],
  ])("repeats the %s, and puts off no limit", (_, begin, act, did) => {
    const agent = begin();
    act(agent);
    agent.pass(SECOND);
    const { due } = agent;
    expect(agent.feed(RECONNECTED)).toMatchObject({ did, log: [], needsReconcile: false });
    expect(agent.due).toBe(due);
  });
});

describe("numbered events", () => {
  test("are stored, and taken once", () => {
    const agent = running(REPLAY);
    expect(agent.writes(delta(2))).toMatchObject({ log: [{ text: "2" }], save: "lazy" });
    expect(agent.writes(delta(1), delta(2))).toMatchObject(NOTHING);
  });

  test("with a gap are taken, with a diagnostic", () => {
    expect(running(REPLAY).writes(delta(5)).log).toMatchObject([
      { text: "The worker no longer has its events 2 to 4." },
      { text: "5" },
    ]);
  });

  test("are acknowledged 32 at a time, and at each result", () => {
    const agent = running(REPLAY);
    expect(agent.writes(...deltas(2, 31)).did).toEqual([]);
    expect(agent.writes(delta(32)).did).toEqual(["ack epoch=1 seq=32"]);
    expect(agent.writes(delta(33)).did).toEqual([]);
    const result = line("turn.result", { status: "succeeded" }, { seq: 35 });
    expect(agent.writes(delta(34), result).did).toEqual(["c1 succeeded", "ack epoch=1 seq=35"]);
    expect(agent.writes(result).did).toEqual([]);
  });

  test("are not acknowledged to a worker that is going", () => {
    const agent = running(REPLAY);
    agent.stop();
    expect(agent.writes(delta(40)).did).toEqual([]);
  });

  test("mean nothing from a worker without replay", () => {
    const agent = starting();
    agent.says("agent.ready", {}, { seq: 40 });
    agent.schedule();
    agent.starts();
    expect(agent.writes(delta(2), delta(2))).toMatchObject({ did: [], log: [{ text: "2" }, { text: "2" }] });
  });

  test("count from the agent.ready of each launch", () => {
    const agent = starting({ record: REPLAY });
    expect(agent.says("agent.heartbeat", {}, { seq: 9 })).toMatchObject(NOTHING);
    agent.greets(["replay"]);
    agent.says("agent.ready");
    expect(agent.says("agent.heartbeat", {}, { seq: 2 })).toMatchObject({ notes: [], save: "lazy" });
  });
});
