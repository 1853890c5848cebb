// `turnwire apply`, on real git and Git LFS.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository, setUp, sh } from "../host/repositories.js";
import { answer, scratch } from "../host/support.js";
import { turnwire } from "../support/turnwire.js";

const WITHOUT_LFS = spawnSync("git-lfs", ["version"]).status !== 0;
const COMMIT = "git add -A; git commit -qm more";

async function setUpEditors(before = "") {
  const cwd = repository();
  sh(cwd, `seq 5 > a.txt; ${before} ${COMMIT}`);
  const { host } = await setUp({ cwd });
  const edit = async (id, script) => {
    const agent = (await host.get(id)) ?? (await host.spawn("shell", { id, cwd, workspace: "worktree" }));
    expect(await answer(agent, script)).toMatchObject({ status: "succeeded" });
    await agent.stop();
  };
  const apply = async (id, from = cwd, env = process.env) => {
    const args = ["apply", id, "--format", "json", "--state-dir", join(cwd, ".turnwire")];
    const { status, stdout, stderr } = await turnwire(args, { cwd: from, env });
    return { status, stderr, ...JSON.parse(stdout || "{}") };
  };
  return { cwd, host, edit, apply };
}

test("two editors' changes to one file merge with uncommitted work, and leave the index alone", async () => {
  const { cwd, host, edit, apply } = await setUpEditors("echo old > gone;");
  await edit("first", String.raw`sed -i s/1/first/ a.txt; rm gone; mkdir 'new ü'; printf 'a\0b' > 'new ü/[x]'`);
  await edit("second", "sed -i s/3/second/ a.txt; chmod +x a.txt");
  sh(cwd, "sed -i s/5/mine/ a.txt; echo staged > b.txt; git add b.txt");
  expect(await apply("first")).toMatchObject({ status: 0, changed: ["a.txt", "gone", "new ü/[x]"] });
  expect(await apply("second", scratch())).toMatchObject({ status: 0, changed: ["a.txt"] });
  expect(await apply("first")).toMatchObject({ status: 0, changed: [] });
  expect(sh(cwd, "test -x a.txt; test ! -e gone; cat a.txt new*/*; git diff --cached --name-only")).toBe(
    "first\n2\nsecond\n4\nmine\na\0bb.txt\n",
  );
  expect((await host.prune({ olderThanMs: 0 })).sort()).toEqual(expect.arrayContaining(["first", "second"]));
});

test("a conflict changes nothing, and names each file, ignored ones too", async () => {
  const { cwd, host, edit, apply } = await setUpEditors("mkdir d; echo 1 > d/x; echo 1 > removed;");
  await edit(
    "editor",
    "sed -i s/1/theirs/ a.txt; echo 2 > removed; echo new > clean; : > .gitignore; echo theirs > ignored; rm -r d; echo 1 > d",
  );
  sh(cwd, "sed -i s/1/mine/ a.txt; rm removed; echo mine > ignored; echo mine > d/ignored");
  const files = "git status --short --ignored; cat a.txt ignored d/*";
  const before = sh(cwd, files);
  const { status, changed, conflicts } = await apply("editor");
  expect([status, changed, conflicts.sort()]).toEqual([1, [], ["a.txt", "d", "ignored", "removed"]]);
  expect(sh(cwd, files)).toBe(before);
  expect(await host.prune({ agentId: "editor" })).toEqual([]);
});

test("git's version is blamed for a failed merge only if it is too old", async () => {
  const { cwd, host, edit, apply } = await setUpEditors();
  await edit("editor", "sed -i s/1/theirs/ a.txt");
  await host.close();
  const [bin, real] = [scratch(), sh(cwd, "command -v git").trim()];
  const errorWith = async (version) => {
    const cases = `*merge-tree*) echo Broken >&2; exit 129;; *version) echo git version ${version};; *) exec ${real} "$@";;`;
    writeFileSync(join(bin, "git"), `#!/bin/sh\ncase "$*" in ${cases} esac`, { mode: 0o755 });
    return (await apply("editor", cwd, { ...process.env, PATH: `${bin}:${process.env.PATH}` })).stderr;
  };
  expect(await errorWith("2.34.1")).toContain("needs git 2.38 or later, and this is 2.34.");
  expect(await errorWith("2.38.0")).toBe("turnwire: The patch could not be merged. git merge-tree failed: Broken\n");
});

