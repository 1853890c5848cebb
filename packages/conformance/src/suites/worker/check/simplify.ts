import type { Scenario, Step } from "@turnwire/protocol/files";
import { fewerSteps, without } from "../../../engine/shrink.js";
import { makeLegal } from "./legal-steps.js";

/** Without one of these fields, a step would be invalid or would mean something else. */
const ESSENTIAL_FIELDS = ["do", "script", "text", "type", "payload", "version", "stray", "if_running"];

/** Smaller scenarios, the largest cuts first. */
export function* simplifyScenario(scenario: Scenario): Generator<Scenario> {
  for (const smaller of simplifications(scenario)) yield makeLegal(smaller);
}

function* simplifications({ launch = {}, steps }: Scenario): Generator<Scenario> {
  for (const fewer of fewerSteps(steps)) yield { launch, steps: fewer };
  yield { launch: {}, steps };
  for (const key of Object.keys(launch)) yield { launch: without(launch, key), steps };
  for (const [index, step] of steps.entries()) {
    for (const simpler of simplerSteps(step)) yield { launch, steps: steps.with(index, simpler) };
  }
}

function* simplerSteps(step: Step): Generator<Step> {
  for (const key of Object.keys(step)) if (!ESSENTIAL_FIELDS.includes(key)) yield without(step, key);
  if (step.do !== "start") return;
  for (const key of Object.keys(step.policy ?? {})) yield { ...step, policy: without(step.policy ?? {}, key) };
  if (step.script.length < 2) return;
  yield { ...step, script: step.script.slice(0, 1) };
  for (const index of step.script.keys()) if (index > 0) yield { ...step, script: step.script.toSpliced(index, 1) };
}
