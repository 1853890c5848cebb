import type { Evidence, RuleResult } from "@turnwire/protocol/files";
import type { Finding } from "../judge/findings.js";
import { ALL_RULES } from "../rules/index.js";
import type { RuleInfo } from "../rules/rule.js";

/** What has been found, once each fault has been given to one rule. */
export interface Blamed {
  held: ReadonlySet<string>;
  violated: ReadonlyMap<string, Finding>;
  excused: ReadonlyMap<string, string>;
  whyUnknown?(rule: RuleInfo): string | undefined;
}

/** A verdict for every rule. */
export function ruleResults({ held, violated, excused, whyUnknown }: Blamed): RuleResult[] {
  return ALL_RULES.map((rule): RuleResult => {
    const { id, level, hint, unseen, side } = rule;
    const finding = violated.get(id);
    if (finding !== undefined)
      return { id, level, verdict: "violated", detail: finding.detail, exchange: exchangeOf(finding), hint };
    const cause = excused.get(id);
    if (cause !== undefined)
      return {
        id,
        level,
        verdict: "unknown",
        detail: `It can't be judged until ${cause} is mended.`,
        blocked_by: cause,
      };
    if (held.has(id)) return { id, level, verdict: "holds", detail: `The situation arose, and the ${side} did right.` };
    return { id, level, verdict: "unknown", detail: whyUnknown?.(rule) ?? unseen };
  });
}

function exchangeOf({ offending, context }: Finding): Evidence[] {
  return [...new Set([...context, offending])]
    .sort((a, b) => a.number - b.number)
    .map((line) => ({ line_number: line.number, record: line.record, ...(line === offending && { offending: true }) }));
}
