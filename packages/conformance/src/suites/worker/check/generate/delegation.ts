import type { ScriptStep, TurnPolicy } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";
import {
  APPROVALS,
  AWAIT_TASKS,
  DELEGATE,
  doing,
  NOTICE,
  PERSONA,
  REFUSAL,
  SPAWN,
  STRAY_REPLY,
  TOOL,
} from "../../rules/delegation-steps.js";
import { NEAR_MISSES } from "../../rules/policy.js";
import { CANCEL, PING, shutdown } from "../../rules/steps.js";
import { type Moves, one, series } from "./core.js";

/** Token counts are multiples of 10, so that their sums often meet a budget exactly. */
const tokens = fc.constantFrom(0, 10, 20, 30);
const denied = weighted([3, fc.shuffledSubarray([TOOL, "turnwire_other"])], [1, fc.constant(NEAR_MISSES)]);

const policy: fc.Arbitrary<TurnPolicy> = fc.record({
  persona: sometimes(3, fc.constant(PERSONA)),
  denied_tools: sometimes(2, denied),
  token_budget: sometimes(2, tokens),
  max_tool_concurrency: sometimes(3, fc.integer({ min: 1, max: 3 })),
});

const STEPS: Record<string, fc.Arbitrary<ScriptStep>> = {
  policy: weighted<ScriptStep>(
    [3, fc.record({ use_tokens: tokens })],
    [3, fc.record({ tool: fc.constant(TOOL), times: sometimes(2, fc.integer({ min: 2, max: 12 })), ms: fc.nat(5) })],
    [1, fc.constant({ say_persona: true })],
  ),
  delegate: weighted<ScriptStep>(
    [3, fc.constantFrom(SPAWN, AWAIT_TASKS)],
    [1, fc.constant({ spawn: { agent: DELEGATE, prompt: "Do é part.", denied_tools: [TOOL], token_budget: 10 } })],
  ),
  approve: fc.constantFrom(...APPROVALS),
};

/**
 * What policy, delegate and approve add to a generated sequence. A turn's script mixes the steps of all that are
 * listed, and what follows it may answer its requests or cross them.
 */
export function delegationMoves(capabilities: readonly unknown[]): Moves {
  const lists = (name: string): boolean => capabilities.includes(name);
  const steps = Object.entries(STEPS).flatMap(([name, step]) => (lists(name) ? [step] : []));
  if (steps.length === 0) return [];
  const start = one(
    fc
      .tuple(
        fc.array(fc.oneof(...steps), { minLength: 1, maxLength: 4 }),
        sometimes(8, fc.constant({ fail: "on purpose" })),
        lists("policy") ? fc.option(policy, { freq: 4, nil: undefined }) : fc.constant(undefined),
      )
      .map(([script, failure, bound]): Step => doing(failure ? [...script, failure] : script, bound)),
  );
  if (!lists("delegate") && !lists("approve")) return [[12, start]];
  const answer = one(
    weighted<Step>(
      [20, fc.record({ do: fc.constant("reply"), token_budget: sometimes(2, tokens) })],
      [10, fc.constantFrom<Step>(REFUSAL, STRAY_REPLY, PING, CANCEL, { do: "reconnect" })],
      [1, fc.constantFrom<Step>({ do: "pause" }, shutdown(), lists("replay") ? { do: "attach" } : PING)],
      [4, fc.constant(lists("delegate") && lists("steer") ? NOTICE : REFUSAL)],
    ),
  );
  const answers = fc.array(answer, { minLength: 1, maxLength: 5 }).map((lists) => lists.flat());
  return [
    [12, series(start, answers)],
    [4, answer],
  ];
}
