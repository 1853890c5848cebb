import type { Evidence, RuleResult } from "@turnwire/protocol/files";
import type { Finding, Findings } from "./findings.js";
import type { CheckOptions } from "./options.js";
import type { RuleDescription, RuleInfo } from "./rule.js";
import type { LiveFinding } from "./search.js";
import type { AnyScenario, RunSummary, Suite } from "./suite.js";

/** What has been found, once each fault has been given to one rule. */
export interface Blamed {
  held: ReadonlySet<string>;
  violated: ReadonlyMap<string, Finding>;
  blockedBy: ReadonlyMap<string, string>;
  whyUnknown?(rule: RuleInfo): string | undefined;
}

/** Gives each of the rules a verdict. */
export function ruleResults(
  rules: readonly RuleDescription[],
  { held, violated, blockedBy, whyUnknown }: Blamed,
): RuleResult[] {
  return rules.map((rule): RuleResult => {
    const { id, level, hint, unseen, side } = rule;
    const finding = violated.get(id);
    if (finding !== undefined)
      return { id, level, verdict: "violated", detail: finding.detail, exchange: exchangeOf(finding), hint };
    const cause = blockedBy.get(id);
    const blocked = `It can't be judged until ${cause} is fixed.`;
    if (cause !== undefined) return { id, level, verdict: "unknown", detail: blocked, blocked_by: cause };
    if (held.has(id)) return { id, level, verdict: "holds", detail: `The situation arose, and the ${side} did right.` };
    return { id, level, verdict: "unknown", detail: whyUnknown?.(rule) ?? unseen };
  });
}

function exchangeOf({ offending, context }: Finding): Evidence[] {
  return [...new Set([...context, offending])]
    .sort((a, b) => a.number - b.number)
    .map((line) => ({ line_number: line.number, record: line.record, ...(line === offending && { offending: true }) }));
}

/** The verdicts of a live run. A violation comes with the scenario that showed it, and the subject's standard error. */
export function liveResults<Scenario extends AnyScenario>(
  suite: Pick<Suite<CheckOptions, Scenario>, "rules" | "linesLeadingTo">,
  findings: Findings<LiveFinding<Scenario>>,
  { whyUnknown, untestable = [] }: RunSummary,
): { violated: Map<string, LiveFinding<Scenario>>; results: RuleResult[] } {
  const { violated, blockedBy } = findings.blame();
  for (const [rule, finding] of violated)
    violated.set(rule, { ...finding, context: [...finding.context, ...suite.linesLeadingTo(finding)] });
  const held = new Set([...findings.held].filter((rule) => !untestable.includes(rule)));
  const results = ruleResults(suite.rules, { held, violated, blockedBy, whyUnknown });
  for (const result of results) {
    const finding = violated.get(result.id);
    if (finding === undefined) continue;
    result.source = finding.source;
    if (finding.trial.stderr.trim() !== "") result.stderr = finding.trial.stderr;
  }
  return { violated, results };
}
