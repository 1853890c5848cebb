import { isCount } from "@turnwire/protocol";
import type { WorkerState } from "../tracking/state.js";
import { workerRules } from "./rule.js";
import { OVER_BUDGET, SAY } from "./steps.js";
import { idleObligation } from "./turn-end.js";

/**
 * How long after a refusal agent.idle may come. A refusal has nothing to clean up, so a worker that is still reading
 * commands after this time has left the event out.
 */
const REFUSAL_IDLE_MS = 1000;

/** A wrong count leads to a wrong decision on the budget. */
const MISCOUNTED = { also: ["counter:range", "counter:step", "counter:resumed", "budget:new-run"] };

function isSpent({ maxTurns }: WorkerState, run: number | undefined): boolean {
  return maxTurns > 0 && run !== undefined && run >= maxTurns;
}

export const budgetRules = workerRules(
  {
    id: "budget:enforced",
    level: "MUST",
    text: "When `max_turns` is above 0 and the run has used it up, and only then, a worker refuses a `turn.start` without `new_run` as `max_turns`, and sends a failed `turn.result` for it. `agent.ready` reports that limit, or a stricter one of the worker's own.",
    hint: "Refuse when current_run_turns >= max_turns. Take the limit from TURNWIRE_LAUNCH, or pass {max_turns} in the worker's arguments.",
    unseen: "No run used up its turns.",
    scenarios: [OVER_BUDGET, { launch: { max_turns: 3, lifetime_turns: 9, current_run_turns: 2 }, steps: [SAY, SAY] }],
    check: (c) => ({
      ready({ line, payload: { max_turns: reported } }) {
        const given = c.state.launch?.max_turns ?? 0;
        if (given > 0 && isCount(reported) && (reported === 0 || reported > given)) {
          c.violate(`Expected max_turns ${given}, as in the launch.`, line, [c.state.spawned]);
        }
      },
      start({ start }) {
        const { state } = c;
        if (start.resume?.count) return;
        if (start.kind === "valid" && !start.newRun && state.running === undefined && isSpent(state, state.counts.run))
          c.addSuspect(start.line);
      },
      admitted({ turn, before }) {
        if (turn.start?.newRun !== false || turn.start.resume?.count || !isSpent(c.state, before.run)) return;
        const detail = `Expected a refusal as max_turns: the run had used ${before.run} of ${c.state.maxTurns} turns.`;
        c.violate(detail, turn.opened, [c.state.ready, turn.start.line], MISCOUNTED);
      },
      refused({ line, start, turn }) {
        if (turn === undefined) return;
        const { maxTurns, counts, ready } = c.state;
        if (start?.newRun === false && counts.run !== undefined && !isSpent(c.state, counts.run)) {
          const used = maxTurns === 0 ? "there is no limit" : `the run had used ${counts.run} of ${maxTurns} turns`;
          c.violate(`Expected the turn to start: ${used}.`, line, [ready, start.line], MISCOUNTED);
        }
        c.expect({
          from: line,
          expected: "a failed turn.result after this refusal",
          context: [start?.line],
          met: () => turn.result !== undefined,
          skipped: () => turn.earlyIdle !== undefined,
        });
      },
      result({ line, turn, payload }) {
        if (turn.origin === "refused" && (payload.status === "succeeded" || payload.status === "canceled")) {
          c.violate("Expected the status failed for a turn that was refused.", line, [turn.opened]);
        }
      },
    }),
  },
  {
    id: "budget:idle-after-reject",
    level: "MUST",
    text: "After the result of a `max_turns` refusal, a worker sends `agent.idle`. Without it, queued follow-ups wait for ever.",
    hint: "End the max_turns branch as a turn ends: error, turn.result, then agent.idle with the counters unchanged.",
    unseen: "No turn was refused for max_turns.",
    scenarios: [OVER_BUDGET],
    check: (c) => ({
      result({ line, turn }) {
        if (turn.origin !== "refused") return;
        const { state } = c;
        const obligation = idleObligation(state, turn, line);
        const readLater = (): boolean => {
          const { lastAnswered: command, stops } = state;
          if (command === undefined || stops.some((stop) => stop.line.number < command.number)) return false;
          return command.record.at - line.record.at >= REFUSAL_IDLE_MS;
        };
        c.expect({
          ...obligation,
          also: ["turn:idle-after-result"],
          skipped: () => obligation.skipped?.() || readLater(),
        });
      },
    }),
  },
  {
    id: "budget:new-run",
    level: "MUST",
    text: "`new_run: true` sets `current_run_turns` to 0 before the budget is tested, so the turn is admitted as the first of its run.",
    hint: "Reset current_run_turns after the busy test and before the budget test. Leave lifetime_turns alone.",
    unseen: "No turn began a new run after an earlier one.",
    scenarios: [{ launch: { max_turns: 1 }, steps: [SAY, { ...SAY, new_run: true }] }],
    check: (c) => ({
      admitted({ turn, before, reported }) {
        if (!turn.start?.newRun || turn.start.resume?.count || reported.run === undefined) return;
        if (reported.run !== 1)
          c.violate("Expected current_run_turns 1 in a new run.", turn.opened, [turn.start.line], {
            also: ["counter:step"],
          });
        else if (before.run !== 0) c.hold();
      },
      refused({ line, start, reason }) {
        if (reason === "max_turns" && start?.newRun)
          c.violate("Expected the turn to start: it begins a new run.", line, [start.line]);
      },
    }),
  },
);
