import type { HostScenario, HostStep, PuppetDefinition, Stray, Trait } from "@turnwire/protocol/files";
import { MISSING_PROGRAM, TEMPLATED_ARGUMENTS } from "../tracking/state.js";

/** Each of these is a trait that makes a puppet list the capability, and the feature that a driver needs for it. */
export const OPTIONAL_CAPABILITIES = ["dedupe", "replay", "meter", "resume", "typed", "attachments"] as const;

/** A step that creates an agent: a root through the driver, or a task through its parent. */
export type SpawnStep = HostStep & { do: "spawn" | "delegate" };

export function isSpawnStep(step: HostStep): step is SpawnStep {
  return step.do === "spawn" || step.do === "delegate";
}

/** Whether a scenario needs a host that delegates. All its agents are then members of a tree. */
export function isTree({ steps, limits }: HostScenario): boolean {
  const bound = (step: SpawnStep): boolean =>
    step.do === "delegate" || (step.denied_tools ?? step.token_budget ?? step.sibling_policy) !== undefined;
  return limits !== undefined || steps.some((step) => step.do === "request" || (isSpawnStep(step) && bound(step)));
}

export function straysOf(step: HostStep): readonly Stray[] {
  return ("strays" in step && step.strays) || [];
}

/** A scenario with strays tries many things at once, so its failure is shrunk as that of a generated one is. */
export function hasStrays({ steps }: HostScenario): boolean {
  return steps.some((step) => straysOf(step).length > 0);
}

/** How the host is to define an agent. Each agent has a definition of its own, by which its puppets are told apart. */
export function definitionOf(scenario: HostScenario, step: SpawnStep, puppet: string[]): PuppetDefinition {
  const { max_turns = 0, traits = [] } = step;
  const { token_budget } = step.do === "spawn" ? step : {};
  const args = traits.includes("templated") ? Object.values(TEMPLATED_ARGUMENTS) : [];
  const command = traits.includes("missing") ? [MISSING_PROGRAM] : [...puppet, ...args];
  if (!isTree(scenario)) return { command, max_turns };
  const delegates = scenario.steps.flatMap((other) =>
    other.do === "delegate" && other.parent === step.agent && !other.unlisted ? other.agent : [],
  );
  const { denied_tools, sibling_policy } = step;
  return { command, max_turns, delegates: [...new Set(delegates)], denied_tools, token_budget, sibling_policy };
}

/** The capabilities that an agent's puppets list. */
export function capabilitiesOf(scenario: HostScenario, traits: readonly Trait[]): string[] {
  const optional = OPTIONAL_CAPABILITIES.filter((name) => traits.includes(name));
  if (!isTree(scenario) || traits.includes("plain")) return optional;
  return ["policy", "delegate", ...optional, ...(traits.includes("steerable") ? ["steer"] : [])];
}
