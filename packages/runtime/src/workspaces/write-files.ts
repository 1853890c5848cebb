// Writes a merged tree into a working tree. Git replaces each file that it changes, so what git doesn't store of a file
// is read first and put back afterwards: its permissions, its owner and its line endings.
import type { Stats } from "node:fs";
import { chmod, chown, lstat } from "node:fs/promises";
import { pathIn } from "./files.js";
import { type GitOptions, git, gitList, nameList } from "./git.js";
import { readLineEndings, restoreLineEndings } from "./line-endings.js";
import { type Change, changesOf, FOLDER, NO_FILE } from "./snapshot.js";

const GROUP_AND_OTHERS = 0o077;

/** A file or folder that git is to write. For a renamed file, what is old is that of its old name. */
interface Target extends Change {
  before: Stats | undefined;
  lineEndings: string[];
}

/** Changes the files at `top` from the tree `from`, which the index of `staged` holds, to the tree `to`. */
export async function writeFiles(top: string, from: string, to: string, staged: GitOptions): Promise<void> {
  const changes = await changesOf(top, ["diff-tree", "-r", "-t", from, to]);
  // A file outside a sparse checkout must be written too, or its change would be lost.
  const existing = changes.filter(({ oldMode }) => oldMode !== NO_FILE && oldMode !== FOLDER);
  if (existing.length > 0) {
    const input = nameList(existing.map(({ name }) => name));
    await git(top, ["update-index", "--no-skip-worktree", "-z", "--stdin"], { ...staged, input });
  }
  const targets = await readTargets(top, changes, await renamesOf(top, from, to));
  // Git inherits a strict umask if any target is private, so that nobody else can read that even for a moment.
  const hasPrivate = targets.some(({ before }) => before !== undefined && (before.mode & 0o044) !== 0o044);
  const umask = process.umask(GROUP_AND_OTHERS);
  const withheld = hasPrivate ? GROUP_AND_OTHERS & ~umask : 0;
  process.umask(umask | withheld);
  const writing = git(top, ["read-tree", "-m", "-u", "--no-recurse-submodules", from, to], staged);
  process.umask(umask);
  await writing;
  for (const target of targets) await restore(top, target, withheld);
}

/** The old name of each renamed file, by its new name. */
async function renamesOf(top: string, from: string, to: string): Promise<Map<string, string>> {
  const fields = await gitList(top, ["diff-tree", "-r", "-M", "--diff-filter=R", "--name-status", "-z", from, to]);
  const renames = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) renames.set(fields[at + 2] ?? "", fields[at + 1] ?? "");
  return renames;
}

async function readTargets(top: string, changes: Change[], renames: Map<string, string>): Promise<Target[]> {
  const removed = new Map(
    changes.filter(({ mode, oldMode }) => mode === NO_FILE && oldMode !== FOLDER).map((each) => [each.name, each]),
  );
  const targets: Target[] = [];
  for (const change of changes.filter(({ mode }) => mode === FOLDER || mode.startsWith("100"))) {
    const { name, oldMode, oldId } = removed.get(renames.get(change.name) ?? "") ?? change;
    const found = await lstat(pathIn(top, name)).catch(() => undefined);
    const isSameKind = change.mode === FOLDER ? found?.isDirectory() : found?.isFile() && oldMode !== NO_FILE;
    const before = isSameKind ? found : undefined;
    const lineEndings = before?.isFile() ? await readLineEndings(pathIn(top, name), before.size) : [];
    targets.push({ ...change, oldMode, oldId, before, lineEndings });
  }
  return targets;
}

/** A new file or folder gets the permissions that were `withheld` by the strict umask. */
async function restore(top: string, target: Target, withheld: number): Promise<void> {
  const { name, before, lineEndings } = target;
  const path = pathIn(top, name);
  const written = await lstat(path);
  await restoreLineEndings(top, target, written.size, lineEndings);
  if (before !== undefined && (before.uid !== written.uid || before.gid !== written.gid)) {
    // Only root can give a file to another user, but its owner can still choose among their own groups.
    await chown(path, before.uid, before.gid)
      .catch(() => chown(path, -1, before.gid))
      .catch(() => {});
  }
  const usual = written.mode | (withheld & (target.mode === "100644" ? 0o666 : 0o777));
  const mode = before === undefined ? usual : withExecutableBit(before.mode, target);
  if (mode !== written.mode) await chmod(path, mode & 0o7777);
}

/** A file that becomes executable does so for those who can read it. */
function withExecutableBit(permissions: number, { oldMode, mode }: Change): number {
  if (mode === oldMode || mode === FOLDER) return permissions;
  return mode === "100755" ? permissions | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}
