// Finds the changes that `git add --all` silently skips.
import { lstat, readdir } from "node:fs/promises";
import { pathIn, toText } from "./files.js";
import { type GitOptions, git, gitList, nameList } from "./git.js";

/** Makes an index look at its assume-unchanged files again, and at the skip-worktree ones that are on the disk. */
export async function unhide(top: string, options: GitOptions): Promise<void> {
  const assumed: string[] = [];
  const skipped: string[] = [];
  const exists = finder(top);
  for (const entry of await gitList(top, ["ls-files", "-v", "-z"], options)) {
    const name = entry.slice(2);
    if (/^[a-z]/.test(entry)) assumed.push(name);
    if (/^s/i.test(entry) && (await exists(name))) skipped.push(name);
  }
  for (const [flag, names] of Object.entries({ "--no-assume-unchanged": assumed, "--no-skip-worktree": skipped })) {
    if (names.length === 0) continue;
    await git(top, ["update-index", flag, "-z", "--stdin"], { ...options, input: nameList(names) });
  }
}

/** Finds a submodule's folder that is not checked out, but has files in it. */
export async function findFilesInEmptySubmodule(top: string, tree: string): Promise<string | undefined> {
  for (const entry of await gitList(top, ["ls-tree", "-r", "-d", "-z", tree])) {
    if (!entry.startsWith("160000 ")) continue;
    const name = entry.slice(entry.indexOf("\t") + 1);
    const files = await readdir(pathIn(top, name)).catch((): string[] => []);
    if (files.length > 0 && !files.includes(".git")) return toText(name);
  }
  return undefined;
}

/**
 * Returns a function that says whether a file exists. It checks each folder once, because a sparse checkout lacks whole
 * folders.
 */
function finder(top: string): (name: string) => Promise<boolean> {
  const found = new Map([["", true]]);
  const isThere = async (name: string): Promise<boolean> => {
    const folder = name.slice(0, Math.max(name.lastIndexOf("/"), 0));
    if (!found.has(folder)) found.set(folder, await isThere(folder));
    return found.get(folder) === true && lstat(pathIn(top, name)).then(Boolean, () => false);
  };
  return isThere;
}
