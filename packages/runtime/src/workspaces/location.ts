// Where the files of one agent's worktree are.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Worktree } from "../core/agent/tree-state.js";

export interface WorktreeLocation {
  /** The folder that has every worktree and patch of the host. */
  home: string;
  name: string;
}

export const pathOf = ({ home, name }: WorktreeLocation): string => join(home, "worktrees", name);
export const patchesOf = ({ home, name }: WorktreeLocation): string => join(home, "patches", name);
export const keptFilesOf = (location: WorktreeLocation): string => join(patchesOf(location), "files");
/** The ref that keeps the base from being collected while a patch needs it. */
export const refOf = ({ name }: WorktreeLocation): string => `refs/turnwire/${name}`;

/** The form of a patch that matches what git stores, in which a Git LFS file is a pointer. */
export function storedForm(patchPath: string): string {
  return existsSync(`${patchPath}.pointers`) ? `${patchPath}.pointers` : patchPath;
}

/**
 * The stored worktree with the paths that it has now. A state directory may have been moved or copied since, and a
 * host on a copy must not touch the original's files.
 */
export function relocate(location: WorktreeLocation, worktree: Worktree): Worktree {
  const { repository, path, patch, keptFiles } = worktree;
  const inPatches = patch?.path ?? keptFiles;
  const folder = path ?? (inPatches && dirname(inPatches));
  if (folder === undefined) return worktree;
  const earlierHome = dirname(dirname(folder));
  if (earlierHome === location.home) return worktree;
  // The repository has moved along if the state directory is inside the project.
  const moved = resolve(location.home, relative(earlierHome, repository));
  return {
    ...worktree,
    repository: !existsSync(repository) && existsSync(moved) ? moved : repository,
    path: path && pathOf(location),
    patch: patch && { ...patch, path: join(patchesOf(location), basename(patch.path)) },
    keptFiles: keptFiles && keptFilesOf(location),
  };
}
