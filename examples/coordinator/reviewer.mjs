// @ts-check
import { readFile } from "node:fs/promises";

/**
 * Stands in for a model: it looks for unfinished work, and counts a token for each word that it reads.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 * @returns {Promise<string>}
 */
export default async function reviewer(turn) {
  const text = await turn.tool("read_file", () => readFile(turn.prompt, "utf8"), { args: { path: turn.prompt } });
  const findings = text
    .split("\n")
    .flatMap((line, index) => (line.includes("TODO") ? `line ${index + 1} is unfinished` : []));
  turn.addUsage({ inputTokens: text.split(/\s+/).length, outputTokens: findings.length });
  return findings.join(", ") || "fine";
}
