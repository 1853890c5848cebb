import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { KILL_LAUNCHES_SOURCE } from "../../src/processes/kill-source.js";
import { markVariable } from "../../src/processes/marks.js";
import { ProcessTree } from "../../src/processes/process-tree.js";

test("the guard's function kills the daemons of the launches that it is given, and no others", async () => {
  const marks = [0, 1].map(() => ({ kind: "launch", id: randomUUID() }));
  for (const mark of marks) {
    const env = { ...process.env, ...markVariable(mark) };
    execFileSync("sh", ["-c", "setsid sleep 600 &"], { env, stdio: "ignore" });
    onTestFinished(() => new ProcessTree(mark).end());
  }
  const counts = () => marks.map((mark) => new ProcessTree(mark).members().length);
  await expect.poll(counts, { timeout: 20_000 }).toEqual([1, 1]);
  execFileSync(process.execPath, ["-e", `${KILL_LAUNCHES_SOURCE} killLaunches(new Map([["${marks[0].id}", 0]]))`]);
  await expect.poll(counts, { timeout: 20_000 }).toEqual([0, 1]);
});
