import { describe, expect, test } from "vitest";
import { Host, turnsOf } from "./harness.js";

const inMemory = (host) => [...host.supervisor.view.inMemory().keys()];

describe("the next host", () => {
  test("loads only the agents that have something left, and goes on with their queues", () => {
    const first = new Host();
    first.start("done").stop();
    first.start("a").send("second");
    const host = new Host({ disk: first.disk });
    const agent = host.agent("a");
    expect(inMemory(host)).toEqual(["a"]);
    expect(agent.effects).toEqual([{ type: "adopt", epoch: 1, attach: false }]);
    agent.exit({});
    expect(agent.outcome().error.code).toBe("worker_lost");
    expect(agent.got("turn.start")).toMatchObject([{ prompt: "Do second" }]);
  });

  test("gives each lost turn what it had said, and nothing of another turn", () => {
    const first = new Host();
    const [a, b] = [first.start("a").finish("earlier").send("second"), first.start("b")];
    a.say("message.delta", { delta: "so " });
    a.say("turn.progress");
    a.say("message.delta", { delta: "far" });
    b.say("message.delta", { delta: "other" });
    const host = new Host({ disk: first.disk });
    for (const id of ["a", "b"]) host.agent(id).exit({});
    expect(a.outcome("second")).toMatchObject({ output: "so far", partial: true });
    expect(b.outcome().output).toBe("other");
  });

  test("finds that behind a full page of other events", () => {
    const first = new Host();
    const agent = first.start("a");
    const lines = Array(1000).fill({ type: "other", message: {}, size: 1 });
    agent.tell({ type: "events", events: [...lines, { type: "delta", text: "late" }] });
    new Host({ disk: first.disk }).agent("a").exit({});
    expect(agent.outcome().output).toBe("late");
  });

  test("knows that an output was past its limit", () => {
    const first = new Host();
    const agent = first.start("a");
    agent.say("message.delta", { delta: "x".repeat(100) });
    new Host({ disk: first.disk, maxOutputBytes: 30, maxLogBytes: 30 }).agent("a").exit({});
    expect(agent.outcome().output).toMatch(/^x+\n?\.\.\.\[output truncated\]$/);
  });
});

describe("facts", () => {
  test("one about a launch that is over, or about no agent, is dropped", () => {
    const host = new Host();
    const agent = host.spawn("a");
    const print = (id, epoch, text) => host.supervisor.observe(id, epoch, { type: "stderr", text });
    agent.stop();
    print("a", 1, "gone");
    agent.send("first");
    print("a", 1, "earlier");
    print("nobody", 1, "stray");
    print("a", 2, "current");
    host.settle();
    expect(agent.logged("stderr")).toMatchObject([{ text: "current" }]);
  });
});

describe("time", () => {
  test("each alarm fires when it is due, and the earliest is the next", () => {
    const host = new Host({ stallMs: 100 });
    expect(host.supervisor.nextDue()).toBeUndefined();
    const a = host.start("a");
    host.pass(10);
    const b = host.start("b");
    expect(host.supervisor.nextDue()).toBe(100);
    host.pass(89);
    expect(turnsOf(a, b)).toEqual(["running", "running"]);
    host.pass(1);
    expect(turnsOf(a, b)).toEqual(["failed", "running"]);
  });

  test("an alarm that was put off fires at its new time", () => {
    const host = new Host({ stallMs: 100 });
    const agent = host.start("a");
    host.pass(50);
    agent.say("turn.progress");
    host.pass(50);
    expect(agent.info.turn).toBe("running");
    host.pass(50);
    expect(agent.outcome().error.code).toBe("stalled");
  });

  test("silence counts anew after a pause", () => {
    const host = new Host({ heartbeatMs: 10 });
    const agent = host.spawn("a");
    host.now = 100;
    host.supervisor.resumed();
    host.pass(11);
    expect(agent.got("agent.ping")).toEqual([]);
    host.pass(1);
    expect(agent.got("agent.ping")).toEqual([{}]);
  });

  test("a finished agent leaves memory after retainMs, and is read back when it is named", () => {
    const host = new Host({ retainMs: 100 });
    const agent = host.start("a").finish();
    agent.stop();
    host.pass(99);
    expect(inMemory(host)).toEqual(["a"]);
    host.pass(1);
    expect(inMemory(host)).toEqual([]);
    expect(host.supervisor.nextDue()).toBeUndefined();
    expect(agent.send("second").info).toMatchObject({ turn: "running", epoch: 2 });
  });

  test("it stays while its last change is not stored", () => {
    const host = new Host({ retainMs: 100 });
    host.start("a").observe({ type: "gone", exit: { code: 1 } });
    host.pass(100);
    expect(host.disk.agent("a").record.process).toBe("exited");
  });

  test("it stays while its spawn waits to see the worker", () => {
    const host = new Host({ retainMs: 100, maxRunning: 1 });
    const [a, b] = [host.start("a"), host.spawn("b", { persona: "A poet" })];
    host.pass(100);
    a.finish();
    expect(b.info.process).toBe("alive");
  });
});

describe("a host that closes", () => {
  test("stops its workers, starts nothing more, and leaves the queues to the next", () => {
    const host = new Host({ maxRunning: 1 });
    const [a, b] = [host.start("a"), host.start("b")];
    expect(host.supervisor.close()).toEqual(["a"]);
    for (const id of ["a", "b", "nobody"]) host.supervisor.dismiss(id, () => false);
    expect(host.supervisor.hasWorkers()).toBe(true);
    host.settle();
    expect(host.supervisor.hasWorkers()).toBe(false);
    expect(a.outcome()).toMatchObject({ status: "canceled", origin: "process" });
    expect(b.info).toMatchObject({ process: "pending", turn: "queued" });
    host.supervisor.abandonQueues();
    host.settle();
    expect(b.outcome()).toMatchObject({ status: "canceled", origin: "process" });
  });

  test("doesn't wait for a worker that it leaves running", () => {
    const host = new Host();
    const agent = host.start("a");
    host.supervisor.dismiss("a", ({ spec }) => spec.id === "a");
    expect(host.supervisor.hasWorkers()).toBe(false);
    expect(agent.info).toMatchObject({ process: "detached", turn: "running" });
  });
});
