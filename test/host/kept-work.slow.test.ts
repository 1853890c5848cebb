// The work that a patch can't hold, and what a prune leaves. On real git and Git LFS.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "./processes.js";
import { repository, setUp, sh, shell, worktreesOf } from "./repositories.js";
import { answer, childHost, scratch, sdkWorker, testHost } from "./support.js";

const WITHOUT_LFS = spawnSync("git-lfs", ["version"]).status !== 0;
const changed = (cwd, patch) => sh(cwd, `git apply --numstat '${patch.path}' | cut -f3`);

test.each([
  ["an ignored file", "mkdir ignored; echo work > ignored/x", "ignored/x"],
  ["a file in a closed folder", "mkdir ignored; echo work > ignored/x; chmod 0 ignored", "ignored/x"],
  ["a repository without a commit", "git init -q inner; echo work > inner/x", "inner/x"],
  ["a repository with a commit", "git init -q inner; cd inner; echo work > x; git add x; git commit -qm x", "inner/x"],
  ["a name that git refuses", "mkdir .GIT; echo work > .GIT/x", ".GIT/x"],
])("%s is kept beside the patch until the prune, and the worktree goes", async (_, work, file) => {
  const { cwd, host, run } = await setUp();
  const { taskId, status, patch, keptFiles } = await run(`echo two >> a.txt; ${work}`);
  expect([status, changed(cwd, patch), worktreesOf(cwd)]).toEqual(["succeeded", "a.txt\n", 0]);
  expect(readFileSync(join(keptFiles, file), "utf8")).toBe("work\n");
  await host.prune({ agentId: taskId, force: true });
  expect(existsSync(keptFiles)).toBe(false);
});

test("the kept files follow the agent's changes, and come back with its worktree", async () => {
  const { cwd, host } = await setUp();
  const agent = await host.spawn("shell", { cwd, workspace: "worktree" });
  const first = await answer(agent, "mkdir -p ignored/a; echo 1 > ignored/a/b; echo 1 > ignored/c; ln -s c ignored/d");
  expect([first.patch, sh(first.keptFiles, "cat ignored/a/b ignored/d")]).toEqual([undefined, "1\n1\n"]);
  await answer(agent, "cd ignored; rm -r a c; echo 2 > a; mkdir c; echo 3 > c/e");
  await agent.stop();
  expect((await agent.info()).worktree).toEqual({ keptFiles: first.keptFiles });
  expect((await answer(agent, "cd ignored; cat a c/e; readlink d; ls")).output).toBe("2\n3\nc\na\nc\nd\n");
});

test.skipIf(WITHOUT_LFS)("Git LFS content outlives `git lfs prune` (skipped without git-lfs)", async () => {
  const { cwd, host } = await setUp();
  sh(cwd, "git lfs install --local; git lfs track '*.bin'; echo old > old.bin; git add .; git commit -qm lfs");
  const agent = await host.spawn("shell", { cwd, workspace: "worktree" });
  const { patch, keptFiles } = await answer(agent, String.raw`echo edited > old.bin; printf 'new\0' > 'new ü.bin'`);
  await agent.stop();
  const pruneLfs = () => expect(sh(cwd, "git lfs prune; find .git/lfs/objects -type f | wc -l")).toMatch(/\b1\n$/);
  pruneLfs();
  expect(sh(keptFiles, "cat *.bin")).toBe("new\0edited\n");
  expect(await answer(agent, "cat *.bin; git diff --stat")).toMatchObject({ output: "new\0edited\n", patch });
  await agent.stop();
  pruneLfs();
  expect(await host.prune({ agentId: agent.id })).toEqual([]);
  expect(sh(cwd, `git apply '${patch.path}'; cat *.bin`)).toBe("new\0edited\n");
  expect(await host.prune({ agentId: agent.id })).toEqual([agent.id]);
});

test.each([
  ["a repository without a commit", "git init -q scratch/sample; touch scratch/sample/x", undefined],
  ["a named pipe in place of a tracked file", "touch p; git add p; git commit -qm p; rm p; mkfifo p", undefined],
  [
    "a name that is too long for the file system",
    `git update-index --add --cacheinfo 100644,$(git rev-parse HEAD:a.txt),${"n".repeat(300)}/x; git commit -qm long`,
    "HEAD",
  ],
])("%s in the user's tree doesn't keep an agent from starting", async (_, before, base) => {
  const { cwd, run } = await setUp();
  sh(cwd, before);
  const { error, patch } = await run("echo two >> a.txt", { base });
  expect([error, patch && changed(cwd, patch), worktreesOf(cwd)]).toEqual([undefined, "a.txt\n", 0]);
});

