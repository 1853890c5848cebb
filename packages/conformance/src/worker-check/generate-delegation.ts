import type { ScriptStep, TurnPolicy } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../live/arbitraries.js";
import {
  APPROVALS,
  AWAIT_TASKS,
  doing,
  NOTICE,
  PERSONA,
  REFUSAL,
  SPAWN,
  STRAY_REPLY,
  TOOL,
} from "../rules/delegation-steps.js";
import { CANCEL, PING } from "../rules/steps.js";

/** Sums of these often meet a budget exactly. */
const tokens = fc.constantFrom(0, 10, 20, 30);

const policy: fc.Arbitrary<TurnPolicy> = fc.record({
  persona: sometimes(3, fc.constant(PERSONA)),
  denied_tools: sometimes(3, fc.subarray([TOOL, "turnwire_other"])),
  token_budget: sometimes(2, tokens),
  max_tool_concurrency: sometimes(3, fc.integer({ min: 1, max: 3 })),
});

const STEPS: Record<string, fc.Arbitrary<ScriptStep>> = {
  policy: weighted<ScriptStep>(
    [3, fc.record({ use_tokens: tokens })],
    [3, fc.record({ tool: fc.constant(TOOL), times: sometimes(2, fc.integer({ min: 2, max: 4 })), ms: fc.nat(3) })],
    [1, fc.constant({ say_persona: true })],
  ),
  delegate: fc.constantFrom(SPAWN, AWAIT_TASKS),
  approve: fc.constantFrom(...APPROVALS),
};

/**
 * What policy, delegate and approve add to a generated sequence, with weights against the 100 of the core. A turn's
 * script mixes the steps of all that are listed, and what follows it may answer its requests or cross them.
 */
export function delegationMoves(capabilities: readonly unknown[]): [number, fc.Arbitrary<Step[]>][] {
  const lists = (name: string): boolean => capabilities.includes(name);
  const steps = Object.entries(STEPS).flatMap(([name, step]) => (lists(name) ? [step] : []));
  if (steps.length === 0) return [];
  const start = fc
    .tuple(
      fc.array(fc.oneof(...steps), { minLength: 1, maxLength: 4 }),
      lists("policy") ? fc.option(policy, { freq: 4, nil: undefined }) : fc.constant(undefined),
    )
    .map(([script, bound]): Step => doing(script, bound));
  if (!lists("delegate") && !lists("approve")) return [[12, start.map((step) => [step])]];
  const answer = weighted<Step>(
    [10, fc.record({ do: fc.constant("reply"), token_budget: sometimes(2, tokens) })],
    [5, fc.constantFrom<Step>(REFUSAL, STRAY_REPLY, PING, CANCEL, { do: "reconnect" })],
    [2, fc.constant(lists("delegate") && lists("steer") ? NOTICE : REFUSAL)],
  );
  return [
    [12, fc.tuple(start, fc.array(answer, { minLength: 1, maxLength: 4 })).map(([first, rest]) => [first, ...rest])],
    [4, answer.map((step) => [step])],
  ];
}
