// @ts-check
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";

/**
 * Stands in for a model: it rewrites the line that its prompt names as `FILE:LINE`, in a git worktree of its own.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 */
export default async function editor(turn) {
  const colon = turn.prompt.lastIndexOf(":");
  const path = resolve(turn.cwd, turn.prompt.slice(0, colon));
  const index = Number(turn.prompt.slice(colon + 1)) - 1;
  const lines = await turn.step("read", async () => (await readFile(path, "utf8")).split("\n"));
  const edited = lines.map((line, at) => (at === index ? line.replace("TODO:", "The next release will") : line));
  // A step that is cut off runs again. Writing the same text twice does no harm.
  await turn.step("write", () => turn.tool("write_file", () => writeFile(path, edited.join("\n")), { args: { path } }));
}
editor.resumable = true;
