import type { Script } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { Request, Turn } from "../tracking/entities.js";
import { isUndisturbed } from "../tracking/script-position.js";
import type { WorkerState } from "../tracking/state.js";
import { budgetOf, ceilingOf, openRequests, reportsOf, tokensOf } from "../tracking/track-request.js";
import { CALL, doing, REPLY, SPAWN } from "./delegation-steps.js";
import { type WorkerChecker, workerRules } from "./rule.js";
import { rulesBefore } from "./script-segments.js";
import { PING } from "./steps.js";

const CEILING = 1000;
const UNSEEN = "No metered turn sent usage.report. That takes a worker that also lists policy.";
const BASICS = rulesBefore("meter:reported");

/** Starts a turn with a budget of 100 tokens, whose first model call uses this many. */
function metered(tokens: number, ...then: Script): Step {
  return doing([{ use_tokens: tokens }, ...then], { token_budget: 100, token_ceiling: CEILING });
}

const grant = (budget: number): Step => ({ ...REPLY, token_budget: budget });

/** The script of a metered turn. It is empty if the worker is not known to act it out. */
function scriptOf(state: WorkerState, turn: Turn): Script {
  return (state.scripted && ceilingOf(state, turn) !== undefined && turn.start?.script) || [];
}

/** The tokens that the first `calls` model calls of a script use, or all of them. */
function tokensIn(script: Script, calls?: number): number {
  const counts = script.flatMap((step) => ("use_tokens" in step ? step.use_tokens : []));
  return counts.slice(0, calls).reduce((sum, count) => sum + count, 0);
}

function isDenied({ used = 0, reply }: Request): boolean {
  return reply?.binding === true && (reply.budget ?? used) < used;
}

function expectRequestOrResult(c: WorkerChecker, turn: Turn, from: Line, expected: string, also: string[]): void {
  const met = (): boolean => turn.result !== undefined || openRequests(c.state).length > 0;
  const waived = (): boolean => turn.cancel !== undefined;
  c.expect({ from, expected, context: [turn.start?.line], met, waived, also, proves: () => false });
}

