import type { HostScenario, HostStep } from "@turnwire/protocol/files";

import type { Batch } from "../../../engine/search.js";
import { hasStrays, isTree } from "./scenario.js";

/** A batch that fails runs again member by member, so a batch with fewer members than this would save too little. */
const MIN_MEMBERS = 3;
const MAX_MEMBERS = 7;

/**
 * Scenarios with the same key can follow one another in one driver. A tree has none, because the specification
 * doesn't say when its tasks give their slots back.
 */
export function batchKey(scenario: HostScenario): string | undefined {
  const { transport, timeouts = {}, steps } = scenario;
  // A close ends the driver, a long wait would hold up the batch, and a refused spawn would have it run again. The
  // rule about an oversized prompt takes the blame for every later fault.
  const alone = steps.some(
    (step) =>
      ["close", "outwait"].includes(step.do) ||
      (step.do === "spawn" && step.traits?.includes("missing")) ||
      (step.do === "send" && step.prompt === "oversized"),
  );
  if (alone || isTree(scenario) || hasStrays(scenario)) return undefined;
  // Some rules judge a host only until it is first killed.
  return JSON.stringify([transport, timeouts, steps.some((step) => step.do === "kill")]);
}

/** Joins neighbouring scenarios that can share a driver. */
export function* batchHostScenarios(scenarios: Iterable<HostScenario>): Generator<Batch<HostScenario>> {
  let members: HostScenario[] = [];
  let key: string | undefined;
  for (const scenario of scenarios) {
    const next = batchKey(scenario);
    if (next === undefined || next !== key || members.length === MAX_MEMBERS) {
      yield* batchesOf(members);
      members = [];
    }
    members.push(scenario);
    key = next;
  }
  yield* batchesOf(members);
}

function batchesOf(members: HostScenario[]): Batch<HostScenario>[] {
  if (members.length < MIN_MEMBERS) return members.map((member) => ({ joined: member, members: [member] }));
  return [{ joined: { ...members[0], steps: members.flatMap(stepsAsMember) }, members }];
}

/** The steps of a batch's member. Its agents get their own names, and are stopped before the next member begins. */
function stepsAsMember({ steps }: HostScenario, index: number, members: readonly HostScenario[]): HostStep[] {
  const own = steps.map((step) =>
    "agent" in step && step.agent ? { ...step, agent: `${step.agent}-${index + 1}` } : step,
  );
  if (index === members.length - 1) return own;
  const agents = own.flatMap((step) => (step.do === "spawn" ? step.agent : []));
  const forEach = (action: "release" | "stop"): HostStep[] =>
    agents.map((agent) => ({ do: action, agent, wait: agent === agents.at(-1) ? undefined : "nothing" }));
  return [...own, ...forEach("release"), ...forEach("stop")];
}
