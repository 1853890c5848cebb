import type { Scenario } from "@turnwire/protocol/files";
import { textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { Turn } from "../tracking/entities.js";
import type { Facts } from "../tracking/facts.js";
import { asksFor, isUndisturbed, positionOf, type ScriptPosition } from "../tracking/script-position.js";
import { effectOf, shapeOf, wholeOutput } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { budgetOf, fixedBudgetOf, tokensOf } from "../tracking/track-request.js";
import { CALL, doing, SPAWN } from "./delegation-steps.js";
import { workerRules } from "./rule.js";
import { expectNextStep, otherCausesOf } from "./script-segments.js";
import { CANCEL, HOLD } from "./steps.js";

const BUDGET = { token_budget: 100 };
const OVERSPENT: Scenario = {
  steps: [
    doing([{ use_tokens: 101 }, CALL], BUDGET),
    doing([{ use_tokens: 60 }, CALL, { use_tokens: 60 }, CALL], BUDGET),
    doing([{ use_tokens: 1 }], { token_budget: 0 }),
  ],
};
const SPENT_EXACTLY: Scenario = {
  steps: [
    doing([{ use_tokens: 100 }], BUDGET),
    doing([{ use_tokens: 100 }], BUDGET),
    doing([{ use_tokens: 0 }], { token_budget: 0 }),
  ],
};

/** Whether the turn went past its budget, by its script or by its own count. */
export function isOverspent(state: WorkerState, { turn, payload }: Facts["result"]): boolean {
  const budget = fixedBudgetOf(state, turn);
  if (budget === undefined) return false;
  const position = positionOf(state, turn);
  // A scripted turn has no tokens but its script's, and a wrong count of those has a rule of its own.
  if (position?.at === "overspent" || (position !== undefined && state.interprets)) return position.at === "overspent";
  const used = tokensOf(payload.usage) ?? 0;
  // No model call starts between a spawn and its reply, so a turn that has used more since has read the reply.
  const knewLatest = used > (budget.setBy?.used ?? Number.POSITIVE_INFINITY);
  return used > (knewLatest ? budget.latest : budget.most);
}

/** Whether the output has the text that the script says next, after the point at which it must stop. */
function saidMore(state: WorkerState, fact: Facts["result"], { rest, said }: ScriptPosition): boolean {
  const next = shapeOf(effectOf(rest.filter((step) => "say" in step).slice(0, 1)).text);
  // All ASCII has the same shape, so only a text with other characters can be recognized.
  return (
    /[^x]/.test(next) &&
    said.length === 1 &&
    !said.join("").includes(next) &&
    wholeOutput(state, fact)?.includes(next) === true
  );
}

export const policyBudgetRules = workerRules(
  {
    id: "policy:budget-stops",
    level: "MUST",
    text: "A turn whose tokens are above its `token_budget` starts no further model call, tool call or request. Its result is `canceled` with the cause `budget`, and keeps its output.",
    hint: "Add up input and output tokens after each model call, and compare before you run its tool calls. A budget of 0 is a budget.",
    needsScripts: true,
    unseen: "No turn went past its budget.",
    scenarios: [OVERSPENT, { steps: [doing([{ use_tokens: 101 }, SPAWN], BUDGET)] }],
    check(c) {
      const { state } = c;
      const violate = (detail: string, line: Line, turn: Turn): void =>
        c.violate(
          detail,
          line,
          [turn.start?.line, turn.budget?.setBy?.reply?.line],
          otherCausesOf("policy:budget-stops", turn),
        );
      const stopped = (turn: Turn): ScriptPosition | undefined => {
        const position = positionOf(state, turn);
        return position?.at === "overspent" ? position : undefined;
      };
      return {
        ...expectNextStep(c, "policy:budget-stops"),
        tool({ line, turn, name }) {
          const position = stopped(turn);
          if (position === undefined || turn.start?.policy?.denied_tools?.includes(name)) return;
          if ((turn.calls?.scripted.get(name) ?? 0) > (position.calls.get(name) ?? 0))
            violate("Expected no tool call: the turn is past its budget.", line, turn);
        },
        request({ request }) {
          const { turn, used = 0, line } = request;
          if (turn === undefined) return;
          const position = stopped(turn);
          const scripted =
            position?.rest.some((step) => asksFor(step, request)) && !position.requests.includes(request);
          const counted = !state.interprets && used > (fixedBudgetOf(state, turn)?.most ?? used);
          if (scripted || counted) violate("Expected no request: the turn is past its budget.", line, turn);
        },
        result(fact) {
          const { line, turn, payload } = fact;
          if (!isOverspent(state, fact) || !isUndisturbed(state, turn)) return;
          const position = stopped(turn);
          // The model call that overshot may also have failed, and so may one that was not of the script.
          if (payload.status === "failed" && (position === undefined || (!state.interprets && position.calls.size > 0)))
            return;
          if (payload.status !== "canceled" || payload.cause !== "budget")
            violate("Expected the status canceled with the cause budget: the turn is past its budget.", line, turn);
          else if (position !== undefined && saidMore(state, fact, position))
            violate("Expected the turn to stop once it was past its budget, but it said more.", line, turn);
          else if (turn.firstDelta !== undefined && textOf(payload.output)?.trim() === "")
            violate("Expected the result's output to hold what the turn had streamed.", line, turn);
          else c.hold();
        },
      };
    },
  },
  {
    id: "policy:budget-exact",
    level: "MUST",
    text: "A turn that has used no more than its `token_budget` is not stopped for it, even if it has used exactly that.",
    hint: "Stop when used > budget, and count each turn from 0.",
    needsScripts: true,
    unseen: "No turn used exactly its budget.",
    scenarios: [SPENT_EXACTLY],
    check: (c) => ({
      result({ line, turn, payload }) {
        const { state } = c;
        const [budget, position] = [fixedBudgetOf(state, turn), positionOf(state, turn)];
        if (budget === undefined || position?.at === "overspent" || !isUndisturbed(state, turn)) return;
        // An agent may make model calls of its own beside those of the script, so its own count decides.
        const used = state.interprets && position !== undefined ? position.tokens : tokensOf(payload.usage);
        if (used === budget.latest && payload.status === "succeeded") c.hold();
        if (used === undefined || payload.cause !== "budget") return;
        // Below its budget, a turn of real work may have met a limit of the worker's own.
        if (position === undefined ? used !== budget.least : used > budget.latest) return;
        const detail = `Expected the turn to go on: it has used ${used} tokens, which is not above its budget.`;
        c.violate(
          detail,
          line,
          [turn.start?.line, budget.setBy?.reply?.line],
          otherCausesOf("policy:budget-exact", turn),
        );
      },
    }),
  },
  {
    id: "policy:usage-reported",
    level: "MUST",
    text: "Under a `token_budget` a turn's result has its `usage`, whatever its status, with the overshoot included and also if it is zero.",
    hint: "Count each turn's tokens from 0, and put them in every result. A host takes a turn without usage to have spent all that it was allowed.",
    unseen: "No turn had a token_budget.",
    scenarios: [
      OVERSPENT,
      {
        steps: [
          doing([], BUDGET),
          doing([{ use_tokens: 7 }, { fail: "on purpose" }], BUDGET),
          { ...HOLD, policy: BUDGET },
          CANCEL,
        ],
      },
    ],
    check: (c) => ({
      result({ line, turn, payload }) {
        const { state } = c;
        if (turn.origin !== "admitted" || budgetOf(turn) === undefined) return;
        const violate = (detail: string, ...also: string[]): void =>
          c.violate(detail, line, [turn.start?.line], {
            also: otherCausesOf("policy:usage-reported", turn, ...also).also,
          });
        const used = tokensOf(payload.usage);
        const position = isUndisturbed(state, turn) ? positionOf(state, turn) : undefined;
        const ended =
          { end: "succeeded", fail: "failed", overspent: "canceled" }[position?.at as string] === payload.status;
        if (payload.usage === undefined) violate("Expected usage in the result: the turn has a token_budget.");
        else if (used === undefined) return;
        else if (
          position !== undefined &&
          ended &&
          (state.interprets ? used !== position.tokens : used < position.tokens)
        )
          violate(
            `Expected a usage of ${position.tokens} tokens, as the script used, but it has ${used}.`,
            "policy:budget-stops",
            "policy:budget-exact",
            "delegate:budget-replaced",
          );
        else c.hold();
      },
    }),
  },
);
