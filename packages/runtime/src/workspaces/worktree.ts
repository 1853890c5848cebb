// The git side of a worktree. The user's own index, branches and files are only ever read.
import { existsSync } from "node:fs";
import { copyFile, mkdir, open, realpath, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { Worktree } from "../agent/tree-state.js";
import { messageOf, quote } from "../api/errors.js";
import { git } from "./git.js";
import { filledPlaceholder, unhide } from "./hidden-work.js";

/** The files of one agent's worktree. */
export interface Place {
  /** The folder that has every worktree and patch of the host. */
  home: string;
  name: string;
}

const AUTHOR = {
  GIT_AUTHOR_NAME: "turnwire",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "turnwire",
  GIT_COMMITTER_EMAIL: "",
};
/** The mode of an entry that stands for another repository, and has none of its files. */
const NESTED = /^:\d+ 160000 /;
/** Without it, a repository's `submodule.NAME.ignore` hides a change. */
const EVERY_SUBMODULE = "--ignore-submodules=none";
/** These keep a person from staging a file by mistake, and here every file is meant. */
const UNGUARDED = ["core.safecrlf=false", "core.sparseCheckout=false", "core.ignoreStat=false"];

const pathOf = ({ home, name }: Place): string => join(home, "worktrees", name);
const patchesOf = ({ home, name }: Place): string => join(home, "patches", name);
/** It keeps the base from being collected while a patch needs it. */
const refOf = ({ name }: Place): string => `refs/turnwire/${name}`;

/** Chooses the commit that a worktree starts from: `revision`, or else the working tree at `source` as it is now. */
export async function takeBase(place: Place, source: string, revision: string | undefined): Promise<Worktree> {
  const repository = await git(source, ["rev-parse", "--show-toplevel"]);
  const prefix = await git(source, ["rev-parse", "--show-prefix"]);
  await makeFolders(place);
  const base = revision === undefined ? await snapshot(place, repository) : await commitOf(repository, revision);
  if (base === undefined) throw new Error(`${repository} has no commit ${quote(revision ?? "")}`);
  await git(repository, ["update-ref", refOf(place), base]);
  // The source may be a worktree that goes before this one does.
  const common = resolve(repository, await git(repository, ["rev-parse", "--git-common-dir"]));
  return { repository: common, base, prefix };
}

/** Makes the worktree, with the work of an earlier one. No worker has been in what this finds at the path. */
export async function checkOut(place: Place, worktree: Worktree): Promise<Worktree> {
  const { repository, base, prefix, patch } = worktree;
  const path = pathOf(place);
  await makeFolders(place);
  await rm(path, { recursive: true, force: true });
  await git(repository, ["worktree", "add", "--force", "--force", "--detach", path, base]);
  if (patch !== undefined)
    await git(path, ["apply", "--index", "--whitespace=nowarn", patch.path], { config: UNGUARDED });
  await mkdir(join(path, prefix), { recursive: true });
  return { repository, base, prefix, patch, path };
}

/** Saves all that differs from the base as a patch. It doesn't throw: a failure is part of what it gives. */
export async function capture(place: Place, worktree: Worktree): Promise<Worktree> {
  const { repository, base, prefix, path = "" } = worktree;
  const unsaved = (why: string, patch = worktree.patch): Worktree => {
    const error = `The patch lacks some of the agent's work, so its worktree is kept at ${path}. ${why}.`;
    return { ...worktree, patch, error, unsaved: true };
  };
  try {
    // Without its .git file, git would find the repository around the worktree, and describe that.
    const top = await git(path, ["rev-parse", "--show-toplevel"]);
    if (resolve(top) !== (await realpath(path))) return unsaved("It is no longer a git worktree");
    const tree = await treeOf(place, path);
    const changes = (await git(path, ["diff-tree", "-r", EVERY_SUBMODULE, base, tree])).split("\n").filter(Boolean);
    const patch = changes.length === 0 ? undefined : { path: await writePatch(place, path, base, tree), base };
    const nested = changes.find((change) => NESTED.test(change))?.split("\t")[1];
    if (nested !== undefined) return unsaved(`${nested} is a repository of its own`, patch);
    const filled = await filledPlaceholder(path, tree);
    if (filled !== undefined) return unsaved(`${filled} stands for another repository, and has files`, patch);
    const submodules = await git(path, ["status", "--porcelain=2", EVERY_SUBMODULE]);
    if (/^[12] \S\S S(C..|.M.|..U)/m.test(submodules)) return unsaved("A submodule has changes", patch);
    return { repository, base, prefix, path, patch };
  } catch (error) {
    return unsaved(messageOf(error));
  }
}

/** Removes the worktree once `store` has its last patch. Undefined if it leaves no work behind. It doesn't throw. */
export async function discard(
  place: Place,
  worktree: Worktree,
  store: (worktree: Worktree) => Promise<void>,
): Promise<Worktree | undefined> {
  const { repository, base, prefix, path = "" } = worktree;
  const { patch, ...saved } = existsSync(path) ? await capture(place, worktree) : { ...worktree, unsaved: false };
  if (saved.unsaved) return { ...saved, patch, kept: true };
  try {
    await store({ ...saved, patch });
    // A removal that was cut short must not be taken for the agent's own deletions.
    const going = `${path}.going`;
    if (existsSync(path)) await rename(path, going);
    await rm(going, { recursive: true, force: true });
  } catch (error) {
    const why = `The patch is safe, but the worktree at ${path} could not be removed: ${messageOf(error)}.`;
    return { ...saved, patch, kept: true, error: why };
  }
  // Git forgets a worktree that is gone by itself, sooner or later.
  await git(repository, ["worktree", "remove", "--force", "--force", path]).catch(() => {});
  // An earlier turn's outcome may name a patch, though the work in it has since been undone.
  if (existsSync(patchesOf(place))) return { repository, base, prefix, patch };
  await forget(place, worktree);
  return undefined;
}

/** Removes the patches, and lets their base be collected. */
export async function forget(place: Place, { repository }: Worktree): Promise<void> {
  await rm(patchesOf(place), { recursive: true, force: true }).catch(() => {});
  await git(repository, ["update-ref", "-d", refOf(place)]).catch(() => {});
}

async function makeFolders(place: Place): Promise<void> {
  for (const folder of [dirname(pathOf(place)), dirname(patchesOf(place))]) {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // These may be inside the very repository whose files are taken.
    if (!existsSync(join(folder, ".gitignore"))) await writeFile(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
  }
}

async function commitOf(repository: string, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  return git(repository, args).catch(() => undefined);
}

/** HEAD, or a commit on top of it that no branch has. */
async function snapshot(place: Place, repository: string): Promise<string> {
  const head = await commitOf(repository, "HEAD");
  const tree = await treeOf(place, repository);
  if (head !== undefined && tree === (await git(repository, ["rev-parse", `${head}^{tree}`]))) return head;
  const parents = head === undefined ? [] : ["-p", head];
  const message = "The working tree that an agent started from";
  return git(repository, ["commit-tree", "--no-gpg-sign", ...parents, "-m", message, tree], { env: AUTHOR });
}

/** Every file that is not ignored, by way of a copy of the index. */
async function treeOf(place: Place, top: string): Promise<string> {
  const real = resolve(top, await git(top, ["rev-parse", "--git-path", "index"]));
  const copy = `${pathOf(place)}.index`;
  const options = { env: { GIT_INDEX_FILE: copy }, config: UNGUARDED };
  try {
    await Promise.all([copy, `${copy}.lock`].map((left) => rm(left, { force: true })));
    if (existsSync(real)) {
      // Git distrusts an entry that is as new as the index, so a copy that looked newer could hide an edit.
      const { atime, mtime } = await stat(real);
      await copyFile(real, copy);
      await utimes(copy, atime, new Date(mtime.getTime() - 1));
    }
    await unhide(top, options);
    await git(top, ["add", "--all"], options);
    const home = relative(top, await realpath(place.home));
    if (!home.startsWith("..") && !isAbsolute(home)) {
      // A state directory that has the user's files too has no .gitignore of ours.
      const own = ["store.db", "store.db-wal", "store.db-shm", "host.json", "host.lock"].map((file) =>
        join(home, file),
      );
      await git(top, ["update-index", "--force-remove", "--", ...own], options);
    }
    return await git(top, ["write-tree"], options);
  } finally {
    await rm(copy, { force: true });
  }
}

/** A patch never changes, since an earlier turn's outcome may name it. */
async function writePatch(place: Place, top: string, base: string, tree: string): Promise<string> {
  const folder = patchesOf(place);
  const file = join(folder, `${tree.slice(0, 12)}.patch`);
  if (existsSync(file)) return file;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = await open(`${file}.new`, "w", 0o600);
  try {
    const args = ["diff-tree", "-r", "--patch", "--binary", "--full-index", EVERY_SUBMODULE, base, tree];
    await git(top, args, { output: draft.fd });
    await draft.sync();
  } finally {
    await draft.close();
  }
  await rename(`${file}.new`, file);
  for (const changed of process.platform === "win32" ? [] : [folder, dirname(folder)]) {
    const handle = await open(changed, "r");
    await handle.sync().finally(() => handle.close());
  }
  return file;
}
