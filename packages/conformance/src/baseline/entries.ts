import type { Baseline, BaselineEntry, RuleResult } from "@turnwire/protocol/files";

/** A baseline's entries by rule id, in the file's order. */
export type Entries = ReadonlyMap<string, BaselineEntry>;

export function entriesOf(baseline: Baseline | undefined): Entries {
  return new Map(Object.entries(baseline?.rules ?? {}));
}

/** The entries whose rule holds or doesn't exist. An entry whose rule is unknown or was not judged is not stale. */
export function staleIn(entries: Entries, rules: readonly RuleResult[], ruleIds: ReadonlySet<string>): string[] {
  const held = new Set(rules.filter(({ verdict }) => verdict === "holds").map(({ id }) => id));
  return [...entries].filter(([id, { flaky }]) => !ruleIds.has(id) || (held.has(id) && !flaky)).map(([id]) => id);
}

/** The entries that make these verdicts pass. An entry that is still needed keeps its reason. */
export function updated(entries: Entries, rules: readonly RuleResult[], ruleIds: ReadonlySet<string>): Entries {
  const next = new Map(entries);
  for (const id of staleIn(entries, rules, ruleIds)) next.delete(id);
  for (const { id, verdict, detail, source } of rules) {
    if (verdict !== "violated" || next.has(id)) continue;
    // No directed scenario showed the fault, so another seed may miss it.
    const flaky = source?.startsWith("generated sequence ");
    next.set(id, { reason: `TODO: say why this is accepted. ${detail}`, ...(flaky && { flaky }) });
  }
  return next;
}
