import type { Line } from "./evidence.js";

/** One fault, and the rules that may be behind it, the likeliest first. */
export interface Finding {
  readonly suspects: readonly string[];
  readonly detail: string;
  readonly offending: Line;
  readonly context: readonly Line[];
}

/** What a transcript, or a set of them, has shown. */
export class Findings<Found extends Finding = Finding> {
  /** The rules whose situation arose, and was handled correctly. */
  readonly held = new Set<string>();
  /** The rules for which a slow machine may have hidden a fault. */
  readonly inconclusive = new Set<string>();
  /** The first finding for each list of suspects, so that many faults of one kind take no more memory than one. */
  readonly found = new Map<string, Found>();

  add(finding: Found, better?: (earlier: Found) => boolean): void {
    const key = finding.suspects.join();
    const earlier = this.found.get(key);
    if (earlier === undefined || better?.(earlier)) this.found.set(key, finding);
  }

  merge(this: Findings, other: Findings): void {
    this.addEvidence(other);
    for (const finding of other.found.values()) this.add(finding);
  }

  /** Adds the rules that held or were inconclusive in `other`, and none of its faults. */
  addEvidence(other: Findings): void {
    for (const rule of other.held) this.held.add(rule);
    for (const rule of other.inconclusive) this.inconclusive.add(rule);
  }

  /**
   * Gives each fault to one rule, the simplest cases first. `blockedBy` maps a rule that was suspected, but whose
   * finding another rule explains, to that rule.
   */
  blame(): { violated: Map<string, Found>; blockedBy: Map<string, string> } {
    const violated = new Map<string, Found>();
    const blockedBy = new Map<string, string>();
    const ranked = [...this.found].sort(
      ([a, one], [b, other]) => one.suspects.length - other.suspects.length || (a < b ? -1 : 1),
    );
    for (const [, finding] of ranked) {
      const [first = ""] = finding.suspects;
      const cause = finding.suspects.find((rule) => violated.has(rule));
      if (cause === undefined) violated.set(first, finding);
      else if (!violated.has(first)) blockedBy.set(first, cause);
    }
    return { violated, blockedBy };
  }
}
