import type { Report, RuleResult } from "@turnwire/protocol/files";
import { listed } from "../base/wording.js";
import type { Selection } from "./selection.js";

const holds = ({ verdict }: RuleResult): boolean => verdict === "holds";

/**
 * Decides whether a set of verdicts is a pass, and brings the baseline up to date if that was asked for. `reasons` are
 * reasons to fail that no rule covers, and no baseline excuses them.
 */
export function conclude(
  results: RuleResult[],
  selection: Selection,
  run: { live: boolean; reasons: string[]; warnings: string[] },
): Report {
  const selected = results.filter(({ id }) => selection.includes(id));
  const baseline = selection.baseline?.apply(selected, run.reasons.length === 0 && results.some(holds));
  const rules = selected.map((rule): RuleResult => {
    const entry = baseline?.entries.get(rule.id);
    return { ...rule, ...(entry && { baseline: entry }) };
  });
  const excused = new Set(
    results.filter(({ id, verdict }) => verdict === "violated" && baseline?.entries.has(id)).map(({ id }) => id),
  );
  // A rule that an excused fault keeps from being judged is part of what the user has accepted.
  const open = rules.filter(({ id, blocked_by: cause }) => !excused.has(cause ?? id));

  const reasons = [...run.reasons, ...(baseline?.reasons ?? [])];
  const failOn = (lead: string, test: (rule: RuleResult) => boolean): void => {
    const failing = open.filter(test);
    for (const rule of failing) rule.fails = true;
    if (failing.length > 0) reasons.push(`${lead}: ${listed(failing.map(({ id }) => id))}.`);
  };
  failOn("Violated MUST", ({ verdict, level }) => verdict === "violated" && level === "MUST");
  if (selection.strict) {
    failOn(
      "Violated SHOULD, which --strict doesn't allow",
      ({ verdict, level }) => verdict === "violated" && level === "SHOULD",
    );
    if (run.live)
      failOn(
        "Unknown, which --strict doesn't allow",
        ({ verdict, id }) => verdict === "unknown" && selection.core.has(id),
      );
  }
  failOn("Required, but not shown to hold", ({ id, verdict }) => selection.required.has(id) && verdict !== "holds");

  const stale = baseline?.result.stale ?? [];
  failOn("In the baseline, but holds now", ({ id }) => stale.includes(id));
  const unknownIds = stale.filter((id) => !results.some((rule) => rule.id === id));
  if (unknownIds.length > 0) reasons.push(`In the baseline, but names no rule: ${listed(unknownIds)}.`);

  // --only may leave nothing but excused rules. Then some other rule must have held.
  const shown = rules.some(holds) || (rules.some(({ id }) => excused.has(id)) && results.some(holds));
  if (reasons.length === 0 && !shown) reasons.push("No rule held, so nothing was shown to work.");

  const warnings = [...run.warnings, ...(baseline?.warnings ?? [])];
  const unjudged = rules.filter((rule) => rule.baseline && rule.verdict === "unknown").map(({ id }) => id);
  if (unjudged.length > 0) warnings.push(`In the baseline, but unknown in this run: ${listed(unjudged)}.`);
  return {
    format: "turnwire-report",
    version: 1,
    verdict: reasons.length === 0 ? "pass" : "fail",
    reasons,
    warnings,
    rules,
    ...(baseline && { baseline: baseline.result }),
  };
}
