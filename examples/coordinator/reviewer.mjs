// @ts-check
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

/**
 * Stands in for a model: it looks for unfinished work, and counts a token for each word that it reads.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 * @returns {Promise<import("./lead.mjs").Review>}
 */
export default function reviewer(turn) {
  const path = resolve(turn.cwd, turn.prompt);
  return turn.step("review", async () => {
    const text = await turn.tool("read_file", () => readFile(path, "utf8"), { args: { path } });
    const unfinishedLines = text.split("\n").flatMap((line, index) => (line.includes("TODO") ? index + 1 : []));
    turn.addUsage({ inputTokens: text.split(/\s+/).length, outputTokens: unfinishedLines.length });
    return { unfinishedLines };
  });
}
reviewer.resumable = true;