export const meterRules = workerRules(
  {
    id: "meter:reported",
    level: "MUST",
    text: "A turn whose policy has `token_ceiling` sends `usage.report` after each model call, with all that the turn has used so far.",
    hint: "Send the turn's running count, not that of the last call, from the code that adds to it. Or take meter out of agent.ready.",
    needsScripts: true,
    unseen: UNSEEN,
    scenarios: [{ steps: [metered(30, CALL, { use_tokens: 40 }), REPLY] }],
    check(c) {
      const { state } = c;
      const judge = (line: Line, turn: Turn, expected: number, mayBeMore: boolean): void => {
        const last = reportsOf(state, turn).at(-1);
        // The host of a resumed turn already knows what the earlier workers used.
        const { input_tokens: input = 0, output_tokens: output = 0 } = turn.start?.resume?.usage ?? {};
        const reported = last?.used ?? input + output;
        const detail = `Expected a usage.report of ${expected} tokens in all, but the turn has reported ${reported}.`;
        if (reported < expected || (reported > expected && !mayBeMore))
          c.violate(detail, line, [turn.start?.line, last?.line], { also: BASICS });
        else if (last !== undefined) c.hold();
      };
      return {
        admitted({ turn }) {
          if (tokensIn(scriptOf(state, turn)) > 0) expectRequestOrResult(c, turn, turn.opened, "usage.report", BASICS);
        },
        request({ request: { line, turn, type } }) {
          if (type !== "usage.report" || turn === undefined) return;
          const [script, reports] = [state.interprets ? scriptOf(state, turn) : [], reportsOf(state, turn)];
          if (script.length > 0) judge(line, turn, tokensIn(script, reports.length), false);
          else judge(line, turn, reports.at(-2)?.used ?? 0, true);
        },
        result({ line, turn, payload }) {
          if (ceilingOf(state, turn) === undefined || payload.status !== "succeeded") return;
          judge(line, turn, Math.max(tokensIn(scriptOf(state, turn)), tokensOf(payload.usage) ?? 0), true);
        },
      };
    },
  },
  {
    id: "meter:waits",
    level: "MUST",
    text: "Until a `usage.report` has its reply, its turn starts no model call. If the report is above the turn's budget, it also starts no tool call or request, and doesn't succeed.",
    hint: "Await the reply before each model call, and before anything else while the count is above the last budget.",
    needsScripts: true,
    unseen: UNSEEN,
    scenarios: [
      { steps: [metered(150, CALL), PING, grant(200), metered(150), PING, grant(200)] },
      { steps: [metered(150, SPAWN), PING, grant(200), REPLY] },
    ],
    check(c) {
      const { state } = c;
      const judge = (line: Line, turn: Turn | undefined, what: string, evenWithinBudget = false): void => {
        const budget = turn && budgetOf(turn);
        if (budget === undefined || !state.commandsRecorded) return;
        const open = reportsOf(state, turn).find(
          ({ reply, used = 0 }) => reply === undefined && (evenWithinBudget || used > budget.most),
        );
        const detail = `Expected ${what} to wait: the turn's usage.report has had no reply.`;
        if (open !== undefined) c.violate(detail, line, [open.line], { also: [...BASICS, "meter:reported"] });
      };
      return {
        event({ line, type, payload }) {
          if (type === "turn.started" && payload.nested_turn) judge(line, state.running, "the model call", true);
        },
        tool: ({ line, turn }) => judge(line, turn, "the tool call"),
        request({ request }) {
          if (request.type !== "usage.report") judge(request.line, request.turn, "the request");
        },
        result({ line, turn, payload }) {
          if (payload.status === "succeeded") judge(line, turn, "the turn's success");
        },
        reply({ request }) {
          if (request.type === "usage.report") c.hold();
        },
      };
    },
  },
  {
    id: "meter:budget",
    level: "MUST",
    text: "A metered turn is past its budget if the reply to a report has a `token_budget` below what it reported, or if it is above its `token_ceiling`. Then, and only then, it ends as `canceled` with the cause `budget`.",
    hint: "Compare the count with the ceiling after each model call, and with the budget only when the report's reply comes. The host may raise it.",
    needsScripts: true,
    unseen: UNSEEN,
    scenarios: [
      {
        steps: [metered(150), grant(150), metered(150, CALL), grant(149), metered(50, CALL, { hold: true }), grant(40)],
      },
      { steps: [metered(CEILING), grant(CEILING), metered(CEILING + 1, CALL), REPLY] },
    ],
    check(c) {
      const { state } = c;
      const also = [...BASICS, "meter:reported", "meter:waits"];
      return {
        reply({ line, request, turn }) {
          const script = scriptOf(state, turn);
          if (script.length > 0 && (isDenied(request) || !script.some((step) => "hold" in step)))
            expectRequestOrResult(c, turn, line, "the turn to go on or to stop after this reply", also);
        },
        result({ line, turn, payload: { status, cause, usage } }) {
          const [ceiling, budget, script] = [ceilingOf(state, turn), budgetOf(turn), scriptOf(state, turn)];
          if (ceiling === undefined || budget === undefined || !isUndisturbed(state, turn)) return;
          const used = Math.max(tokensIn(script), tokensOf(usage) ?? 0);
          const denied = reportsOf(state, turn).find(isDenied);
          const stopped = status === "canceled" && cause === "budget";
          const context = [turn.start?.line, denied?.line, denied?.reply?.line];
          // A reply that lowers the budget may cross the end of a turn that had no need to wait for it.
          const mustStop = used > ceiling || (denied?.used ?? 0) > budget.most;
          if (stopped === (used > ceiling || denied !== undefined)) {
            if (stopped) c.hold();
          } else if (stopped && script.length > 0) {
            c.violate("Expected the turn to go on: no reply has left it past its budget.", line, context, { also });
          } else if (!stopped && mustStop && (status !== "failed" || state.interprets)) {
            c.violate("Expected the status canceled with the cause budget.", line, context, { also });
          }
        },
      };
    },
  },
);
