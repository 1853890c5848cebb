import type { Scenario } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { Request, Steer } from "../tracking/entities.js";
import { isUndisturbed, positionOf } from "../tracking/script-position.js";
import { shapeOf } from "../tracking/script-text.js";
import { budgetOf, openRequests } from "../tracking/track-request.js";
import { isLater } from "../tracking/track-steer.js";
import { AWAIT_TASKS, CALL, DELEGATE, doing, NOTICE, REPLY, SPAWN, TOOL } from "./delegation-steps.js";
import { isOverspent } from "./policy-budget.js";
import { requestRules } from "./requests.js";
import { type WorkerRule, workerRules } from "./rule.js";
import { otherCausesOf, rulesBefore } from "./script-segments.js";
import { PING } from "./steps.js";

const NARROWED = { spawn: { agent: DELEGATE, prompt: "Do é part.", denied_tools: [TOOL], token_budget: 10 } };
/** The ping makes the kit read all that the worker wrote with its wait, so that none of it crosses the reply. */
const FANNED_OUT: Scenario = {
  steps: [doing([NARROWED, SPAWN, AWAIT_TASKS]), REPLY, REPLY, PING, REPLY, { ...doing([]), notice: true }],
};
const SHRINKS = { ...REPLY, token_budget: 60 };
/** The first turn meets its new budget exactly. The second passes it, but not if it counts from the reply. */
const BUDGETED: Scenario = {
  steps: [
    doing([{ use_tokens: 20 }, SPAWN, { use_tokens: 40 }], { token_budget: 100 }),
    PING,
    SHRINKS,
    doing([{ use_tokens: 20 }, SPAWN, { use_tokens: 41 }, CALL], { token_budget: 100 }),
    SHRINKS,
  ],
};
const NEEDS_POLICY = "That takes a worker that also lists policy.";

/** A notice crosses a wait if it was sent before the wait's reply, and the turn had not answered it before the wait. */
function crosses(notice: Steer, wait: Request): boolean {
  if (!notice.notice || !notice.binding || notice.repeat || wait.type !== "task.wait" || wait.turn === undefined)
    return false;
  const [sent, answered] = [notice.line.number, notice.answer?.number ?? Number.POSITIVE_INFINITY];
  return (
    !isLater(wait.turn, notice) &&
    sent < (wait.reply?.line.number ?? Number.POSITIVE_INFINITY) &&
    answered > wait.line.number
  );
}

