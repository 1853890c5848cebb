// @ts-check
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";

/** @typedef {{ unfinishedLines: number[] }} Review */

/**
 * Has each file of a folder reviewed, asks to have the findings fixed, and gives each one to an editor.
 *
 * After a crash this function runs again from its start. The step, the spawns, the waits and the approval then give
 * what they gave before, and what was said is not said again.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 */
export default async function lead(turn) {
  const names = await turn.step("list the files", () => readdir(resolve(turn.cwd, turn.prompt)));
  const files = names.sort().map((name) => join(turn.prompt, name));
  const findings = (await Promise.all(files.map((file) => review(turn, file)))).flat();
  await turn.say(`Reviewed ${files.length} files, and found ${findings.length} unfinished lines.\n`);
  if (findings.length === 0) return;

  const steps = findings.map((place) => ({ id: place, description: "Finish the line", agentId: "editor" }));
  const decision = await turn.ask({ kind: "plan_approval", title: `Finish ${turn.prompt}`, steps });
  if (decision.action === "reject_plan") return `The plan was rejected: ${decision.feedback}`;

  const editors = await Promise.all(findings.map((place) => turn.spawn("editor", place, { stepId: place })));
  for (const [index, editor] of editors.entries()) {
    const { taskId, error } = await editor.wait();
    await turn.say(`${findings[index]}: ${error?.message ?? `turnwire apply ${taskId}`}\n`);
  }
}
lead.resumable = true;

/**
 * Gives the unfinished lines of a file, each as `FILE:LINE`.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 * @param {string} file
 */
async function review(turn, file) {
  const { status, value, error } = await (await turn.spawn("reviewer", file)).wait();
  if (status !== "succeeded") throw new Error(`The review of ${file} did not succeed: ${error?.message ?? status}`);
  // The host has checked the value against the reviewer's outputSchema.
  return /** @type {Review} */ (value).unfinishedLines.map((line) => `${file}:${line}`);
}
