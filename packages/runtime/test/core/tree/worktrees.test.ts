import { expect, test } from "vitest";
import { Host, WORKTREE } from "../supervisor/harness.js";

const PATCH = { path: "/patches/1", base: "abc" };
const REMOVED = { ...WORKTREE, path: undefined, patch: PATCH };
const KEPT = { ...WORKTREE, kept: true, unsaved: true, error: "git failed." };

function withTask() {
  const host = new Host();
  const lead = host.start("a");
  const task = lead.task("lead", { workspace: "worktree" });
  lead.wait();
  return { host, lead, task };
}

test("a task's worker goes, then its worktree, and then the parent gets the outcome with the patch", () => {
  const { host, lead, task } = withTask();
  task.deafen().finish();
  expect(task.did("discard")).toEqual([]);
  task.exit();
  host.call((s) => s.agents.dirty.add(task.id));
  expect(task.did("discard")).toHaveLength(1);
  expect(lead.ask("task.list").tasks).toMatchObject([{ status: "running" }]);
  expect(lead.replies("r2")).toEqual([]);
  task.git(REMOVED);
  expect(lead.replies("r2")[0].result.outcomes).toMatchObject([{ status: "succeeded", patch: PATCH }]);
});

test("a message that comes while the worktree is being removed is part of the same outcome", () => {
  const { lead, task } = withTask();
  task.finish("one").send("second");
  task.git(REMOVED);
  task.git(WORKTREE);
  task.finish("two").git(REMOVED);
  expect(lead.replies("r2")[0].result.outcomes).toMatchObject([{ status: "succeeded", output: "one\n\ntwo" }]);
});

test("a success whose work is not all in the patch has failed", () => {
  const { lead, task } = withTask();
  task.finish().git(KEPT);
  expect(lead.result.outcomes).toMatchObject([
    { status: "failed", error: { code: "worktree_failed", message: "git failed." } },
  ]);
});

test("a task that never started has no worktree to wait for", () => {
  const lead = new Host({ maxRunning: 1 }).start("a");
  const task = lead.task("helper", { workspace: "worktree" });
  task.cancel();
  expect(task.did("discard")).toEqual([]);
  expect(lead.info.undelivered).toBe(1);
});

test("a worktree stays until the children that work in it have been stopped, and have gone", () => {
  const { host, task } = withTask();
  const [slow, quick] = [host.start("b", { parent: task.id }).deafen(), host.start("c", { parent: task.id })];
  task.finish();
  expect(quick.outcome()).toMatchObject({ status: "canceled", origin: "targeted", cause: "parent" });
  expect(task.did("discard")).toEqual([]);
  slow.exit();
  expect(task.did("discard")).toHaveLength(1);
});

test("it also stays for the worker of a task that has ended", () => {
  const { task } = withTask();
  const leaf = task.task().deafen().finish();
  task.finish().finish();
  expect(task.did("discard")).toEqual([]);
  leaf.exit();
  expect(task.did("discard")).toHaveLength(1);
  expect(leaf.info.origin).toBeUndefined();
});

test("an agent keeps its worktree until it is stopped, and a second stop tries again to remove one that was kept", () => {
  const agent = new Host().start("a", { workspace: "worktree" }).finish();
  agent.exit();
  expect(agent.did("discard")).toEqual([]);
  expect(agent.stop()).toEqual([{ id: "a", epoch: 1 }]);
  agent.git(KEPT);
  expect(agent.did("discard")).toHaveLength(1);
  agent.stop();
  expect(agent.did("discard")).toHaveLength(2);
});
