import type { Scenario, Step } from "@turnwire/protocol/files";
import { areaOf, isPolicyStep } from "../tracking/course.js";

/** A rule of one capability may have a scenario that takes another too, and a host sends only what is listed. */
export function suits({ steps }: Scenario, capabilities: readonly unknown[]): boolean {
  return steps.flatMap(needsOf).every((name) => capabilities.includes(name));
}

function needsOf(step: Step): string[] {
  if (step.do === "steer") return ["steer"];
  if (step.do !== "start") return [];
  const bound = step.policy !== undefined || step.script.some(isPolicyStep);
  return [...(bound ? ["policy"] : []), ...step.script.flatMap((one) => areaOf(one) ?? [])];
}
