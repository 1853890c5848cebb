import { approveRules } from "./approve.js";
import { dedupeRules } from "./dedupe.js";
import { delegateRules } from "./delegate.js";
import { policyRules } from "./policy.js";
import { policyBudgetRules } from "./policy-budget.js";
import { replayRules } from "./replay.js";
import type { WorkerRule } from "./rule.js";
import { steerRules } from "./steer.js";

function needing(capability: string, rules: WorkerRule[]): WorkerRule[] {
  return rules.map((rule) => ({ ...rule, capability }));
}

/** The judge binds a process to these when its agent.ready lists their capability, so their first fact is `ready`. */
export const capabilityRules: WorkerRule[] = [
  ...needing("dedupe", dedupeRules),
  ...needing("replay", replayRules),
  ...needing("steer", steerRules),
  ...needing("policy", [...policyRules, ...policyBudgetRules]),
  ...needing("delegate", delegateRules),
  ...needing("approve", approveRules),
];
