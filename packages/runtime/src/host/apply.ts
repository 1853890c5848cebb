// Decides whether an agent's patch can be applied, and to which working tree.
import { existsSync } from "node:fs";
import { HostError, messageOf, quote } from "../base/errors.js";
import { treeOf } from "../core/agent/state.js";
import type { StoredAgent } from "../core/store.js";
import { fileNameOf } from "../stores/state-directory.js";
import { git } from "../workspaces/git.js";
import { patchesOf, refOf, relocate } from "../workspaces/location.js";
import { type MergeResult, mergePatch } from "../workspaces/merge.js";
import { workingTreesOfUser } from "../workspaces/patch.js";

/** What applying an agent's patch did. */
export interface AppliedPatch extends MergeResult {
  /** The top of the working tree. */
  directory: string;
  /** The folder of the agent's files that no patch can hold, which are not applied. */
  keptFiles?: string;
}

/**
 * Merges an agent's latest patch into the working tree around `cwd`. If that is not part of the agent's repository, it
 * goes into that repository's only working tree. `home` is the state directory.
 */
export async function applyPatch(home: string, agent: StoredAgent, cwd: string): Promise<AppliedPatch> {
  const { spec, queue } = agent;
  const refuse = (reason: string): never => {
    throw new HostError("invalid_argument", `Nothing of ${quote(spec.id)} was applied. ${reason}`);
  };
  if (spec.worktree === undefined) refuse('It has no patch, because its definition has no "workspace": "worktree".');
  if (queue.length > 0) refuse("It has an open turn, so its work is not finished. Wait for that turn, or stop it.");
  const location = { home, name: fileNameOf(spec) };
  const stored = treeOf(agent).worktree ?? refuse("It has not worked yet. Send it a prompt first.");
  const { repository, base, patch, keptFiles, unsaved, error, path } = relocate(location, stored);
  if (unsaved) refuse(`Its patch lacks some of its work (${error}). All of it is in ${path}.`);
  const candidates = await git(cwd, ["rev-parse", "--verify", refOf(location)])
    .then(async () => [await git(cwd, ["rev-parse", "--show-toplevel"])])
    .catch(() => workingTreesOfUser(location, repository))
    .catch((): string[] => []);
  const directory =
    (candidates.length === 1 ? candidates[0] : undefined) ??
    refuse(`Run the command in the working tree of ${repository} that is to get the changes.`);
  const folder = patchesOf(location);
  if (patch === undefined && !existsSync(folder)) return { directory, changed: [], conflicts: [], keptFiles };
  if (patch !== undefined && !existsSync(patch.path)) refuse(`Its patch, ${patch.path}, has been deleted.`);
  const result = await mergePatch(directory, { folder, base, path: patch?.path }).catch((failure: unknown) => {
    throw new HostError("invalid_argument", `The patch could not be merged. ${messageOf(failure)}`);
  });
  return { directory, ...result, keptFiles };
}
