import type { Baseline, BaselineEntry, RuleResult } from "@turnwire/protocol/files";
import { ALL_RULES } from "../rules/index.js";

/** A baseline's entries by rule id, in the file's order. */
export type Entries = ReadonlyMap<string, BaselineEntry>;

const RULE_IDS = new Set(ALL_RULES.map(({ id }) => id));

export function entriesOf(baseline: Baseline | undefined): Entries {
  return new Map(Object.entries(baseline?.rules ?? {}));
}

export function namesRule(id: string): boolean {
  return RULE_IDS.has(id);
}

/** The entries that excuse nothing any more. One whose rule is unknown, or is not among `rules`, may still. */
export function staleIn(entries: Entries, rules: readonly RuleResult[]): string[] {
  const held = new Set(rules.filter(({ verdict }) => verdict === "holds").map(({ id }) => id));
  return [...entries].filter(([id, { flaky }]) => !namesRule(id) || (held.has(id) && !flaky)).map(([id]) => id);
}

/** The entries under which these verdicts pass. Those that stay are untouched. */
export function updated(entries: Entries, rules: readonly RuleResult[]): Entries {
  const next = new Map(entries);
  for (const id of staleIn(entries, rules)) next.delete(id);
  for (const { id, verdict, detail, source } of rules) {
    if (verdict !== "violated" || next.has(id)) continue;
    // No directed scenario brought it about, so another seed may miss it.
    const flaky = source?.startsWith("generated sequence ");
    next.set(id, { reason: `TODO: say why this is accepted. ${detail}`, ...(flaky && { flaky }) });
  }
  return next;
}
