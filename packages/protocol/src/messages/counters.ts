import type { Count } from "./envelope.js";

/** A worker's two turn counters. Both rise by one for each admitted turn, and for nothing else. */
export interface Counters {
  /** Turns admitted over the agent's whole life, across restarts. */
  lifetime_turns: Count;
  /** Turns admitted since the last `new_run`. */
  current_run_turns: Count;
}

/** Whether a value is a valid counter. A reader ignores an invalid one, and keeps the value that it had. */
export function isCount(value: unknown): value is Count {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
