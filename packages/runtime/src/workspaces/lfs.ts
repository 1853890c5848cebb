// A git tree has only a pointer to a Git LFS file, and `git lfs prune` removes content that no branch needs.
import { lstat, mkdir, open } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { pathIn, removeTree } from "./files.js";
import { type GitOptions, git, gitList, nameList } from "./git.js";
import type { Change } from "./snapshot.js";

/** `git apply` reads a patch into memory, and refuses one of 1 GiB. Past this size, the patch keeps its pointers. */
const MAX_CONTENT_BYTES = 256 * 1024 * 1024;

/** The changed files that go through a filter, so that a git tree may lack some of their content. */
export async function filteredFiles(top: string, changes: Change[]): Promise<(Change & { filter: string })[]> {
  const files = changes.filter(({ mode }) => mode.startsWith("100"));
  if (files.length === 0) return [];
  const input = nameList(files.map(({ name }) => name));
  // Each answer has three fields: the name, the attribute and its value.
  const answers = await gitList(top, ["check-attr", "-z", "--stdin", "filter"], { input });
  return files
    .map((file, index) => ({ ...file, filter: answers[3 * index + 2] ?? "" }))
    .filter(({ filter }) => filter !== "unspecified" && filter !== "unset");
}

/**
 * Calls `use` with a tree that has the content of `files` in place of their pointers, and with the options under which
 * git can read that tree. Its objects are in the folder `scratch`, so that the user's repository doesn't grow.
 */
export async function withLfsContent(
  { top, tree, files, scratch }: { top: string; tree: string; files: Change[]; scratch: string },
  use: (tree: string, options: GitOptions) => Promise<void>,
): Promise<void> {
  let bytes = 0;
  for (const { name } of files) bytes += (await lstat(pathIn(top, name))).size;
  if (bytes > MAX_CONTENT_BYTES) return use(tree, {});
  const objects = resolve(top, await git(top, ["rev-parse", "--git-path", "objects"]));
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: scratch,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.includes(delimiter) ? JSON.stringify(objects) : objects,
  };
  const options = { env, config: ["core.splitIndex=false"] };
  await removeTree(scratch);
  await mkdir(scratch, { mode: 0o700 });
  try {
    const entries: string[] = [];
    for (const { name, mode } of files) {
      const file = await open(pathIn(top, name));
      const hashed = git(top, ["hash-object", "-w", "--no-filters", "--stdin"], { ...options, input: file.fd });
      entries.push(`${mode} ${await hashed.finally(() => file.close())}\t${name}`);
    }
    await git(top, ["read-tree", tree], options);
    await git(top, ["update-index", "-z", "--index-info"], { ...options, input: nameList(entries) });
    await use(await git(top, ["write-tree"], options), options);
  } finally {
    await removeTree(scratch);
  }
}
