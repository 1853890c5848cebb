/** Long enough for a healthy answer, which keeps the rest of a scenario useful. */
export const SHORT_WAIT_MS = 150;

/** Once a wait has run out, the same fault would cost the full limit in every scenario. This shortens those waits. */
export class Patience {
  readonly #lapsed = new Map<string, readonly string[]>();

  learn(suspects: readonly string[]): void {
    this.#lapsed.set(suspects.join(), suspects);
  }

  /** A wait is short only if it could show nothing plainer than what has been shown. */
  limit(suspects: readonly string[], limitMs: number): number {
    for (const lapsed of this.#lapsed.values()) {
      if (lapsed.every((rule) => suspects.includes(rule))) return Math.min(limitMs, SHORT_WAIT_MS);
    }
    return limitMs;
  }
}
