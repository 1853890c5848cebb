/**
 * A violation that is known, and accepted for now.
 * @additionalProperties false
 */
export interface BaselineEntry {
  /**
   * Why it is accepted, or where its fix is tracked.
   * @pattern \S
   */
  reason: string;
  /** The violation doesn't show in every run, so a run in which the rule holds doesn't make this entry stale. */
  flaky?: boolean;
}

/**
 * What `--baseline` reads and `--update-baseline` writes.
 * @additionalProperties false
 */
export interface Baseline {
  $schema?: string;
  format: "turnwire-baseline";
  version: 1;
  /** The entries, by rule id. */
  rules: { [id: string]: BaselineEntry };
}
