import { describe, expect, test } from "vitest";
import { isAboutWorker, processKey } from "../../../../src/suites/wire/messages.js";
import { findingsOf, NOT_LOST, play } from "../rules/harness.js";

const stateOf = (script) => play(script).judge.state;
const agentOf = (script) => stateOf(script).agent("a1");
const greeting = (fields) =>
  `recording, line driver ${JSON.stringify({ format: "turnwire-driver", version: 1, ...fields })}`;

test.each([
  [{ from: "host" }, true],
  [{ from: "worker" }, true],
  [{ from: "os", event: "exit" }, true],
  [{ from: "kit" }, false],
  [{ from: "driver" }, false],
  [{ from: "os", event: "waited" }, false],
  [{ from: "os", event: "driver-exit" }, false],
])("whether the record %j is about a worker is %s", (record, expected) => {
  expect(isAboutWorker(record)).toBe(expected);
});

test("each worker process has a key of its own", () => {
  const records = [
    {},
    { agent: "a" },
    { agent: "a", process: 1 },
    { agent: "a", process: 11 },
    { agent: "a1", process: 1 },
  ];
  expect(new Set(records.map(processKey)).size).toBe(records.length);
  expect(processKey({ agent: "a", process: 1, from: "host" })).toBe(processKey({ agent: "a", process: 1, from: "os" }));
});

describe("a driver", () => {
  test("makes a transcript a live check by its greeting", () => {
    expect(stateOf("recording")).toMatchObject({ driven: false, occupied: false, down: false, features: [] });
    expect(stateOf(greeting({}))).toMatchObject({ driven: true, features: [], timeouts: {} });
  });

  test("doesn't by a greeting that is not valid", () => {
    expect(stateOf(greeting({ features: "all" })).driven).toBe(false);
  });

  test("has the timeouts of its greeting, but for those that open sets", () => {
    const open = { id: 1, op: "open", state_dir: "/state", transport: "stdio", timeouts: { ack_ms: 3 }, agents: {} };
    const state = stateOf(`${greeting({ timeouts: { ack_ms: 1, idle_ms: 2 } })}, line kit ${JSON.stringify(open)}`);
    expect([state.timeouts, state.limits]).toEqual([{ ack_ms: 3, idle_ms: 2 }, {}]);
  });

  test.each([
    ["a line that is no JSON", "line driver hello"],
    ["an answer to another request", "answer id=9"],
    ["an answer that is not valid", "answer turn=7"],
  ])("is still busy after %s", (_, steps) => {
    expect(stateOf(`spawn answer=later, ${steps}`).occupied).toBe(true);
  });

  test("has nothing to answer after a request that is not valid", () => {
    expect(stateOf('line kit {"id":2}').occupied).toBe(false);
  });

  test("is down from a kill until it has opened the host again", () => {
    const downs = ["driver-kill", "driver-kill, open answer=later", "restart"].map((script) => stateOf(script).down);
    expect(downs).toEqual([true, true, false]);
  });

  test("shows no worker by a status without alive", () => {
    const request = JSON.stringify({ id: 9, op: "status", agent: "a1", turns: [] });
    expect(agentOf(`spawn, line kit ${request}, line driver {"id":9}`).shown.alive).toBe(false);
  });
});

describe("a recording", () => {
  test("keeps only the latest worker in memory", () => {
    const state = stateOf("recording, a2:boot, boot, exit, boot");
    expect([...state.agents.values()].map(({ name, workers }) => [name, workers.length])).toEqual([["a1", 1]]);
  });

  test("has no worker for output that follows no launch", () => {
    expect(stateOf("recording, beat").agents.size).toBe(0);
  });

  test("has a worker from its agent.ready on, if the launch is missing", () => {
    expect(agentOf("recording, ready").workers).toHaveLength(1);
  });

  test("keeps only a worker's latest 64 starts", () => {
    const starts = Array.from({ length: 65 }, (_, index) => `start p${index}`);
    const ids = agentOf(`recording, boot, ${starts.join(", ")}`).workers[0].deliveries.map(({ id }) => id);
    expect([ids.length, ids[0]]).toEqual([64, "c-p1"]);
  });
});

describe("a live check", () => {
  test("takes a result that is recorded after the exit for that worker's", () => {
    const timeline = play("running, exit, launch, result worker=1, shows p1 succeeded", [NOT_LOST]);
    expect(findingsOf(timeline)).toEqual([]);
  });

  test("takes only the first agent.ready of a worker", () => {
    const timeline = play("boot capabilities=[steer], ready capabilities=[policy]");
    const [{ ready, capabilities }] = timeline.judge.state.agent("a1").workers;
    expect([timeline.nameOf(ready), capabilities]).toEqual(["ready", ["steer"]]);
  });

  test("keeps a tree's root across its prompts, and follows no other agent", () => {
    const state = stateOf("root, finish, send p2, run p2, stranger:spawn");
    expect([...state.members.values()].map(({ agent, turns }) => [agent.name, turns.length])).toEqual([["a1", 2]]);
  });

  test("takes a start in mid-turn for no turn of a tree", () => {
    const [{ turns }] = stateOf("root, start notice").members.values();
    expect(turns).toHaveLength(1);
  });
});
