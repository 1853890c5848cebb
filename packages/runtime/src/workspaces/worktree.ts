// The git side of a worktree. The user's own index, branches and files are only ever read.
import { existsSync } from "node:fs";
import { mkdir, realpath, rename, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { messageOf, quote } from "../base/errors.js";
import type { Worktree } from "../core/agent/tree-state.js";
import { linkFiles, listFiles, mirrorFiles, pathIn, removeTree, toText } from "./files.js";
import { commitTree, git, gitList, nameList } from "./git.js";
import { findFilesInEmptySubmodule } from "./hidden-work.js";
import { filteredFiles } from "./lfs.js";
import { keptFilesOf, patchesOf, pathOf, refOf, relocate, storedForm, type WorktreeLocation } from "./location.js";
import { writePatch } from "./patch.js";
import { changesOf, EVERY_SUBMODULE, GITLINK, STAGE_EVERYTHING, startingTree, workedTree } from "./snapshot.js";

/** A Git LFS file whose content can't be had stays a pointer. */
const CHECKOUT = { config: ["lfs.skipDownloadErrors=true"] };
const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = process.platform === "linux" ? 4095 : 1023;

/** Chooses the commit that a worktree starts from: `revision`, or else the working tree at `source` as it is now. */
export async function takeBase(
  location: WorktreeLocation,
  source: string,
  revision: string | undefined,
): Promise<Worktree> {
  const repository = await git(source, ["rev-parse", "--show-toplevel"]);
  const prefix = await git(source, ["rev-parse", "--show-prefix"]);
  await makeFolders(location);
  const base = revision === undefined ? await snapshot(location, repository) : await commitOf(repository, revision);
  if (base === undefined) throw new Error(`${repository} has no commit ${quote(revision ?? "")}`);
  await git(repository, ["update-ref", refOf(location), base]);
  // The source may be a worktree that goes before this one does.
  const common = resolve(repository, await git(repository, ["rev-parse", "--git-common-dir"]));
  return { repository: common, base, prefix };
}

/** The stored worktree as it is now. Git is told if it has moved with the state directory. */
export async function followMove(location: WorktreeLocation, stored: Worktree): Promise<Worktree> {
  const worktree = relocate(location, stored);
  if (stored.path !== undefined && !existsSync(stored.path) && existsSync(pathOf(location))) {
    // If this fails, so does the next capture, which says why and keeps the worktree.
    await git(worktree.repository, ["worktree", "repair", pathOf(location)]).catch(() => {});
  }
  return worktree;
}

/**
 * Creates the worktree, and restores the work saved from an earlier one. Anything already at the path is removed, since
 * no worker has used it.
 */
export async function checkOut(location: WorktreeLocation, worktree: Worktree): Promise<Worktree> {
  const { repository, base, prefix, patch, keptFiles } = worktree;
  const path = pathOf(location);
  await makeFolders(location);
  await addWorktree(repository, path, base);
  const hasKeptFiles = keptFiles !== undefined && existsSync(keptFiles);
  if (patch !== undefined) {
    const file = storedForm(patch.path);
    // The content of the Git LFS files is among the kept files.
    const env = { GIT_LFS_SKIP_SMUDGE: String(hasKeptFiles) };
    await git(path, ["apply", "--index", "--whitespace=nowarn", file], { config: STAGE_EVERYTHING, env });
  }
  if (hasKeptFiles) {
    await linkFiles(keptFiles, path, await listFiles(keptFiles));
    await git(path, ["add", "--update", "--ignore-errors"], { config: STAGE_EVERYTHING, allowedStatus: 1 });
  }
  await mkdir(join(path, prefix), { recursive: true });
  return { repository, base, prefix, patch, keptFiles, path };
}

/**
 * Saves all that differs from the base as a patch, and keeps the files that a patch can't hold beside it. It doesn't
 * throw: a failure is part of what it gives.
 */
export async function capture(location: WorktreeLocation, worktree: Worktree): Promise<Worktree> {
  const { repository, base, prefix, path = "" } = worktree;
  let { patch, keptFiles } = worktree;
  const unsaved = (why: string): Worktree => {
    const error = `The patch lacks some of the agent's work, so its worktree is kept at ${path}. ${why}.`;
    return { ...worktree, patch, keptFiles, error, unsaved: true };
  };
  try {
    // Without its .git file, git would find the repository around the worktree, and describe that.
    const top = await git(path, ["rev-parse", "--show-toplevel"]);
    if (resolve(top) !== (await realpath(path))) return unsaved("It is no longer a git worktree");
    const { tree, others } = await workedTree(location, path, base);
    const changes = await changesOf(path, ["diff-tree", "-r", base, tree]);
    const filtered = await filteredFiles(path, changes);
    const lfs = filtered.filter(({ filter }) => filter === "lfs");
    patch = changes.length === 0 ? undefined : { path: await writePatch(location, base, tree, lfs), base };
    const files = [...new Set([...others, ...filtered.map(({ name }) => name)])];
    await mirrorFiles(path, keptFilesOf(location), files);
    keptFiles = files.length === 0 ? undefined : keptFilesOf(location);
    const nested = changes.find(({ mode }) => mode === GITLINK)?.name;
    if (nested !== undefined) return unsaved(`${toText(nested)} is a repository of its own`);
    const filled = await findFilesInEmptySubmodule(path, tree);
    if (filled !== undefined) return unsaved(`${filled} stands for another repository, and has files`);
    const submodules = await git(path, ["status", "--porcelain=2", "--untracked-files=normal", EVERY_SUBMODULE]);
    if (/^[12] \S\S S(C..|.M.|..U)/m.test(submodules)) return unsaved("A submodule has changes");
    return { repository, base, prefix, path, patch, keptFiles };
  } catch (error) {
    return unsaved(messageOf(error));
  }
}

/**
 * Removes the worktree after `store` has saved its last patch. Returns undefined if no work is left to keep. It doesn't
 * throw.
 */
export async function discard(
  location: WorktreeLocation,
  worktree: Worktree,
  store: (worktree: Worktree) => Promise<void>,
): Promise<Worktree | undefined> {
  const { repository, base, prefix, path = "" } = worktree;
  const { patch, ...saved } = existsSync(path) ? await capture(location, worktree) : { ...worktree, unsaved: false };
  if (saved.unsaved) return { ...saved, patch, kept: true };
  try {
    await store({ ...saved, patch });
    await removeWorktree(location, repository);
  } catch (error) {
    const why = `The patch is safe, but the worktree at ${path} could not be removed: ${messageOf(error)}.`;
    return { ...saved, patch, kept: true, error: why };
  }
  // An earlier turn's outcome may name a patch, though the work in it has since been undone.
  if (existsSync(patchesOf(location))) return { repository, base, prefix, patch, keptFiles: saved.keptFiles };
  await forget(location, { repository }).catch(() => {});
  return undefined;
}

/** Removes the patches, the kept files and any worktree, and lets the base be collected. */
export async function forget(
  location: WorktreeLocation,
  { repository, path }: Pick<Worktree, "repository" | "path">,
): Promise<void> {
  if (path !== undefined) await removeWorktree(location, repository);
  await removeTree(patchesOf(location));
  await git(repository, ["update-ref", "-d", refOf(location)]).catch(() => {});
}

async function addWorktree(repository: string, path: string, base: string): Promise<void> {
  const add = async (...flags: string[]): Promise<void> => {
    await removeTree(path);
    await git(repository, ["worktree", "add", "--force", "--force", "--detach", ...flags, path, base], CHECKOUT);
  };
  try {
    await add();
  } catch (error) {
    const isTooLong = (name: string): boolean =>
      pathIn(path, name).length > MAX_PATH_BYTES || name.split("/").some((part) => part.length > MAX_NAME_BYTES);
    const tooLong = (await gitList(repository, ["ls-tree", "-r", "-z", "--name-only", base])).filter(isTooLong);
    if (tooLong.length === 0) throw error;
    // The files that the file system can't name are left out, and marked so that the patch doesn't delete them.
    await add("--no-checkout");
    await git(path, ["read-tree", base]);
    await git(path, ["update-index", "--skip-worktree", "-z", "--stdin"], { input: nameList(tooLong) });
    await git(path, ["checkout-index", "--all", "--index"], CHECKOUT);
  }
}

async function removeWorktree(location: WorktreeLocation, repository: string): Promise<void> {
  const path = pathOf(location);
  // A removal that was cut short must not be taken for the agent's own deletions.
  const going = `${path}.going`;
  await removeTree(going);
  if (existsSync(path)) await rename(path, going);
  await removeTree(going);
  // Git forgets a worktree that is gone by itself, sooner or later.
  await git(repository, ["worktree", "remove", "--force", "--force", path]).catch(() => {});
}

async function makeFolders(location: WorktreeLocation): Promise<void> {
  for (const folder of [dirname(pathOf(location)), dirname(patchesOf(location))]) {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // These folders may be inside the user's repository, whose snapshot must not include them.
    if (!existsSync(join(folder, ".gitignore"))) await writeFile(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
  }
}

async function commitOf(repository: string, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  return git(repository, args).catch(() => undefined);
}

/**
 * Returns a commit of the working tree: HEAD if nothing has changed, and otherwise a new commit that is on no branch.
 */
async function snapshot(location: WorktreeLocation, repository: string): Promise<string> {
  const head = await commitOf(repository, "HEAD");
  const tree = await startingTree(location, repository);
  if (head !== undefined && tree === (await git(repository, ["rev-parse", `${head}^{tree}`]))) return head;
  return commitTree(repository, tree, head === undefined ? [] : [head], "The working tree that an agent started from");
}
