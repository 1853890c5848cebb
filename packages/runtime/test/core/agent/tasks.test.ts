import { describe, expect, test } from "vitest";
import { MAX_OUTCOME_BYTES } from "../../../src/core/agent/task.js";
import { idle, MINUTE, running, sent, spawned } from "./harness.js";

const TASK = { spec: { ancestors: ["root"] }, tree: { task: {} } };
const PARENT = { tree: { tasks: ["k1"] } };
const MAIL = [{ taskId: "k1", bytes: 10 }];

describe("the supervisor is told of a step", () => {
  test.each([
    ["a lone agent", {}, false],
    ["a child", { spec: { ancestors: ["root"] } }, true],
    ["a root with descendants", { record: { descendants: 1 } }, true],
    ["an agent with a tree's record", { tree: {} }, true],
  ])("of %s only if that can concern another agent", (_, setup, needsReconcile) => {
    const agent = running(setup);
    expect(agent.says("agent.heartbeat").needsReconcile).toBe(false);
    const traces = [agent.cancel(), agent.ends("canceled"), agent.nextHost(), agent.exits({})];
    expect(traces.map((trace) => trace.needsReconcile)).toEqual(Array(4).fill(needsReconcile));
  });

  test("that counts a root's new descendant", () => {
    const agent = spawned();
    expect(agent.feed({ type: "descendantAdded" })).toMatchObject({ save: "sync", needsReconcile: true });
    expect(agent.state.record.descendants).toBe(1);
  });
});

describe("a parent's tasks", () => {
  test.each([
    ["a cancel", "children", (agent) => agent.cancel()],
    ["a turn that cancels itself", "children", (agent) => agent.ends("canceled", { cause: "budget" })],
    ["a failure", "tasks", (agent) => agent.ends("failed")],
    ["a deadline", "tasks", (agent) => agent.pass(MINUTE)],
    ["a success", undefined, (agent) => agent.ends()],
    ["a lost worker", undefined, (agent) => agent.exits()],
    ["max_turns", undefined, (agent) => agent.ends("failed", { error: { code: "max_turns" } })],
    ["a stop, which reaches each agent by itself", undefined, (agent) => agent.stop()],
    ["the cancel of a follow-up", undefined, (agent) => [agent.send("c2"), agent.cancel("c2")]],
    [
      "the cancel of a turn that was not sent",
      undefined,
      (agent) => [agent.ends(), agent.send("c2"), agent.cancel("c2")],
    ],
  ])("after %s, the cancel goes down to: %s", (_, whom, story) => {
    const agent = running({ ...PARENT, limits: { runMs: MINUTE } });
    story(agent);
    expect(agent.state.live.cancelBelow).toBe(whom);
    expect(agent.tree.hushed).toBe(whom && true);
  });

  test("get a cancel once, when it is decided", () => {
    const agent = running(PARENT);
    agent.cancel();
    agent.feed({ type: "cancelPropagated" });
    agent.ends("canceled");
    expect(agent.state.live.cancelBelow).toBeUndefined();
  });

  test("get a cancel that a later failure doesn't narrow", () => {
    const agent = running(PARENT);
    agent.ends("canceled");
    agent.idles();
    agent.send("c2");
    agent.schedule();
    agent.refuses("whim", "c2");
    expect(agent.state.live.cancelBelow).toBe("children");
  });

  test.each([
    [{ mail: MAIL }, true],
    [{ mail: [], tasks: [] }, undefined],
    [{}, undefined],
  ])("hush a failed parent with %j only if an outcome could wake it", (tree, hushed) => {
    const agent = running({ tree });
    agent.ends("failed");
    expect(agent.tree.hushed).toBe(hushed);
  });

  test("may wake it again once a turn starts that is not being canceled", () => {
    const setup = { tree: { ...PARENT.tree, hushed: true } };
    expect(running(setup).tree.hushed).toBeUndefined();
    const agent = sent(setup);
    agent.cancel();
    agent.starts();
    expect(agent.tree.hushed).toBe(true);
  });
});

