import type { Facts } from "../../judge/facts.js";
import type { Checker, Handlers } from "../rule.js";

/** The checker of a rule that says: a worker answers this kind of line with `error`, and goes on. */
export function answersWithError(c: Checker, kind: Facts["unreadable"]["why"], what: string): Handlers {
  let newest: (() => boolean) | undefined;
  return {
    unreadable({ line, why, answered }) {
      if (why !== kind) {
        // An error names no command, so the one for this line may be credited to an earlier line that got none.
        if (newest?.() === false) c.doubt(line);
        return;
      }
      newest = answered;
      c.stress(line);
      c.expect({ from: line, expected: `an error for this ${what}`, met: answered, also: ["frame:survives-garbage"] });
    },
  };
}