test("a path that is too long to read keeps the worktree, and a forced prune removes it", async () => {
  const { host, run } = await setUp();
  const { taskId, error } = await run(`mkdir -p ${`${"d".repeat(200)}/`.repeat(25)}`);
  const { path } = (await (await host.get(taskId)).info()).worktree;
  expect(error.code).toBe("worktree_failed");
  expect(await host.prune({ agentId: taskId, force: true })).toEqual([taskId]);
  expect([existsSync(path), existsSync(`${path}.going`)]).toEqual([false, false]);
});

test("a prune leaves a patch until it is applied, and a dry run says so and removes nothing", async () => {
  const { cwd, host, run } = await setUp();
  const [applied, committed, waiting] = [await run("echo 1 > x"), await run("echo 2 > a.txt"), await run("echo 3 > z")];
  sh(
    cwd,
    `git apply '${committed.patch.path}'; git commit -qam 2; echo later > a.txt; git apply '${applied.patch.path}'`,
  );
  const expected = [applied.taskId, committed.taskId].toSorted();
  for (const dryRun of [true, false]) {
    const skipped = [];
    const removed = await host.prune({ olderThanMs: 0, dryRun, onSkip: (agent) => skipped.push(agent) });
    expect([removed.toSorted(), existsSync(applied.patch.path)]).toEqual([expected, dryRun]);
    expect(skipped).toContainEqual({ agentId: waiting.taskId, reason: "patch_not_applied" });
  }
  expect(readFileSync(waiting.patch.path, "utf8")).toContain("+3");
});

test("a prune of one agent takes its descendants, and nobody else", async () => {
  const host = await testHost({ agents: { shell } });
  for (const [id, parent] of [["root"], ["a", "root"], ["b", "root"], ["a1", "a"]])
    await host.spawn("shell", { id, parent });
  await (await host.get("root")).stop();
  for (const dryRun of [true, false]) expect(await host.prune({ agentId: "a", dryRun })).toEqual(["a1", "a"]);
  expect((await host.list()).map(({ id }) => id)).toEqual(["root", "b"]);
  await expect(host.prune({ agentId: "a" })).rejects.toMatchObject({ code: "unknown_agent" });
  await expect(host.prune({})).rejects.toMatchObject({ code: "invalid_argument" });
});

test("a git command that a killed host left running has ended before the next host makes the worktree", async () => {
  const [cwd, folder] = [repository(), scratch()];
  const pidFile = join(folder, "pid");
  sh(cwd, "echo '*.txt filter=slow' > .gitattributes; git add .; git commit -qm slow");
  sh(cwd, `git config filter.slow.smudge 'if mkdir ${folder}/once; then echo $$ > ${pidFile}; sleep 600; fi; cat'`);
  const editor = sdkWorker("() => 'done'", { workspace: "worktree" });
  const options = { stateDir: join(folder, "state"), agents: { editor } };
  const first = await childHost(options);
  await (await first.host.spawn("editor", { id: "e", cwd })).send("x", { commandId: "c" });
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8"), { timeout: 20_000 }).toMatch(/\n/);
  await first.end("SIGKILL");
  const { status } = await (await (await testHost(options)).get("e")).turn("c").result;
  expect([status, isAlive(Number(readFileSync(pidFile, "utf8")))]).toEqual(["succeeded", false]);
});

test.each([
  ["copied", (from, to) => cpSync(from, to, { recursive: true })],
  ["moved", renameSync],
])("a host on a state directory that was %s works in its own worktree", async (how, put) => {
  const [cwd, stateDir, other] = [repository(), join(scratch(), "state"), join(scratch(), "other")];
  const first = await testHost({ stateDir, agents: { shell } });
  await answer(await first.spawn("shell", { id: "e", cwd, workspace: "worktree" }), "echo two >> a.txt");
  const { path } = (await (await first.get("e")).info()).worktree;
  await first.close();
  put(stateDir, other);
  const agent = await (await testHost({ stateDir: other, agents: { shell } })).get("e");
  const { output, patch } = await answer(agent, "echo three >> a.txt; cat a.txt");
  await agent.stop();
  expect([output, patch.path.startsWith(other)]).toEqual(["one\ntwo\nthree\n", true]);
  if (how === "copied") expect(sh(path, "cat a.txt; git status --porcelain")).toBe("one\ntwo\n M a.txt\n");
  else expect(worktreesOf(cwd)).toBe(0);
});
