/** A shortened wait is still long enough for a healthy answer, which keeps the rest of a scenario useful. */
export const SHORT_WAIT_MS = 150;

/** Shortens the waits for faults that are known already, which would otherwise cost the full limit in every scenario. */
export class ShortWaits {
  readonly #knownFaults = new Map<string, readonly string[]>();

  learn(suspects: readonly string[]): void {
    this.#knownFaults.set(suspects.join(), suspects);
  }

  /** A wait is shortened only if its suspects include all those of a known fault, so it could show nothing new. */
  limit(suspects: readonly string[], limitMs: number): number {
    for (const known of this.#knownFaults.values()) {
      if (known.every((rule) => suspects.includes(rule))) return Math.min(limitMs, SHORT_WAIT_MS);
    }
    return limitMs;
  }
}
