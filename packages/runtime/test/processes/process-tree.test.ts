import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { markVariable } from "../../src/processes/marks.js";
import { ProcessTree } from "../../src/processes/process-tree.js";
import { entryOf } from "../../src/processes/table.js";

const isAlive = (pid) => entryOf(pid).length > 0;

/** A shell that runs each line that it is given. `run` resolves to the pid that the line prints. */
function shell(detached = true) {
  const mark = { kind: "command", id: randomUUID() };
  const child = spawn("bash", [], { detached, env: { ...process.env, ...markVariable(mark) } });
  const family = ProcessTree.ofChild(child, mark, detached);
  onTestFinished(() => family.end({ graceMs: 0 }));
  const lines = createInterface({ input: child.stdout });
  const run = async (line) => {
    child.stdin.write(`${line}\n`);
    return Number((await once(lines, "line"))[0]);
  };
  return { child, family, mark, run };
}

const SLEEPER = "sh -c 'echo $$; exec sleep 600'";

test.each([
  ["left its session and lost its parent", `(setsid ${SLEEPER} &)`],
  ["left its session and cleared its environment", `setsid env -i ${SLEEPER} &`],
  ["left its group, lost its parent and cleared its environment", `set -m; (env -i ${SLEEPER} &)`],
  [
    "has none of these, but shares a session with a member",
    `(setsid sh -c "(env -i sh -c 'echo \\$\\$; exec sleep 600' &); sleep 600" &)`,
  ],
  ["ignores SIGTERM", `(trap '' TERM; setsid ${SLEEPER} &)`],
])("a family ends with a process that %s, and another family stays", async (_, line) => {
  const [ours, theirs] = [shell(), shell()];
  const pids = [await ours.run(line), await theirs.run(line)];
  await ours.family.end({ graceMs: 50 });
  expect([ours.child.pid, ...pids].map(isAlive)).toEqual([false, false, true]);
});

test("a mark alone finds a family, and the group that it shares with this process is left alone", async () => {
  const [ours, theirs] = [shell(false), shell(false)];
  const pid = await ours.run(`(setsid ${SLEEPER} &)`);
  await new ProcessTree(ours.mark).end();
  expect([ours.child.pid, pid, theirs.child.pid].map(isAlive)).toEqual([false, false, true]);
});

test("the members that were there before can be spared", async () => {
  const { family, run, child } = shell();
  const earlier = await run(`${SLEEPER} &`);
  const except = family.members();
  const later = await run(`(setsid ${SLEEPER} &)`);
  await family.end({ except });
  expect([child.pid, earlier, later].map(isAlive)).toEqual([true, true, false]);
});

test("a process that has only the pid of the root is no member", () => {
  const { child } = shell();
  expect(new ProcessTree({ kind: "launch", id: "none" }, { pid: child.pid, born: "earlier/1" }).members()).toEqual([]);
});
