import type { Line } from "./state.js";

/** One fault, and the rules that may be behind it, the likeliest first. */
export interface Finding {
  readonly suspects: readonly string[];
  readonly detail: string;
  readonly offending: Line;
  readonly context: readonly Line[];
}

/** What a transcript, or a set of them, has shown. */
export class Findings<Found extends Finding = Finding> {
  readonly held = new Set<string>();
  /** Rules for which a slow machine may have hidden a fault. */
  readonly blurred = new Set<string>();
  /** The first finding for each list of suspects, so a flood of faults takes no more room than one. */
  readonly found = new Map<string, Found>();

  add(finding: Found, better?: (earlier: Found) => boolean): void {
    const key = finding.suspects.join();
    const earlier = this.found.get(key);
    if (earlier === undefined || better?.(earlier)) this.found.set(key, finding);
  }

  /** Takes over all that `other` has shown, but for its faults. */
  addEvidence(other: Findings): void {
    for (const rule of other.held) this.held.add(rule);
    for (const rule of other.blurred) this.blurred.add(rule);
  }

  /**
   * Gives each fault to one rule, the plainest cases first. `excused` maps a rule that was suspected, but whose
   * finding another rule explains, to that rule.
   */
  blame(): { violated: Map<string, Found>; excused: Map<string, string> } {
    const violated = new Map<string, Found>();
    const excused = new Map<string, string>();
    const ranked = [...this.found].sort(
      ([a, one], [b, other]) => one.suspects.length - other.suspects.length || (a < b ? -1 : 1),
    );
    for (const [, finding] of ranked) {
      const [first = ""] = finding.suspects;
      const cause = finding.suspects.find((rule) => violated.has(rule));
      if (cause === undefined) violated.set(first, finding);
      else if (!violated.has(first)) excused.set(first, cause);
    }
    return { violated, excused };
  }
}
