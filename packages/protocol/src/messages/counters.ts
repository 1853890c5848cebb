import type { Count } from "./envelope.js";

/** Both rise by one for each admitted turn, and for nothing else. */
export interface Counters {
  /** Turns admitted over the agent's whole life, across restarts. */
  lifetime_turns: Count;
  /** Turns admitted since the last `new_run`. */
  current_run_turns: Count;
}

/** Whether a counter may be believed. A reader keeps the value that it had in place of any other. */
export function isCount(value: unknown): value is Count {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
