import type { Facts } from "../tracking/facts.js";
import type { WorkerChecker, WorkerHandlers } from "./rule.js";

/** The checker of a rule that says: a worker answers this kind of line with `error`, and goes on. */
export function answersWithError(c: WorkerChecker, kind: Facts["unreadable"]["why"], what: string): WorkerHandlers {
  let newest: (() => boolean) | undefined;
  return {
    unreadable({ line, why, answered }) {
      if (why !== kind) {
        // An error names no command, so the one for this line may be credited to an earlier line that got none.
        if (newest?.() === false) c.mayExplain(line);
        return;
      }
      newest = answered;
      c.holdIfHandled(line);
      c.expect({ from: line, expected: `an error for this ${what}`, met: answered, also: ["frame:survives-garbage"] });
    },
  };
}
