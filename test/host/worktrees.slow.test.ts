// On real git.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository, setUp, sh, worktreesOf } from "./repositories.js";
import { answer, childHost, rawWorker, scratch, sdkWorker, testHost, until } from "./support.js";

test("a worktree has the parent's uncommitted and untracked files, and gives a patch that is not applied", async () => {
  const { cwd, run } = await setUp();
  sh(cwd, "echo staged >> a.txt; git add a.txt; echo dirty >> a.txt; echo new > b.txt; git config diff.noprefix true");
  const state = () =>
    sh(cwd, "git status --porcelain; git diff --cached; git branch; git stash list; git rev-parse HEAD");
  const before = state();
  const { output, patch } = await run(
    `cat a.txt b.txt; ls -A; echo more >> a.txt; rm b.txt; printf '\\0\\1\\377' > 'ü "x".bin'; touch ignored`,
  );
  expect(output).toBe("one\nstaged\ndirty\nnew\n.git\n.gitignore\na.txt\nb.txt\n");
  expect([state(), worktreesOf(cwd), sh(cwd, `git show ${patch.base}:b.txt`)]).toEqual([before, 0, "new\n"]);
  sh(cwd, `git apply '${patch.path}'`);
  expect([sh(cwd, "cat a.txt"), existsSync(join(cwd, "b.txt")), [...readFileSync(join(cwd, 'ü "x".bin'))]]).toEqual([
    "one\nstaged\ndirty\nmore\n",
    false,
    [0, 1, 255],
  ]);
});

test("with a base it starts from that commit, and without changes it leaves nothing", async () => {
  const { cwd, run } = await setUp();
  sh(cwd, "echo two > a.txt; git commit -qam second; echo dirty > a.txt");
  expect(await run("cat a.txt", { base: "HEAD~1" })).toEqual(expect.not.objectContaining({ patch: expect.anything() }));
  expect([(await run("cat a.txt", { base: "HEAD~1" })).output, sh(cwd, "git for-each-ref refs/turnwire")]).toEqual([
    "one\n",
    "",
  ]);
});

test.each([
  ["a base that doesn't exist", { base: "--output=x" }, () => {}, 'has no commit "--output=x"'],
  [
    "a folder that is no repository",
    {},
    (cwd) => rmSync(join(cwd, ".git"), { recursive: true }),
    "not a git repository",
  ],
])("%s fails the task with the cause", async (_, options, spoil, cause) => {
  const { cwd, run } = await setUp();
  spoil(cwd);
  expect((await run("touch made", options)).error).toEqual({
    code: "start_failed",
    message: expect.stringContaining(cause),
  });
  expect(existsSync(join(cwd, "made"))).toBe(false);
});

test("a shared child works in its parent's worktree, and a subfolder stays a subfolder", async () => {
  const cwd = join(repository(), "sub");
  mkdirSync(cwd);
  const parent = {
    delegates: ["shell"],
    handler: async (turn) => (await (await turn.spawn("shell", turn.prompt)).wait()).output,
  };
  const { run } = await setUp({ cwd, agents: { parent } });
  const { output, patch } = await run("touch made; pwd", {}, "parent");
  expect([output, readFileSync(patch.path, "utf8")]).toEqual([
    expect.stringMatching(/worktrees\/\w+\/sub\n$/),
    expect.stringContaining("b/sub/made"),
  ]);
  expect((await run("pwd", { workspace: "shared" })).output).toBe(`${cwd}\n`);
});

test("an agent that commits, and then changes nothing, has a patch against the original base, also after a stop", async () => {
  const { cwd, host } = await setUp();
  const agent = await host.spawn("shell", { cwd, workspace: "worktree" });
  const first = await answer(agent, "echo two > a.txt; git commit -qam second");
  expect([first.patch.base, (await answer(agent, "true")).patch]).toEqual([
    sh(cwd, "git rev-parse HEAD").trim(),
    first.patch,
  ]);
  expect(await host.prune({ olderThanMs: 0 })).not.toContain(agent.id);
  await agent.stop();
  expect(worktreesOf(cwd)).toBe(0);
  expect(await answer(agent, "cat a.txt")).toMatchObject({ output: "two\n", patch: first.patch });
  await agent.stop();
  await host.prune({ olderThanMs: 0, force: true });
  expect([existsSync(first.patch.path), sh(cwd, "git for-each-ref refs/turnwire")]).toEqual([false, ""]);
});

