// Turns a working tree into a git tree, by way of a copy of its index. The real index is only ever read.
import { existsSync } from "node:fs";
import { copyFile, lstat, realpath, rm, stat, utimes } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import { listFiles, pathIn } from "./files.js";
import { type GitOptions, git, gitList, nameList } from "./git.js";
import { unhide } from "./hidden-work.js";
import { pathOf, type WorktreeLocation } from "./location.js";

/**
 * Turns off the git settings that keep a person from staging a file by mistake, because here every file must be staged.
 */
export const STAGE_EVERYTHING = ["core.safecrlf=false", "core.sparseCheckout=false", "core.ignoreStat=false"];
/** Without this flag, a repository's `submodule.NAME.ignore` setting hides a change. */
export const EVERY_SUBMODULE = "--ignore-submodules=none";
/** The mode of an entry that stands for another repository, and has none of its files. */
export const GITLINK = "160000";
export const FOLDER = "040000";
/** The mode on the side of a change that doesn't have the path. */
export const NO_FILE = "000000";

/** One path that differs between two trees. */
export interface Change {
  name: string;
  oldMode: string;
  mode: string;
  /** The id of its old content. */
  oldId: string;
  /** The id of its new content. */
  id: string;
}

/** The tree of the files that an agent is to start from. What git can't add, such as a new repository, is left out. */
export function startingTree(location: WorktreeLocation, top: string): Promise<string> {
  return withStagedFiles(`${pathOf(location)}.index`, top, async (options) => {
    const home = relative(top, await realpath(location.home));
    if (!home.startsWith("..") && !isAbsolute(home)) {
      // A state directory that has the user's files too has no .gitignore of ours.
      const own = ["store.db", "store.db-wal", "store.db-shm", "host.json", "host.lock"];
      await git(top, ["update-index", "--force-remove", "--", ...own.map((file) => join(home, file))], options);
    }
    return git(top, ["write-tree"], options);
  });
}

/** The tree of an agent's work, and the files that it lacks: ignored ones, inner repositories, and what git refused. */
export async function workedTree(
  location: WorktreeLocation,
  top: string,
  base: string,
): Promise<{ tree: string; others: string[] }> {
  const files = await listFiles(top);
  return withStagedFiles(`${pathOf(location)}.index`, top, async (options) => {
    const inner: string[] = [];
    for (const { name, oldMode, mode } of await changesOf(top, ["diff-index", "--cached", base], options)) {
      if (mode !== GITLINK || oldMode === GITLINK) continue;
      // A submodule has a .git file, and its history is elsewhere.
      if ((await lstat(pathIn(top, `${name}/.git`)).catch(() => undefined))?.isDirectory()) inner.push(name);
    }
    if (inner.length > 0) {
      await git(top, ["update-index", "--force-remove", "-z", "--stdin"], { ...options, input: nameList(inner) });
    }
    const staged = new Set(await gitList(top, ["ls-files", "-z"], options));
    const refused = new Set(await gitList(top, ["ls-files", "--modified", "-z"], options));
    const isStaged = (name: string): boolean =>
      staged.has(name) || (name.includes("/") && isStaged(name.slice(0, name.lastIndexOf("/"))));
    const others = files.filter((name) => refused.has(name) || !isStaged(name));
    return { tree: await git(top, ["write-tree"], options), others };
  });
}

/** Lists the paths that a git diff command reports. `command` includes the revisions. */
export async function changesOf(top: string, command: string[], options: GitOptions = {}): Promise<Change[]> {
  const fields = await gitList(top, [...command, "-z", EVERY_SUBMODULE], options);
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = "", mode = "", oldId = "", id = ""] = (fields[at] ?? "").slice(1).split(" ");
    changes.push({ name: fields[at + 1] ?? "", oldMode, mode, oldId, id });
  }
  return changes;
}

/** Stages the whole working tree in `copy`, a copy of its index, and calls `use` with the options that select that. */
export async function withStagedFiles<Result>(
  copy: string,
  top: string,
  use: (options: GitOptions) => Promise<Result>,
): Promise<Result> {
  const real = resolve(top, await git(top, ["rev-parse", "--git-path", "index"]));
  const options = { env: { GIT_INDEX_FILE: copy }, config: STAGE_EVERYTHING };
  try {
    await Promise.all([copy, `${copy}.lock`].map((left) => rm(left, { force: true })));
    if (existsSync(real)) {
      // Git distrusts an entry that is as new as the index, so a copy that looked newer could hide an edit.
      const { atime, mtime } = await stat(real);
      await copyFile(real, copy);
      await utimes(copy, atime, new Date(mtime.getTime() - 1));
    }
    await unhide(top, options);
    // The exit status 1 means that git has skipped some paths, and added the rest.
    await git(top, ["add", "--all", "--ignore-errors"], { ...options, allowedStatus: 1 });
    return await use(options);
  } finally {
    await rm(copy, { force: true });
  }
}
