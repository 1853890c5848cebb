import type { HostScenario, HostStep } from "@turnwire/protocol/files";
import { fewerSteps, without } from "../live/shrink.js";
import { isEntrance } from "./cast.js";

const TREE_OPTIONS = ["denied_tools", "token_budget", "sibling_policy", "ask", "repeat", "unacknowledged", "on_cancel"];

/** Smaller scenarios, the largest cuts first. */
export function* simplifyHostScenario(scenario: HostScenario): Generator<HostScenario> {
  const { steps } = scenario;
  const agentOf = (step: HostStep): string | undefined => ("agent" in step ? step.agent : undefined);
  for (const agent of new Set(steps.map(agentOf)))
    if (agent !== undefined) yield { ...scenario, steps: steps.filter((step) => agentOf(step) !== agent) };
  for (const fewer of fewerSteps(steps)) {
    const spawned = fewer.flatMap((step) => (isEntrance(step) ? step.agent : []));
    const orphaned = fewer.some((step) => step.do === "delegate" && !spawned.includes(step.parent));
    // Any other would cost a process, only to do nothing.
    if (spawned.length > 0 && !orphaned && fewer.every((step) => spawned.includes(agentOf(step) ?? spawned[0] ?? "")))
      yield { ...scenario, steps: fewer };
  }
  if (scenario.limits !== undefined) yield without(scenario, "limits");
  for (const [index, step] of steps.entries()) {
    for (const simpler of simplerSteps(step)) yield { ...scenario, steps: steps.with(index, simpler) };
  }
}

function* simplerSteps(step: HostStep): Generator<HostStep> {
  const optional = ["traits", "act", "wait", "new_run", "max_turns", "after_ms", ...TREE_OPTIONS];
  for (const key of [
    ...optional,
    ...(step.do === "spawn" ? ["session"] : []),
    ...(step.do === "kill" ? ["agent"] : []),
  ])
    if (key in step) yield without(step, key);
  if (step.do !== "spawn" || step.traits === undefined || step.traits.length < 2) return;
  for (const index of step.traits.keys()) yield { ...step, traits: step.traits.toSpliced(index, 1) };
}
