// Merges an agent's patch into a working tree. The merge is computed in a copy of the index, so no file changes unless
// all of them can, and the user's own index and branches never do.
import { existsSync } from "node:fs";
import { lstat, mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Patch } from "../base/delegation-values.js";
import { readAppliedPatches, recordAppliedPatches } from "./applied-patches.js";
import { pathIn, toText } from "./files.js";
import { type GitOptions, git, nameList } from "./git.js";
import { findHeldTree, findMergeBase } from "./merge-base.js";
import { contains, indexOf, type Merge, mergeTrees, patchedTree, treeOfPatch } from "./merge-trees.js";
import { changesOf, FOLDER, GITLINK, withStagedFiles } from "./snapshot.js";
import { writeFiles } from "./write-files.js";

/** The files that a merge changed, or else those that it could not merge. */
export interface MergeResult {
  changed: string[];
  conflicts: string[];
  /** The files that were left out, because the user has undone the agent's changes to them. */
  undone?: string[];
}

/** An agent's work: the folder of its patches, the commit that they start from, and the latest patch. */
interface Work {
  folder: string;
  base: string;
  /** There is no latest patch if the agent has reverted all of its changes. */
  path: string | undefined;
}

/**
 * Applies what is new in the agent's work to the working tree at `top`, with a three-way merge. If there is a conflict,
 * nothing changes.
 */
export function mergePatch(top: string, work: Work): Promise<MergeResult> {
  return withMerge(top, work, undefined, async (merge) => {
    const { tree: base, undone } = await findMergeBase(merge);
    const { tree, conflicts } = await mergeTrees(merge, base, merge.theirs);
    const changes = await changesOf(top, ["diff-tree", "-r", merge.ours, tree]);
    // A submodule's commit is recorded only in the index, so a change to it would be lost.
    conflicts.push(...changes.filter(({ mode, oldMode }) => [mode, oldMode].includes(GITLINK)).map(({ name }) => name));
    if (conflicts.length > 0) return { changed: [], conflicts: conflicts.map(toText) };
    await recordAppliedPatches(top, work.folder, [work.path, ...merge.appliedPatches], async () => {
      if (changes.length === 0) return;
      if (work.path !== undefined) await restoreLfsContent(merge, work.path);
      await writeFiles(top, merge.ours, tree, merge.staged);
    });
    const changed = changes.map(({ name }) => toText(name));
    return { changed, conflicts: [], undone: undone.length === 0 ? undefined : undone.map(toText) };
  });
}

/** The tree of the files in the working tree at `top`, without the ignored ones. */
export function treeOfFiles(top: string): Promise<string> {
  return withScratch((scratch) =>
    withStagedFiles(join(scratch, "index"), top, (staged) => git(top, ["write-tree"], staged)),
  );
}

/**
 * Whether the working tree at `top` has all the changes of the patch, or got them from an apply and has edited them
 * since. `files` is its `treeOfFiles`.
 */
export function containsPatch(top: string, files: string, patch: Patch): Promise<boolean> {
  return withMerge(
    top,
    { ...patch, folder: dirname(patch.path) },
    files,
    async (merge) => (await contains(merge, merge.base, merge.theirs)) || (await findHeldTree(merge)) === merge.theirs,
  );
}

/** With `files`, the working tree is not staged again, and the merge can't be written to it. */
function withMerge<Result>(
  top: string,
  work: Work,
  files: string | undefined,
  use: (merge: Merge) => Promise<Result>,
): Promise<Result> {
  return withScratch(async (scratch) => {
    const { folder, path } = work;
    const start = { top, scratch, base: await git(top, ["rev-parse", "--verify", `${work.base}^{tree}`]) };
    const theirs = await treeOfPatch(start, path);
    const appliedPatches = await readAppliedPatches(top, folder);
    const applied: string[] = [];
    for (const patch of [...appliedPatches, undefined]) {
      applied.push(patch === path ? theirs : await treeOfPatch(start, patch));
    }
    const useIndex = async (staged: GitOptions): Promise<Result> => {
      for (const tree of new Set([theirs, applied[0] ?? theirs]))
        await stageFilesInTheWay(top, start.base, tree, staged);
      const ours = await git(top, ["write-tree"], staged);
      return use({ ...start, folder, staged, ours, theirs, appliedPatches, applied, commits: new Map() });
    };
    const index = join(scratch, "index");
    return files === undefined ? withStagedFiles(index, top, useIndex) : useIndex(await indexOf(top, files, index));
  });
}

async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "turnwire-merge-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Git overwrites an ignored file without asking. One that is staged takes part in the merge, and can conflict. */
async function stageFilesInTheWay(top: string, base: string, theirs: string, staged: GitOptions): Promise<void> {
  const inTheWay = new Set<string>();
  for (const { name, mode } of await changesOf(top, ["diff-tree", "-r", "-t", "--diff-filter=d", base, theirs])) {
    const found = await lstat(pathIn(top, name)).catch(() => undefined);
    const isSameFolder = found?.isDirectory() && (mode === FOLDER || mode === GITLINK);
    const isBelowAnother = [...parentsOf(name)].some((parent) => inTheWay.has(parent));
    if (found !== undefined && !isSameFolder && !isBelowAnother) inTheWay.add(name);
  }
  if (inTheWay.size === 0) return;
  const args = ["--literal-pathspecs", "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await git(top, args, { ...staged, input: nameList([...inTheWay]) });
}

function* parentsOf(name: string): Generator<string> {
  for (let end = name.indexOf("/"); end !== -1; end = name.indexOf("/", end + 1)) yield name.slice(0, end);
}

/** Gives Git LFS the content behind the patch's pointers again, because `git lfs prune` may have removed it. */
async function restoreLfsContent(merge: Merge, path: string): Promise<void> {
  const { top, scratch, theirs } = merge;
  if (!existsSync(`${path}.pointers`)) return;
  const whole = await patchedTree(merge, path);
  const file = join(scratch, "content");
  for (const change of await changesOf(top, ["diff-tree", "-r", theirs, whole])) {
    const output = await open(file, "w");
    await git(top, ["cat-file", "blob", change.id], { output: output.fd }).finally(() => output.close());
    const input = await open(file);
    await git(top, ["lfs", "clean"], { input: input.fd }).finally(() => input.close());
  }
}
