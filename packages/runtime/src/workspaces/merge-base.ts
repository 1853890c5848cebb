// Finds the version of an agent's work that the user's files have, so that only what is new since then is merged.
// Every patch of an agent starts from the same commit, so each patch is one such version.
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { contains, type Merge, mergeTrees, namesBetween, treeOfPatch, withChanges } from "./merge-trees.js";
import { changesOf, NO_FILE } from "./snapshot.js";

/** The tree that the merge starts from, and the files whose applied changes the user has undone, which stay so. */
export async function findMergeBase(merge: Merge): Promise<{ tree: string; undone: string[] }> {
  const { top, theirs, applied } = merge;
  const [last = theirs] = applied;
  const held = await findHeldTree(merge);
  for (const file of await laterPatches(merge)) {
    // The user may have given this patch to `git apply`, which leaves no record.
    const tree = await treeOfPatch(merge, file);
    if (tree !== theirs && !applied.includes(tree) && (await contains(merge, held, tree))) return { tree, undone: [] };
  }
  // A user who has undone a whole apply, or who applies the same patch again, wants all that is missing.
  if (applied.includes(held) || last === theirs) return { tree: held, undone: [] };
  const revised = await namesBetween(top, last, theirs);
  const undone = (await changesOf(top, ["diff-tree", "-r", held, last])).filter(({ name }) => !revised.has(name));
  return { tree: await withChanges(merge, held, undone), undone: undone.map(({ name }) => name) };
}

/** The tree that was last applied, but with an earlier version of each file that the user has taken back to one. */
export async function findHeldTree(merge: Merge): Promise<string> {
  const { top, ours, applied } = merge;
  let [held = merge.base, ...earlier] = applied;
  for (const version of earlier) {
    const edits = await changesOf(top, ["diff-tree", "-r", held, ours]);
    const edited = new Map(edits.map(({ name, mode }) => [name, mode]));
    const reverts = await changesOf(top, ["diff-tree", "-r", held, version]);
    if (!reverts.some(({ name }) => edited.has(name))) continue;
    // A file has been taken back if taking it back once more would change nothing.
    const { tree, conflicts } = await mergeTrees(merge, held, version);
    const affected = new Set([...conflicts, ...(await namesBetween(top, ours, tree))]);
    // If the merge has followed a rename, a missing file may still have its changes under another name.
    const names = new Set(reverts.map(({ name }) => name));
    const followsRename = [...affected].some((name) => !names.has(name));
    const undone = reverts.filter(
      ({ name }) => edited.has(name) && !affected.has(name) && !(followsRename && edited.get(name) === NO_FILE),
    );
    held = await withChanges(merge, held, undone);
  }
  return held;
}

/** The agent's patches that are newer than all those recorded as applied, the latest first. */
async function laterPatches({ folder, appliedPatches }: Merge): Promise<string[]> {
  const patches: { file: string; writtenAt: number }[] = [];
  for (const name of await readdir(folder)) {
    const file = join(folder, name);
    if (name.endsWith(".patch")) patches.push({ file, writtenAt: (await stat(file)).mtimeMs });
  }
  const files = patches.sort((a, b) => b.writtenAt - a.writtenAt).map(({ file }) => file);
  const end = files.findIndex((file) => appliedPatches.includes(file));
  return end === -1 ? files : files.slice(0, end);
}
