// Where git converts line endings, it writes a file with those of its settings, and not with those that the file had.
import { readFile, writeFile } from "node:fs/promises";
import { BYTES, pathIn, toText } from "./files.js";
import { git } from "./git.js";
import { type Change, STAGE_EVERYTHING } from "./snapshot.js";

const LINE_ENDING = /\r?\n/g;
/** A larger file is not read, because its text must fit in a string. */
const MAX_TEXT_BYTES = 256 * 1024 * 1024;

/** The ending of each line of a file. A binary file has none. */
export async function readLineEndings(path: Buffer, size: number): Promise<string[]> {
  if (size > MAX_TEXT_BYTES) return [];
  const content = await readFile(path);
  return content.includes(0) ? [] : (content.toString(BYTES).match(LINE_ENDING) ?? []);
}

/**
 * Gives a changed file the line endings that it had `before`, provided that git stores it the same either way. If git
 * doesn't, the endings are part of the content, which the merge has decided.
 */
export async function restoreLineEndings(top: string, change: Change, size: number, before: string[]): Promise<void> {
  if (before.length === 0) return;
  const path = pathIn(top, change.name);
  const written = await readLineEndings(path, size);
  if (written.length === 0 || new Set([...before, ...written]).size === 1) return;
  if ((await git(top, ["cat-file", "blob", change.oldId], { encoding: BYTES })).includes("\r\n")) return;
  const endings = await endingsAfter(top, change, before);
  let line = 0;
  const text = (await readFile(path, BYTES)).replace(LINE_ENDING, (ending) => endings[line++] ?? ending);
  const input = Buffer.from(text, BYTES);
  const args = ["hash-object", "--stdin", `--path=${toText(change.name)}`];
  if ((await git(top, args, { input, config: STAGE_EVERYTHING })) === change.id) await writeFile(path, input);
}

/** An unchanged line keeps its ending. A new line gets that of the line that it replaces or follows. */
async function endingsAfter(top: string, { oldId, id }: Change, before: string[]): Promise<string[]> {
  const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--text", "--unified=0", "--inter-hunk-context=0"];
  const diff = await git(top, ["diff", ...plain, oldId, id], { encoding: BYTES, env: { GIT_DIFF_OPTS: "" } });
  const parts: string[][] = [];
  let next = 0;
  for (const [, line, removed = "1", added = "1"] of diff.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/g)) {
    // A hunk that removes nothing names the line before it.
    const start = Number(line) - (removed === "0" ? 0 : 1);
    const ending = before[Math.max(Number(line) - 1, 0)] ?? before.at(-1);
    parts.push(before.slice(next, start), Array(Number(added)).fill(ending));
    next = start + Number(removed);
  }
  return [...parts, before.slice(next)].flat();
}
