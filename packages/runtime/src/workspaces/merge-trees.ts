// The git trees of a merge, and the operations on them. None of these changes a file of the user's.
import { join } from "node:path";
import { commitTree, type GitOptions, git, gitList, nameList } from "./git.js";
import { storedForm } from "./location.js";
import { type Change, changesOf, STAGE_EVERYTHING } from "./snapshot.js";

export interface Merge {
  top: string;
  scratch: string;
  /** The folder of the agent's patches. */
  folder: string;
  /** The options under which git uses the copy of the index, in which the working tree is staged. */
  staged: GitOptions;
  /** The tree that the agent started from. */
  base: string;
  /** The tree of the user's files. */
  ours: string;
  /** The tree of the agent's files. */
  theirs: string;
  /** The patches that were applied to this working tree, the latest first. */
  appliedPatches: (string | undefined)[];
  /** The trees of those patches, and then the base. */
  applied: string[];
  /** The commits that were made for git's merges, by their trees and parents. */
  commits: Map<string, string>;
}

type Start = Pick<Merge, "top" | "scratch" | "base">;

/** Makes `file` an index that holds the tree, and returns the options that select it. */
export async function indexOf(top: string, tree: string, file: string): Promise<GitOptions> {
  const options = { env: { GIT_INDEX_FILE: file }, config: ["core.splitIndex=false", ...STAGE_EVERYTHING] };
  await git(top, ["read-tree", tree], options);
  return options;
}

/** The tree of the agent's files when it wrote the patch. Without a patch, that is the base. */
export async function treeOfPatch(start: Start, patch: string | undefined): Promise<string> {
  return patch === undefined ? start.base : patchedTree(start, storedForm(patch));
}

export async function patchedTree({ top, scratch, base }: Start, file: string): Promise<string> {
  const options = await indexOf(top, base, join(scratch, "patched-index"));
  await git(top, ["apply", "--cached", "--whitespace=nowarn", file], options);
  return git(top, ["write-tree"], options);
}

export async function withChanges({ top, scratch }: Merge, tree: string, changes: Change[]): Promise<string> {
  if (changes.length === 0) return tree;
  const options = await indexOf(top, tree, join(scratch, "patched-index"));
  const input = nameList(changes.map(({ mode, id, name }) => `${mode} ${id}\t${name}`));
  await git(top, ["update-index", "-z", "--index-info"], { ...options, input });
  return git(top, ["write-tree"], options);
}

/** The names of the files that differ between two trees. */
export async function namesBetween(top: string, from: string, to: string): Promise<Set<string>> {
  return new Set((await changesOf(top, ["diff-tree", "-r", from, to])).map(({ name }) => name));
}

/** Whether the user's files have all the changes from `base` to `theirs`. */
export async function contains(merge: Merge, base: string, theirs: string): Promise<boolean> {
  // If each patched file is just as the agent left it, there is nothing to merge, and any version of git can tell.
  const differing = await namesBetween(merge.top, merge.ours, theirs);
  if (![...(await namesBetween(merge.top, base, theirs))].some((name) => differing.has(name))) return true;
  const { tree, conflicts } = await mergeTrees(merge, base, theirs);
  return conflicts.length === 0 && tree === merge.ours;
}

async function commitOnce({ top, commits }: Merge, tree: string, ...parents: string[]): Promise<string> {
  const key = [tree, ...parents].join();
  const commit = commits.get(key) ?? (await commitTree(top, tree, parents, "A side of a merge"));
  commits.set(key, commit);
  return commit;
}

/** Merges the changes from `base` to `theirs` with the user's files. */
export async function mergeTrees(
  merge: Merge,
  base: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const { top, ours } = merge;
  const parent = await commitOnce(merge, base);
  const user = await commitOnce(merge, ours, parent);
  const agent = await commitOnce(merge, theirs, parent);
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", user, agent];
  // The exit status 1 means that there are conflicts.
  const options = { allowedStatus: 1, config: ["merge.directoryRenames=false"] };
  const [tree = "", ...names] = await gitList(top, args, options).catch(async (error: unknown) => {
    await requireMergeTree(top);
    throw error;
  });
  // Where a file meets a folder, git moves the file aside, under a name that ends in its commit's id.
  const conflicts = names.map((name) => name.replace(`~${user}`, "").replace(`~${agent}`, ""));
  return { tree, conflicts: [...new Set(conflicts)] };
}

async function requireMergeTree(top: string): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec(await git(top, ["version"])) ?? [];
  if (Number(major) < 2 || (Number(major) === 2 && Number(minor) < 38)) {
    throw new Error(
      `That needs git 2.38 or later, and this is ${version}. Upgrade git, or give the patch to git apply.`,
    );
  }
}
