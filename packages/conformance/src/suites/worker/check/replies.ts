import type { RequestReply, TaskOutcome } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import { DELEGATE } from "../rules/delegation-steps.js";
import type { Request } from "../tracking/entities.js";
import type { WorkerState } from "../tracking/state.js";
import { budgetOf, openRequests } from "../tracking/track-request.js";

/** The kit starts no task. Texts are compared by their shape, so these have characters of their own width. */
const TASK_ID = "task-€";
export const OUTCOME: TaskOutcome = { task_id: TASK_ID, agent: DELEGATE, status: "succeeded", output: "€€é€€" };

const REFUSED = { code: "too_many_requests", message: "The host takes no more requests. Go on without this one." };
const TOO_LATE = { code: "turn_ended", message: "That turn has ended." };

/** The kit's reply as a host. It is undefined if the step is for an open request, and there is none. */
export function replyFor(step: Step & { do: "reply" }, state: WorkerState, to?: Request): RequestReply | undefined {
  const open = openRequests(state);
  if (step.stray) {
    const settled = state.requests.findLast((request) => !open.some(({ id }) => id === request.id));
    return { request_id: settled?.id || "no-such-request", error: TOO_LATE };
  }
  const request = to ?? open[0];
  if (!request?.id) return undefined;
  // Without scripts the request is a real agent's own, and is not for the kit to grant.
  if (step.refuse || !state.scripted) return { request_id: request.id, error: REFUSED };
  const budget = request.turn && budgetOf(request.turn)?.latest;
  const reply = { request_id: request.id, result: resultOf(request) };
  if (budget === undefined || (request.type !== "task.spawn" && request.type !== "usage.report")) return reply;
  const wanted = step.token_budget ?? budget;
  return { ...reply, token_budget: request.type === "task.spawn" ? Math.min(budget, wanted) : wanted };
}

function resultOf({ type, kind, questionId }: Request): object {
  switch (type) {
    case "task.spawn":
      return { task_id: TASK_ID };
    case "task.wait":
      return { outcomes: [OUTCOME], pending: [], delivered: [] };
    case "task.list":
      return { tasks: [] };
    case "plan.step":
      return { steps: [], ready: [] };
    case "task.send":
    case "task.cancel":
    case "usage.report":
    case "step.save":
    case "step.list":
      return {};
    case "approval.request":
      if (kind === "user_question") return { action: "answer_question", question_id: questionId, text: "Yes." };
      return {
        action: kind === "plan_approval" ? "approve_plan" : kind === "tool_review" ? "approve_tools" : "continue",
      };
  }
}
