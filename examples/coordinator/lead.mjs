// @ts-check
import { readdir } from "node:fs/promises";
import { join } from "node:path";

/**
 * Has a plan approved, gives each file of a folder to a reviewer, and gathers what they found.
 * @param {import("@turnwire/runtime/worker").Turn} turn
 * @returns {Promise<string>}
 */
export default async function lead(turn) {
  const files = (await readdir(turn.prompt)).sort();
  const reviews = files.map((file) => ({ id: file, description: `Review ${file}`, agentId: "reviewer" }));
  const report = { id: "report", description: "Gather the findings", dependsOn: files };
  const decision = await turn.ask({
    kind: "plan_approval",
    title: `Review ${turn.prompt}`,
    steps: [...reviews, report],
  });
  if (decision.action === "reject_plan") return `The plan was rejected: ${decision.feedback}`;

  const tasks = await Promise.all(
    files.map((file) => turn.spawn("reviewer", join(turn.prompt, file), { stepId: file })),
  );
  const outcomes = await Promise.all(tasks.map((task) => task.wait()));
  await turn.updateStep("report", outcomes.every(({ status }) => status === "succeeded") ? "done" : "failed");
  return outcomes.map(({ output, error }, index) => `${files[index]}: ${error?.message ?? output}`).join("\n");
}
