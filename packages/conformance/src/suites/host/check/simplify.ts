import type { HostScenario, HostStep } from "@turnwire/protocol/files";
import { fewerSteps, without } from "../../../engine/shrink.js";
import { isSpawnStep, straysOf } from "./scenario.js";

const TREE_OPTIONS = ["denied_tools", "token_budget", "sibling_policy", "ask", "repeat", "unacknowledged", "on_cancel"];

/** Smaller scenarios, the largest cuts first. */
export function* simplifyHostScenario(scenario: HostScenario): Generator<HostScenario> {
  const { steps } = scenario;
  yield* withFewerStrays(scenario);
  const agentOf = (step: HostStep): string | undefined => ("agent" in step ? step.agent : undefined);
  for (const agent of new Set(steps.map(agentOf)))
    if (agent !== undefined) yield { ...scenario, steps: steps.filter((step) => agentOf(step) !== agent) };
  for (const fewer of fewerSteps(steps)) {
    const spawned = fewer.flatMap((step) => (isSpawnStep(step) ? step.agent : []));
    const orphaned = fewer.some((step) => step.do === "delegate" && !spawned.includes(step.parent));
    // A scenario whose steps name an agent that it never spawns would cost a process, only to do nothing.
    if (spawned.length > 0 && !orphaned && fewer.every((step) => spawned.includes(agentOf(step) ?? spawned[0] ?? "")))
      yield { ...scenario, steps: fewer };
  }
  if (scenario.limits !== undefined) yield without(scenario, "limits");
  for (const [index, step] of steps.entries()) {
    for (const simpler of simplerSteps(step)) yield { ...scenario, steps: steps.with(index, simpler) };
  }
}

/** Yields the scenario without strays, and then with each half of them. A follow-up left with none is removed. */
function* withFewerStrays(scenario: HostScenario): Generator<HostScenario> {
  const all = scenario.steps.flatMap(straysOf);
  const middle = Math.ceil(all.length / 2);
  // If the fault still shows without any strays, they are not its cause.
  if (all.length > 0) yield { ...scenario, steps: scenario.steps.map((step) => without(step, "strays")) };
  if (all.length < 2) return;
  for (const half of [new Set(all.slice(0, middle)), new Set(all.slice(middle))]) {
    const steps = scenario.steps.map((step) => {
      const strays = straysOf(step).filter((stray) => half.has(stray));
      return strays.length > 0 ? { ...step, strays } : without(step, "strays");
    });
    const emptied = (step: HostStep, index: number): boolean =>
      step.do === "send" && step.strays === undefined && "strays" in (scenario.steps[index] ?? {});
    yield { ...scenario, steps: steps.filter((step, index) => !emptied(step, index)) };
    yield { ...scenario, steps };
  }
}

function* simplerSteps(step: HostStep): Generator<HostStep> {
  const optional = ["traits", "act", "wait", "new_run", "prompt", "max_turns", "after_ms", ...TREE_OPTIONS];
  // A stop needs its session, and every step but a kill needs its agent.
  if (step.do === "spawn" || step.do === "kill") optional.push(step.do === "spawn" ? "session" : "agent");
  for (const key of optional) if (key in step) yield without(step, key);
  if (step.do !== "spawn" || step.traits === undefined || step.traits.length < 2) return;
  for (const index of step.traits.keys()) yield { ...step, traits: step.traits.toSpliced(index, 1) };
}