describe("a task's record", () => {
  test("has the verdict and the outputs of all its turns", () => {
    const agent = running(TASK);
    agent.ends("failed", { output: "é", error: { code: "quota", message: "Spent." } });
    const error = { code: "quota", message: "Spent." };
    expect(agent.tree.task).toEqual({
      verdict: { status: "failed", error, partial: false },
      outputOf: "c1",
      bytes: Buffer.byteLength(JSON.stringify(["é", error, null])) + 1024,
      caps: { bytes: 500_000, lines: 5000 },
    });
  });

  test.each([
    ["succeeded", "", { outputOf: "c2", verdict: { status: "succeeded", partial: false } }],
    ["failed", "Later", { outputOf: "c2", verdict: { status: "failed", partial: false } }],
    ["failed", "", { outputOf: "c1", verdict: { status: "failed", partial: true } }],
  ])("after a follow-up that %s with the output %j hides nothing that was done", (status, output, task) => {
    const agent = running(TASK);
    agent.ends("succeeded", { output: "First" });
    agent.idles();
    agent.send("c2");
    agent.schedule();
    agent.ends(status, { command_id: "c2", output });
    expect(agent.tree.task).toMatchObject(task);
  });

  test("has a bounded error, and a size that allows for the cut of its output", () => {
    const agent = running({ ...TASK, limits: { maxOutputBytes: MAX_OUTCOME_BYTES } });
    const result = {
      status: "failed",
      output: "\0".repeat(MAX_OUTCOME_BYTES / 6),
      error: { code: "x", message: "m".repeat(9000) },
    };
    agent.feed({ type: "events", events: [{ type: "result", result }] });
    expect(agent.tree.task.verdict.error.message).toHaveLength(8192);
    expect(agent.tree.task.bytes).toBe(MAX_OUTCOME_BYTES + 1024);
  });

  test("is not made for a child that is no task", () => {
    const agent = running({ spec: TASK.spec });
    agent.stop();
    agent.ends();
    expect(agent.tree.task).toBeUndefined();
  });

  test.each([
    ["only its turn", () => {}, false],
    ["a follow-up", (agent) => agent.send("c2"), true],
    ["a task", (agent) => agent.change({ tasks: ["k1"] }), true],
    ["an outcome to read", (agent) => agent.change({ mail: MAIL }), true],
  ])("says whether a stop cut it short, when it had %s", (_, give, isCutShort) => {
    const agent = running(TASK);
    give(agent);
    agent.stop("session");
    agent.stop("targeted");
    expect(agent.tree.task.closed).toBe(true);
    expect(agent.tree.task.cutShort).toEqual(
      isCutShort ? { status: "canceled", origin: "session", partial: true } : undefined,
    );
  });

  test("is not closed by a host's close, or after its end", () => {
    const open = idle(TASK);
    open.stop("process");
    const ended = idle({ tree: { task: { ended: true } } });
    ended.stop();
    expect([open.tree.task, ended.tree.task]).toEqual([{}, { ended: true }]);
  });
});

describe("a worktree", () => {
  const patch = { path: "/patches/1", base: "abc" };
  const worktree = { repository: "/repo", base: "abc", prefix: "", path: "/tree", patch };
  const unsaved = { ...worktree, unsaved: true, error: "Git failed." };

  test.each([
    ["saved", "succeeded", worktree, { status: "succeeded" }],
    ["unsaved", "succeeded", unsaved, { status: "failed", error: { code: "worktree_failed", message: "Git failed." } }],
    ["unsaved", "canceled", unsaved, { status: "canceled" }],
  ])("whose work is %s gives its patch to a turn that %s", (_, status, news, outcome) => {
    const agent = running();
    agent.pass(MINUTE);
    expect(agent.feed({ type: "worktree", worktree: news })).toMatchObject({
      notes: news.error ? [news.error] : [],
      save: "sync",
    });
    expect(agent.due).toBe(6 * MINUTE);
    agent.ends(status);
    expect(agent.outcomes.c1).toMatchObject({ ...outcome, patch });
  });

  test("that was kept is tried again at the next stop", () => {
    const agent = spawned({ tree: { worktree: { ...worktree, kept: true } } });
    agent.stop();
    expect(agent.tree.worktree).toEqual(worktree);
  });
});
