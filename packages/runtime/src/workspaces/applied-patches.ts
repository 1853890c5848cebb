// Records which of an agent's patches were applied to a working tree. The record is a file beside the patches.
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { git } from "./git.js";

const RECORD = z.object({
  branch: z.string(),
  commit: z.string(),
  /** The names of the patches, the latest first. Null is an apply after the agent had reverted all of its work. */
  patches: z.array(z.string().nullable()),
});

/** The patches in `folder` that were applied at `top`, the latest first. What another branch got doesn't count. */
export async function readAppliedPatches(top: string, folder: string): Promise<(string | undefined)[]> {
  const record = await readFile(await recordFile(top, folder), "utf8")
    .then((text) => RECORD.parse(JSON.parse(text)))
    .catch(() => undefined);
  if (record === undefined) return [];
  const isSameBranch = record.branch !== "" && record.branch === (await branchOf(top));
  if (!isSameBranch && !(await isInHistory(top, record.commit))) return [];
  return record.patches
    .map((name) => (name === null ? undefined : join(folder, name)))
    .filter((file) => file === undefined || existsSync(file));
}

/** Runs `apply`, and then records the patches. If the record can't be written, that fails before `apply` runs. */
export async function recordAppliedPatches(
  top: string,
  folder: string,
  patches: (string | undefined)[],
  apply: () => Promise<void>,
): Promise<void> {
  const file = await recordFile(top, folder);
  const record: z.infer<typeof RECORD> = {
    branch: await branchOf(top),
    commit: await git(top, ["rev-parse", "--verify", "--quiet", "HEAD"], { allowedStatus: 1 }),
    patches: [...new Set(patches)].map((patch) => (patch === undefined ? null : basename(patch))),
  };
  const draft = `${file}.${process.pid}.new`;
  await writeFile(draft, JSON.stringify(record), { mode: 0o600 });
  await apply();
  await rename(draft, file);
}

/** The name of a working tree's git directory tells it from the others, and stays the same when the project moves. */
async function recordFile(top: string, folder: string): Promise<string> {
  return join(folder, `applied-to-${basename(await git(top, ["rev-parse", "--absolute-git-dir"]))}.json`);
}

function branchOf(top: string): Promise<string> {
  return git(top, ["symbolic-ref", "--quiet", "HEAD"], { allowedStatus: 1 });
}

function isInHistory(top: string, commit: string): Promise<boolean> {
  return git(top, ["merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"]).then(
    () => true,
    () => false,
  );
}
