import { describe, expect, test } from "vitest";
import { KeyedHeap } from "../../../src/core/scheduler/keyed-heap.js";
import { send } from "../../../src/core/tree/caller-requests.js";
import { Host, turnsOf } from "../supervisor/harness.js";

const processesOf = (...agents) => agents.map(({ info }) => info.process);

describe("slots", () => {
  test("they go out in the order in which the prompts came", () => {
    const host = new Host({ maxRunning: 2, maxWorkers: 9 });
    const [a, b, c, d] = [host.start("a"), host.start("b"), host.spawn("c"), host.start("d")];
    c.send("first");
    a.send("second");
    expect(turnsOf(a, b, c, d)).toEqual(["running", "running", "queued", "queued"]);
    a.finish();
    expect(turnsOf(a, c, d)).toEqual(["queued", "queued", "running"]);
    b.finish();
    expect(turnsOf(a, c)).toEqual(["queued", "running"]);
  });

  test("a turn that was canceled while it waited gives up its place", () => {
    const host = new Host({ maxRunning: 1 });
    const [a, b, c] = ["a", "b", "c"].map((id) => host.start(id));
    b.cancel();
    a.finish();
    expect(turnsOf(b, c)).toEqual(["canceled", "running"]);
  });

  test("one parent's children hold only their share, and keep their places while others pass", () => {
    const host = new Host({ maxRunningPerParent: 2 });
    host.spawn("root");
    host.spawn("parent", { parent: "root" });
    const [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map((id) => host.start(id, { parent: "parent" }));
    const uncle = host.start("uncle", { parent: "root" });
    expect(turnsOf(a, b, c, d, uncle)).toEqual(["running", "running", "queued", "queued", "running"]);
    c.cancel();
    a.finish();
    expect(turnsOf(c, d, e)).toEqual(["canceled", "running", "queued"]);
    b.finish();
    expect(e.info.turn).toBe("running");
    d.finish();
    expect(host.context.agents.scheduler.holders).toEqual(new Set(["uncle", "e"]));
  });

  test("a tree finishes with one slot and room for one worker", () => {
    const lead = new Host({ maxRunning: 1 }).start("a");
    const middle = lead.task("lead");
    expect(middle.info).toMatchObject({ process: "pending", waiting: { for: "slot" } });
    lead.wait();
    const leaf = middle.task();
    middle.wait();
    leaf.finish("leaf");
    middle.say("request.ack", { request_id: "r2" });
    middle.finish(`${middle.result.outcomes[0].output} and middle`);
    expect(lead.result.outcomes).toMatchObject([{ output: "leaf and middle" }]);
    expect(lead.info.epoch).toBe(1);
  });
});

describe("room for workers", () => {
  test("a spawn starts its worker only if that evicts nobody", () => {
    const host = new Host({ maxRunning: 2 });
    expect(processesOf(host.spawn("a"), host.spawn("b"), host.spawn("c"))).toEqual(["alive", "alive", "pending"]);
  });

  test("the worker that has been unused for longest is evicted, and its next prompt starts it again", () => {
    const host = new Host({ maxRunning: 2 });
    const [a, b] = [host.start("a"), host.start("b")];
    b.finish();
    a.finish();
    const c = host.start("c");
    expect(processesOf(a, b, c)).toEqual(["alive", "exited", "alive"]);
    expect(b.got("agent.shutdown")).toEqual([{}]);
    expect(b.send("second").info).toMatchObject({ turn: "running", epoch: 2 });
  });

  test("a new worker starts only when the evicted one has gone, and one eviction is enough", () => {
    const host = new Host({ maxRunning: 1, maxWorkers: 2 });
    const [a, b] = [host.spawn("a"), host.spawn("b")];
    a.deafen();
    const c = host.start("c");
    expect(processesOf(b, c)).toEqual(["alive", "pending"]);
    a.exit();
    expect(processesOf(b, c)).toEqual(["alive", "alive"]);
  });

  test("two that need room evict two", () => {
    const host = new Host({ maxRunning: 2, maxWorkers: 3 });
    const idle = ["a", "b", "c"].map((id) => host.spawn(id).deafen());
    host.start("d");
    host.start("e");
    expect(idle.map((agent) => agent.got("agent.shutdown").length)).toEqual([1, 1, 0]);
  });

  test.each([
    ["an idle worker goes before one that is in line", ["c", "a"], ["alive", "exited"]],
    ["one that is in line goes if none is idle", ["c", "a", "b"], ["exited", "alive"]],
    ["one whose turn has come stays", ["a", "c"], ["alive", "alive"]],
  ])("%s", (_, prompted, processes) => {
    const host = new Host({ maxRunning: 1, maxWorkers: 2 });
    const [a, b] = ["a", "b", "c"].map((id) => host.spawn(id));
    host.call(...prompted.map((id) => (s) => send(s, id, { commandId: "first", prompt: "Go", newRun: true })));
    expect(processesOf(a, b)).toEqual(processes);
    expect(host.agent(prompted[0]).info.turn).toBe("running");
  });

  test("a worker that waits in its turn is not evicted, and takes no room even as it leaves", () => {
    const host = new Host({ maxRunning: 1 });
    const lead = host.start("a");
    lead.ask("approval.request", { kind: "iteration_checkpoint" });
    host.decide({ action: "pause" });
    const idle = host.spawn("b");
    host.start("c").finish();
    expect(processesOf(lead, idle)).toEqual(["alive", "exited"]);
    lead.deafen().stop();
    expect(host.start("d").info.turn).toBe("running");
  });
});

describe("a timetable", () => {
  test("gives the lowest number, as entries move and go", () => {
    const table = new KeyedHeap();
    for (const [id, key] of Object.entries({ a: 3, b: 1, c: 2 })) table.set(id, key);
    expect(table.first()).toEqual(["b", 1]);
    table.set("b", 9);
    table.set("c", undefined);
    expect([table.first(), table.get("b"), table.get("c")]).toEqual([["a", 3], 9, undefined]);
  });

  test("loses nothing when it clears out its lapsed entries", () => {
    const table = new KeyedHeap();
    table.set("still", 5);
    for (let key = 100; key < 200; key++) table.set("moving", key);
    expect(table.first()).toEqual(["still", 5]);
    table.set("still", undefined);
    expect(table.first()).toEqual(["moving", 199]);
  });
});
