import { isCount } from "@turnwire/protocol";
import type { Fields } from "../../base/json.js";

export const UNKNOWN_COUNTS: Counts = { lifetime: undefined, run: undefined };

/** The counters of a payload, as a reader takes them: one that is out of range is absent. */
export function countsOf({ lifetime_turns: lifetime, current_run_turns: run }: Fields): Counts {
  return { lifetime: isCount(lifetime) ? lifetime : undefined, run: isCount(run) ? run : undefined };
}

/** Whether both counters are known on both sides. */
export function comparable(one: Counts, other: Counts): boolean {
  return [one.lifetime, one.run, other.lifetime, other.run].every((count) => count !== undefined);
}

/** Whether a counter that is known on both sides differs. */
export function differ(one: Counts, other: Counts): boolean {
  return (
    (one.lifetime ?? other.lifetime) !== (other.lifetime ?? one.lifetime) ||
    (one.run ?? other.run) !== (other.run ?? one.run)
  );
}

export function describeCounts({ lifetime, run }: Counts): string {
  return `lifetime_turns ${lifetime ?? "unknown"} and current_run_turns ${run ?? "unknown"}`;
}

/** Counters that can be believed. One that was never reported, or has been lost track of, is undefined. */
export interface Counts {
  readonly lifetime: number | undefined;
  readonly run: number | undefined;
}