test("a revision applies after its first draft, and also after that draft was undone", async () => {
  const { cwd, edit, apply } = await setUpEditors();
  await edit("editor", "sed -i 's/1/draft/; s/5/kept/' a.txt; echo draft > notes");
  await apply("editor");
  await edit("editor", "sed -i s/draft/revised/ a.txt; rm notes");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.txt", "notes"] });
  sh(cwd, "git checkout -q a.txt");
  await apply("editor");
  expect(sh(cwd, "cat a.txt; ls")).toBe("revised\n2\n3\n4\nkept\na.txt\n");
});

test("an agent's revert of all its work is applied, also after `git apply`", async () => {
  const { cwd, host, edit, apply } = await setUpEditors();
  await edit("editor", "sed -i s/1/A/ a.txt; echo new > notes");
  await apply("editor");
  await edit("editor", "sed -i s/A/1/ a.txt; rm notes");
  sh(cwd, "sed -i s/5/mine/ a.txt");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.txt", "notes"] });
  expect(sh(cwd, "cat a.txt; ls")).toBe("1\n2\n3\n4\nmine\na.txt\n");
  await edit("other", "echo new > notes");
  sh(cwd, `git apply '${(await (await host.get("other")).info()).worktree.patch.path}'`);
  await edit("other", "rm notes");
  expect(await apply("other")).toMatchObject({ status: 0, changed: ["notes"] });
});

test("a later apply keeps the user's edits of applied lines, also in a renamed file", async () => {
  const { cwd, host, edit, apply } = await setUpEditors("seq 30 > b.txt;");
  await edit("editor", "sed -i 1s/1/A/ a.txt b.txt");
  await apply("editor");
  sh(cwd, "sed -i s/A/mine/ a.txt; mv b.txt c.txt; git switch -qc feature");
  await edit("editor", "sed -i s/^5/E/ a.txt; sed -i s/A/B/ b.txt");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.txt", "c.txt"] });
  expect(await apply("editor")).toMatchObject({ status: 0, changed: [] });
  expect(sh(cwd, "cat a.txt; head -n1 c.txt")).toBe("mine\n2\n3\n4\nE\nB\n");
  expect(await host.prune({ agentId: "editor" })).toEqual(["editor"]);
});

test("an undone file is left out until the user applies again, and an undone apply comes back whole", async () => {
  const { cwd, host, edit, apply } = await setUpEditors();
  await edit("editor", "sed -i s/1/A/ a.txt");
  await edit("editor", "echo junk > notes");
  await apply("editor");
  sh(cwd, "rm notes");
  await edit("editor", "sed -i s/A/B/ a.txt");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.txt"], undone: ["notes"] });
  expect(await host.prune({ agentId: "editor" })).toEqual([]);
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["notes"] });
  sh(cwd, COMMIT);
  await edit("editor", "sed -i s/B/C/ a.txt");
  await apply("editor");
  sh(cwd, "git checkout -q .");
  await edit("editor", "echo more >> notes");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.txt", "notes"] });
  expect(sh(cwd, "head -n1 a.txt")).toBe("C\n");
});

test("an apply to one working tree or branch hides no conflict in another", async () => {
  const { cwd, edit, apply } = await setUpEditors("git branch old;");
  const other = join(scratch(), "other");
  await edit("editor", "sed -i s/1/A/ a.txt");
  await apply("editor");
  sh(cwd, `git worktree add -q '${other}'; echo mine > '${other}/a.txt'`);
  expect(await apply("editor", other)).toMatchObject({ status: 1, conflicts: ["a.txt"] });
  sh(cwd, `${COMMIT}; git switch -q old; echo mine > a.txt`);
  expect(await apply("editor")).toMatchObject({ status: 1, conflicts: ["a.txt"] });
});

