import type { Report, RuleResult } from "@turnwire/protocol/files";
import { ALL_RULES } from "../rules/index.js";
import type { Selection } from "./selection.js";

const CORE = new Set(ALL_RULES.filter(({ capability, feature }) => !(capability ?? feature)).map(({ id }) => id));
const MAX_NAMED = 6;

/** Decides whether a set of verdicts is a pass. `reasons` are grounds for failing that no rule covers. */
export function conclude(
  results: RuleResult[],
  selection: Selection,
  run: { live: boolean; reasons: string[]; warnings: string[] },
): Report {
  const rules = results.filter(({ id }) => selection.includes(id));
  const reasons = [...run.reasons];
  const failOn = (lead: string, test: (rule: RuleResult) => boolean): void => {
    const ids = rules.filter(test).map(({ id }) => id);
    const more = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : "";
    if (ids.length > 0) reasons.push(`${lead}: ${ids.slice(0, MAX_NAMED).join(", ")}${more}.`);
  };
  failOn("Violated MUST", ({ verdict, level }) => verdict === "violated" && level === "MUST");
  if (selection.strict) {
    failOn(
      "Violated SHOULD, which --strict doesn't allow",
      ({ verdict, level }) => verdict === "violated" && level === "SHOULD",
    );
    if (run.live)
      failOn("Unknown, which --strict doesn't allow", ({ verdict, id }) => verdict === "unknown" && CORE.has(id));
  }
  failOn("Required, but not shown to hold", ({ id, verdict }) => selection.required.has(id) && verdict !== "holds");
  if (reasons.length === 0 && !rules.some(({ verdict }) => verdict === "holds"))
    reasons.push("No rule held, so nothing was shown to work.");
  return {
    format: "turnwire-report",
    version: 1,
    verdict: reasons.length === 0 ? "pass" : "fail",
    reasons,
    warnings: run.warnings,
    rules,
  };
}
