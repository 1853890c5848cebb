import type { Rule } from "../rule.js";
import { dedupeRules } from "./dedupe.js";
import { replayRules } from "./replay.js";
import { steerRules } from "./steer.js";

function needing(capability: string, rules: Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, capability }));
}

/** The judge binds a process to these when its agent.ready lists their capability, so their first fact is `ready`. */
export const capabilityRules: Rule[] = [
  ...needing("dedupe", dedupeRules),
  ...needing("replay", replayRules),
  ...needing("steer", steerRules),
];