test.each([
  ["git fails", `echo junk > "$(git rev-parse --git-path index)"`],
  ["its .git file is gone", "rm .git"],
])("when %s, the worktree is kept, and the outcome says where", async (_, spoil) => {
  const { host, run } = await setUp();
  const { taskId, status, error } = await run(`echo work > untracked.txt; ${spoil}`);
  const { path } = (await (await host.get(taskId)).info()).worktree;
  expect([status, error]).toEqual([
    "failed",
    { code: "worktree_failed", message: expect.stringContaining(`kept at ${path}`) },
  ]);
  await (await host.get(taskId)).stop();
  await host.prune({ olderThanMs: 0 });
  expect(readFileSync(join(path, "untracked.txt"), "utf8")).toBe("work\n");
  expect([await host.prune({ agentId: taskId, force: true }), existsSync(path)]).toEqual([[taskId], false]);
});

test("a repository with no commit yet will do, and its hooks don't run", async () => {
  const cwd = scratch();
  sh(cwd, "git init -q . && echo one > a.txt && mkdir -p .git/hooks");
  writeFileSync(join(cwd, ".git/hooks/post-checkout"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  expect((await (await setUp({ cwd })).run("cat a.txt")).output).toBe("one\n");
});

test("the work of a task whose host was killed is in its patch", async () => {
  const cwd = repository();
  const editor = sdkWorker(
    `async (turn) => {
    (await import("node:fs")).writeFileSync("half.txt", "half done");
    await turn.say("written");
    await new Promise(() => {});
  }`,
    { workspace: "worktree" },
  );
  const options = { stateDir: join(scratch(), "state"), agents: { editor } };
  const first = await childHost(options);
  const { id } = await (await first.host.coordinator({ id: "c", cwd, delegates: ["editor"] })).spawn("editor", "x");
  await until(first.host, { type: "output" });
  await first.end("SIGKILL");
  const host = await testHost({ ...options, transcripts: undefined });
  const { error, patch } = await (await host.coordinator({ id: "c", delegates: ["editor"] })).task(id).wait();
  expect([error.code, readFileSync(patch.path, "utf8"), worktreesOf(cwd)]).toEqual([
    "worker_lost",
    expect.stringContaining("+half done"),
    0,
  ]);
});

const SPARSE = "mkdir in out; echo 1 > in/x; echo 1 > out/x; git add .; git commit -qm two; git sparse-checkout set in";

test.each([
  ["outside a sparse checkout", SPARSE, "mkdir -p out; echo work > out/x", "out/x"],
  ["in a new folder outside a sparse checkout", SPARSE, "mkdir new; echo work > new/x", "new/x"],
  ["outside a sparse index", `${SPARSE} --sparse-index`, "mkdir -p out; echo work > out/x", "out/x"],
  ["that is a broken link", "true", "ln -s nowhere link", "link"],
  ["with CRLF", "git config core.autocrlf true", String.raw`printf 'one\r\nwork\r\n' > a.txt`, "1\t0\ta.txt"],
  ["under core.ignoreStat", "git config core.ignoreStat true", "echo work > a.txt", "a.txt"],
  ["marked assume-unchanged", "true", "git update-index --assume-unchanged a.txt; echo work > a.txt", "a.txt"],
  ["marked skip-worktree", "true", "git update-index --skip-worktree a.txt; echo work > a.txt", "a.txt"],
  ["under core.safecrlf", "git config core.autocrlf true; git config core.safecrlf true", "echo work > b", "b"],
  ["with a name that is no UTF-8", "true", String.raw`echo work > "$(printf 'n\377\nx')"`, String.raw`n\377\nx`],
])("a file %s is in the patch, and nothing else is", async (_, before, work, file) => {
  const { cwd, host } = await setUp();
  sh(cwd, before);
  const agent = await host.spawn("shell", { cwd, workspace: "worktree" });
  const { error, patch } = await answer(agent, work);
  expect([error, patch && sh(cwd, `git apply --numstat '${patch.path}'`).trim().split("\n")]).toEqual([
    undefined,
    [expect.stringContaining(file)],
  ]);
  await agent.stop();
  expect(await answer(agent, "true")).toMatchObject({ status: "succeeded", patch });
});

test("a patch holds what a commit would, after the clean filter, and the whole file is kept beside it", async () => {
  const { cwd, run } = await setUp();
  sh(cwd, "echo '*.env filter=strip' > .gitattributes; git config filter.strip.clean 'sed /^SECRET/d'");
  const { patch, keptFiles } = await run("echo SECRET=1 > a.env; echo PORT=2 >> a.env");
  sh(cwd, `git apply '${patch.path}'`);
  expect([cwd, keptFiles].map((top) => sh(top, "cat a.env"))).toEqual(["PORT=2\n", "SECRET=1\nPORT=2\n"]);
});

test("an edit that the user has hidden from git is in the worktree, and stays hidden", async () => {
  const { cwd, run } = await setUp();
  sh(cwd, "git update-index --assume-unchanged a.txt; echo mine > a.txt");
  expect([(await run("cat a.txt")).output, sh(cwd, "git status --porcelain")]).toEqual(["mine\n", ""]);
});

const INNER = "git init -q lib; cd lib; touch x; git add x; git commit -qm x; cd ..";
const SUBMODULE = `${INNER}; git submodule -q add ./lib lib; git config -f .gitmodules submodule.lib.ignore all; git commit -qam sub`;

test.each([
  ["an untracked repository", INNER, "true"],
  ["a submodule that is not checked out", SUBMODULE, "true"],
  ["a submodule that git is told to ignore", SUBMODULE, "git init -q .; git add .; git commit -qm work"],
])("work in the folder of %s keeps the worktree", async (_, before, after) => {
  const { cwd, host, run } = await setUp();
  sh(cwd, before);
  expect((await run("true")).status).toBe("succeeded");
  const { taskId, error } = await run(`cd lib; echo work > new.txt; ${after}`);
  expect(error).toEqual({ code: "worktree_failed", message: expect.stringContaining("lib") });
  const { path } = (await (await host.get(taskId)).info()).worktree;
  expect(readFileSync(join(path, "lib/new.txt"), "utf8")).toBe("work\n");
});

test("the patch of an earlier turn lasts until the prune, though a later turn undid its work", async () => {
  const { cwd, host } = await setUp();
  const agent = await host.spawn("shell", { cwd, workspace: "worktree" });
  const { patch } = await answer(agent, "echo work > b.txt");
  expect((await answer(agent, "rm b.txt")).patch).toBeUndefined();
  await agent.stop();
  expect(readFileSync(patch.path, "utf8")).toContain("+work");
  await host.prune({ olderThanMs: 0 });
  expect([existsSync(patch.path), sh(cwd, "git for-each-ref refs/turnwire")]).toEqual([false, ""]);
});

test("the time that git takes counts against no limit of the worker", async () => {
  const cwd = repository();
  sh(cwd, "echo '*.slow filter=slow' > .gitattributes; echo x > a.slow; git add .; git commit -qm slow");
  sh(cwd, "git config filter.slow.smudge 'sleep 0.8; cat'; git config filter.slow.clean 'sleep 0.8; cat'");
  const source = `on["turn.start"] = (command) => {
    fs.writeFileSync("b.slow", "work");
    process.stdout.cork(); whole(command); process.stdout.uncork();
  }; ready();`;
  const host = await testHost({
    stateDir: join(cwd, ".turnwire"),
    agents: {
      quick: { handler: () => "", limits: { readyMs: 700 } },
      raw: rawWorker(source, { limits: { ackMs: 700 } }),
    },
  });
  const errors = [];
  for (const name of ["quick", "raw"]) {
    errors.push((await answer(await host.spawn(name, { cwd, workspace: "worktree", base: "HEAD" }), "x")).error);
  }
  expect(errors).toEqual([undefined, undefined]);
});