test("files and folders keep their permissions, and a private file is never readable by others", async () => {
  const { cwd, edit, apply } = await setUpEditors(
    "mkdir d; for f in key moved run stop shared fixed d/old; do echo $f > $f; done; chmod +x stop;",
  );
  await edit(
    "editor",
    "for f in key shared fixed z; do echo more >> $f; done; mv moved renamed; chmod +x run; chmod -x stop; " +
      "rm d/old; mkdir new; echo 1 > d/new; echo 2 > new/file",
  );
  sh(cwd, "chmod 600 key moved; chmod 640 run; chmod 750 stop; chmod 666 shared; chmod 444 fixed; chmod 700 d");
  // The filter runs while git writes the last file, when it has already written the private one.
  sh(
    cwd,
    "echo 'z filter=look' > .git/info/attributes; git config filter.look.smudge 'stat -c %a key > .git/seen; cat'",
  );
  expect(await apply("editor")).toMatchObject({ status: 0 });
  expect(sh(cwd, "echo $(cat .git/seen; stat -c %a key renamed run stop shared fixed d)")).toBe(
    "600 600 600 750 640 666 444 700\n",
  );
  expect(sh(cwd, "stat -c %a new new/file")).toBe(sh(scratch(), "mkdir new; touch new/file; stat -c %a new new/file"));
});

test("files keep their line endings where git converts them, and get the agent's where it doesn't", async () => {
  const { cwd, edit, apply } = await setUpEditors(String.raw`
    printf '1\r\n2\r\n' > stored; git add stored;
    printf '* text=auto\nlf eol=crlf\nraw -text\n' > .gitattributes;
    printf '1\r\n2\r\n3\r\n' > crlf; printf 'a\r\nb\r\n' > moved; seq 2 > lf; seq 2 > raw;
    printf '1\r\n\n\r\n4\n5\r\n6' > mixed;`);
  await edit(
    "editor",
    String.raw`sed -i s/1/A/ crlf lf; mv moved renamed; sed -i 's/1/A\n/; /5/d; s/6/6\n7/' mixed;
    sed -i 's/$/\r/' raw; seq 2 > stored`,
  );
  sh(cwd, "sed -i s/3/mine/ crlf");
  expect(await apply("editor")).toMatchObject({ status: 0 });
  expect(["crlf", "lf", "renamed", "mixed", "raw", "stored"].map((name) => sh(cwd, `cat ${name}`))).toEqual([
    "A\r\n2\r\nmine\r\n",
    "A\n2\n",
    "a\r\nb\r\n",
    "A\r\n\r\n\n\r\n4\n6\r\n7",
    "1\r\n2\r\n",
    "1\n2\n",
  ]);
});

test("it follows a rename, keeps CRLF, writes outside a sparse checkout, and uses the current worktree", async () => {
  const { cwd, edit, apply } = await setUpEditors("mkdir far; echo 1 > far/x; git config core.autocrlf true;");
  await edit("editor", "sed -i s/1/one/ a.txt far/x");
  const other = join(scratch(), "other");
  sh(cwd, `git worktree add -q '${other}'; cd '${other}'; git mv a.txt b.txt; ${COMMIT}; git sparse-checkout set near`);
  expect(await apply("editor", other)).toMatchObject({ status: 0, changed: ["b.txt", "far/x"] });
  expect(sh(other, "head -qn1 b.txt far/x") + sh(cwd, "cat far/x")).toBe("one\r\none\r\n1\n");
});

test.skipIf(WITHOUT_LFS)("Git LFS content is applied after `git lfs prune` (skipped without git-lfs)", async () => {
  const { cwd, edit, apply } = await setUpEditors("git lfs install --local; git lfs track '*.bin'; echo old > a.bin;");
  await edit("editor", "echo edited > a.bin; echo new > b.bin");
  sh(cwd, "git lfs prune");
  expect(await apply("editor")).toMatchObject({ status: 0, changed: ["a.bin", "b.bin"] });
  expect(sh(cwd, "cat *.bin")).toBe("edited\nnew\n");
});

test("an unknown agent, and one without a worktree, are refused with the reason", async () => {
  const { host, apply } = await setUpEditors();
  await host.spawn("shell", { id: "shared" });
  expect(await Promise.all([apply("nobody"), apply("shared")])).toEqual([
    { status: 2, stderr: expect.stringContaining('There is no agent "nobody"') },
    { status: 2, stderr: expect.stringContaining('"workspace": "worktree"') },
  ]);
});
