import { isCount } from "@turnwire/protocol";
import { type Counts, comparable, countsOf, describeCounts, differ } from "../../wire/counts.js";
import { type WorkerBlame, workerRules } from "./rule.js";
import { CANCEL, HOLD, OVER_BUDGET, SAY, TWO_TURNS } from "./steps.js";

const WITH_COUNTERS = new Set(["agent.ready", "turn.started", "agent.idle"]);

export const counterRules = workerRules(
  {
    id: "counter:range",
    level: "MUST",
    text: "`lifetime_turns` and `current_run_turns` are JSON integers from 0 to 2^53 − 1, and stay at the top if they reach it.",
    hint: "Keep the counters in 64-bit integers, raise none past 2^53 − 1, and send them as numbers.",
    unseen: "The worker reported no counter.",
    scenarios: [
      { launch: { lifetime_turns: 2 ** 31 - 1 }, steps: [SAY] },
      { launch: { lifetime_turns: 2 ** 53 - 1, current_run_turns: 2 ** 53 - 2 }, steps: [SAY, SAY] },
    ],
    check: (c) => ({
      event({ line, type, payload }) {
        if (!WITH_COUNTERS.has(type) || payload.nested_turn === true) return;
        for (const name of ["lifetime_turns", "current_run_turns"]) {
          if (isCount(payload[name])) c.hold();
          else if (name in payload) c.violate(`Expected ${name} to be an integer from 0 to 2^53 − 1.`, line);
        }
      },
    }),
  },
  {
    id: "counter:step",
    level: "MUST",
    text: "Both counters rise by one for each admitted turn, and for nothing else: not for a refusal, a duplicate or a nested turn.",
    hint: "Raise the counters where the turn is admitted, after every test that can refuse it and before turn.started.",
    unseen: "No turn was admitted whose counters could be compared.",
    scenarios: [TWO_TURNS, OVER_BUDGET, { steps: [HOLD, { ...SAY, new_run: true }, CANCEL] }],
    check(c) {
      const { state } = c;
      // A worker that misreports its first counters may still count from the true ones.
      const blame = (first: boolean): WorkerBlame => ({
        after: [state.duplicateAnswer?.line],
        also: first ? ["counter:range", "counter:resumed"] : ["counter:range"],
      });
      const next = (count: number | undefined): number | undefined =>
        count === undefined ? undefined : Math.min(count + 1, Number.MAX_SAFE_INTEGER);
      return {
        admitted({ turn, before, reported }) {
          if (turn.start?.resume?.count) return;
          // Where a start has new_run, or is not on record, the run's counter is not this rule's to judge.
          const expected: Counts = {
            lifetime: next(before.lifetime),
            run: turn.start?.newRun === false ? next(before.run) : undefined,
          };
          if (differ(expected, reported)) {
            const context = [state.ended.at(-1)?.idle ?? state.ready, turn.start?.line];
            c.violate(`Expected ${describeCounts(expected)}.`, turn.opened, context, blame(turn.index === 1));
          } else if (expected.lifetime !== undefined && reported.lifetime !== undefined) c.hold();
        },
        idle({ line, turn, reported, before }) {
          // A start that is on its way may have been counted already.
          if (turn === undefined || state.pending.length > 0) return;
          const detail = `Expected ${describeCounts(turn.counts)}: no turn was admitted since.`;
          if (differ(turn.counts, reported) && differ(before, reported))
            c.violate(detail, line, [turn.opened], blame(false));
        },
      };
    },
  },
  {
    id: "counter:resumed",
    level: "MUST",
    text: "`agent.ready` reports the counters of the launch, so that a restart resets neither of them.",
    hint: "Start from the counters in TURNWIRE_LAUNCH, or pass {lifetime_turns} and {current_run_turns} in the worker's arguments.",
    unseen: "No launch gave the worker counters above 0.",
    scenarios: [{ launch: { max_turns: 1, lifetime_turns: 7, current_run_turns: 2 }, steps: [SAY] }],
    check: (c) => ({
      ready({ line, payload }) {
        const given = countsOf({ ...c.state.launch });
        const reported = countsOf(payload);
        if (differ(given, reported))
          c.violate(`Expected ${describeCounts(given)}, as in the launch.`, line, [c.state.spawned]);
        else if (comparable(given, reported) && given.lifetime !== 0) c.hold();
      },
    }),
  },
);
