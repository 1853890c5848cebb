import type { HostScenario, HostStep, Trait } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes } from "../../../../engine/arbitraries.js";
import { SHORT } from "../../rules/steps.js";
import type { Abilities } from "../abilities.js";

/** A generated sequence never makes the host wait longer than this for one worker. Only directed scenarios do. */
export const MAX_GENERATED_WAIT_MS = 2000;
const TIMEOUTS = { grace_ms: SHORT.grace_ms, drain_ms: SHORT.drain_ms };

/** Generates an agent's traits. `onceIn` says for each trait that one in so many agents has it. */
export function traitsOf(
  abilities: Abilities,
  onceIn: Partial<Record<Trait, number>>,
): fc.Arbitrary<Trait[] | undefined> {
  const { grace_ms, drain_ms } = abilities.inForce(TIMEOUTS);
  const costMs: Partial<Record<Trait, number | undefined>> = { stubborn: grace_ms, parent: drain_ms };
  const each = (Object.entries(onceIn) as [Trait, number][]).map(([name, times]) =>
    sometimes(times, fc.constant((costMs[name] ?? 0) <= MAX_GENERATED_WAIT_MS ? name : undefined)),
  );
  return fc
    .tuple(...each)
    .map((chosen) => chosen.filter((name) => name !== undefined))
    .map((chosen) => (chosen.length > 0 ? chosen : undefined));
}

/** The steps, with short values for the timeouts that their agents' traits make run out. */
export function withTimeouts(steps: HostStep[]): HostScenario {
  const has = (name: Trait): boolean => steps.some((step) => step.do === "spawn" && step.traits?.includes(name));
  const timeouts = {
    grace_ms: has("stubborn") ? TIMEOUTS.grace_ms : undefined,
    drain_ms: has("parent") ? TIMEOUTS.drain_ms : undefined,
  };
  return { timeouts, steps };
}