export const delegateRules: WorkerRule[] = [
  ...requestRules({
    area: "delegate",
    step: SPAWN,
    all: FANNED_OUT,
    meanwhile: {
      text: "Under a budget, it starts no model call between a `task.spawn` and its reply.",
      scenario: BUDGETED,
      check: (c) => ({
        event({ line, type, payload }) {
          const { running, commandsRecorded } = c.state;
          if (type !== "turn.started" || payload.nested_turn !== true || !commandsRecorded) return;
          const spawn = openRequests(c.state).find((one) => one.type === "task.spawn");
          if (
            spawn !== undefined &&
            running !== undefined &&
            budgetOf(running) !== undefined &&
            isUndisturbed(c.state, running)
          )
            c.violate(
              "Expected no model call: the spawn's reply says what is left of the budget.",
              line,
              [spawn.line],
              { after: running.replies },
            );
        },
      }),
    },
  }),
  ...workerRules(
    {
      id: "delegate:usage-sent",
      level: "MUST",
      text: "Under a `token_budget`, `task.spawn` has `usage`: all that the turn has used so far.",
      hint: "Add the turn's running count to each spawn, with the model call that asked for it. The host shares out only what is left.",
      needsScripts: true,
      unseen: `No turn with a budget sent task.spawn. ${NEEDS_POLICY}`,
      scenarios: [BUDGETED],
      check: (c) => ({
        request({ request, payload }) {
          const { line, turn, type, used } = request;
          if (type !== "task.spawn" || turn === undefined || budgetOf(turn) === undefined) return;
          const position = positionOf(c.state, turn);
          const least = position?.requests.at(-1) === request ? position.tokens : 0;
          const violate = (detail: string): void =>
            c.violate(detail, line, [turn.start?.line], { also: rulesBefore("delegate:usage-sent") });
          if (payload.usage === undefined) violate("Expected usage in the payload: the turn has a token_budget.");
          else if (used !== undefined && used < least)
            violate(`Expected a usage of ${least} tokens, as the script has used, but it has ${used}.`);
          else if (used !== undefined) c.hold();
        },
      }),
    },
    {
      id: "delegate:budget-replaced",
      level: "MUST",
      text: "The `token_budget` of a reply replaces the turn's budget, and counts from the start of the turn.",
      hint: "Set the turn's budget to the reply's, and leave its count of tokens as it is.",
      needsScripts: true,
      unseen: `No turn went past a budget that a reply had set. ${NEEDS_POLICY}`,
      scenarios: [BUDGETED],
      check: (c) => ({
        // The rules of policy judge the budget. What they find after this reply is blamed on this rule.
        reply({ line, request, turn }) {
          if (turn.budget?.setBy === request && request.type !== "usage.report") c.addSuspect(line);
        },
        result(fact) {
          if (fact.turn.budget !== undefined && fact.payload.cause === "budget" && isOverspent(c.state, fact)) c.hold();
        },
      }),
    },
    {
      id: "delegate:outcomes-acked",
      level: "MUST",
      text: "A worker sends `request.ack` for a reply that has `outcomes`, after that reply and before the turn uses them.",
      hint: "Send request.ack {request_id} from the code that hands the outcomes to the turn. Without it, the host hands them over again.",
      needsScripts: true,
      unseen: "No reply with outcomes was acknowledged.",
      scenarios: [FANNED_OUT],
      check(c) {
        const { state } = c;
        // A turn of real work may have stopped waiting, and then rightly takes nothing. A script always takes them.
        let owed: Request | undefined;
        const used = (line: Line): void => {
          const turn = owed?.turn;
          if (turn !== undefined && owed?.ack === undefined && isUndisturbed(state, turn)) {
            const blame = otherCausesOf("delegate:refusal-continues", turn);
            c.violate(
              "Expected request.ack before the turn went on with the outcomes.",
              line,
              [owed?.line, owed?.reply?.line],
              blame,
            );
          }
          owed = undefined;
        };
        return {
          reply({ request, turn }) {
            if (request.reply?.hasOutcomes && positionOf(state, turn)?.requests.includes(request)) owed = request;
          },
          progress({ line, delta }) {
            // A worker with threads may still be writing what it said before the wait.
            if (delta !== undefined && owed !== undefined && saysEcho(owed, delta)) used(line);
          },
          result({ line, payload }) {
            if (payload.status === "succeeded") used(line);
            owed = undefined;
          },
          requestAck({ line, request }) {
            if (request?.reply?.hasOutcomes) c.hold();
            else if (request === undefined ? state.complete : request.reply === undefined && state.commandsRecorded)
              c.violate("Expected request_id to name a request that has had its reply.", line, [request?.line], {
                after: request?.turn?.replies,
              });
          },
        };
      },
    },
    {
      id: "delegate:wait-withdraws",
      level: "MUST",
      text: "A worker rejects each steer with `outcomes` that is waiting when it sends `task.wait`, or that comes while one is open.",
      hint: "Mark such a steer as a notice. Reject the waiting ones before you send task.wait, and new ones until its reply. The wait gets those outcomes.",
      needsScripts: true,
      unseen: "No notice crossed a task.wait. That takes a worker that also lists steer.",
      scenarios: [{ steps: [doing([AWAIT_TASKS]), NOTICE, REPLY, doing([SPAWN, AWAIT_TASKS]), NOTICE, REPLY, REPLY] }],
      check(c) {
        const { state } = c;
        const expectRejection = (notice: Steer, wait: Request, from: Line): void =>
          c.expect({
            from,
            expected: "steer_rejected for the notice, which the task.wait withdraws",
            context: [notice.line, wait.line],
            met: () => notice.answer !== undefined,
            // What was unread on an old connection may be dropped.
            waived: () => notice.line.number < (state.connected?.number ?? 0) || wait.turn?.result !== undefined,
            also: ["steer:answered", "delegate:responsive"],
          });
        return {
          steer({ steer }) {
            const wait = openRequests(state).find((one) => crosses(steer, one));
            if (wait !== undefined) expectRejection(steer, wait, steer.line);
          },
          request({ request }) {
            for (const steer of state.steers)
              if (crosses(steer, request)) expectRejection(steer, request, request.line);
          },
          steerAnswer({ line, steer, taken, turn }) {
            if (!taken || steer?.answer !== line) return;
            const wait = state.requests.find((one) => one.turn === turn && crosses(steer, one));
            if (wait !== undefined)
              c.violate("Expected steer_rejected: the task.wait has withdrawn this notice.", line, [
                steer.line,
                wait.line,
              ]);
          },
        };
      },
    },
  ),
];

/** Whether a delta repeats a request's reply. That shows only outside ASCII, since all ASCII has the same shape. */
function saysEcho({ reply }: Request, delta: string): boolean {
  const echo = reply?.echo ?? "";
  return /[^x]/.test(echo) && shapeOf(delta).includes(echo);
}
