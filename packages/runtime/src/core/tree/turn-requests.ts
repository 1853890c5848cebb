// Deciding what a running turn has asked, and the slot that it gives up while it waits.

import { HostError, isRefusal } from "../../base/errors.js";
import { type Draft, treeOf } from "../agent/draft.js";
import { ofTasks, routeOutcomes } from "../agent/mailbox.js";
import type { ReadRequest } from "../agent/read-event.js";
import { answer, keepOpen, NO_REQUESTS, reply } from "../agent/requests.js";
import type { AgentState } from "../agent/state.js";
import type { Answer, OpenRequest } from "../agent/tree-state.js";
import { find } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { act, admit } from "./actions.js";
import { openApproval } from "./approvals.js";
import { answerReport } from "./budgets.js";
import { progressOf } from "./plans.js";
import { answerWait, waitOf } from "./waits.js";

/** Each is looked at again whenever a task ends. */
const MAX_OPEN_WAITS = 64;

export function decideIncoming(context: Supervisor, id: string): void {
  const { incoming } = find(context, id).live;
  if (incoming.length === 0) return;
  context.amend(id, ({ live }) => Object.assign(live, { incoming: [] }));
  for (const request of incoming) {
    if (request.kind === "usage.report" && request.problem === undefined) {
      answerReport(context, id, request.id);
      continue;
    }
    const state = find(context, id);
    const { open, answered } = treeOf(state).requests ?? NO_REQUESTS;
    const earlier = answered.find((each) => each.id === request.id);
    const { maxRequests } = state.policy.limits;
    if (earlier !== undefined) {
      const again = earlier.answer ?? readAgain(context, state, request);
      context.amend(id, (draft) => reply(draft, request.id, again));
    } else if (open.some((each) => each.id === request.id)) {
      // Its one reply is still to come.
    } else if (open.length + answered.length >= maxRequests) {
      const message = `A turn may make ${maxRequests} requests (maxRequests). A retry won't help: finish with what you have.`;
      context.amend(id, (draft) => reply(draft, request.id, { error: { code: "too_many_requests", message } }));
    } else {
      decide(context, state, request);
    }
  }
}

/** Answers the open requests that are ready. A turn that has yielded goes on only once it has a slot again. */
export function answerOpen(context: Supervisor, id: string): void {
  const state = find(context, id);
  const { delivery } = state.record;
  const open = treeOf(state).requests?.open ?? [];
  if (delivery?.stage !== "running" || delivery.ending || (open.length === 0 && !delivery.yielded)) return;
  const ready = open.filter((request) => readyAnswer(context, state, request) !== undefined);
  const blocked = open.some((request) => (request.wait ?? request.approval?.paused) && !ready.includes(request));
  const needsSlot = !blocked && delivery.yielded;
  // A time limit is kept even so: the slot may be held by the very task that the turn would then cancel.
  for (const request of ready.filter(({ expired }) => expired || !needsSlot)) {
    const given = readyAnswer(context, find(context, id), request);
    if (given === undefined) continue;
    context.amend(id, (draft) => {
      routeOutcomes(draft, ofTasks(given.taskIds ?? []), { via: "wait" });
      answer(draft, request.id, given);
    });
  }
  if (blocked && (!delivery.yielded || state.live.resuming)) context.amend(id, yieldSlot);
  if (needsSlot && !state.live.resuming) context.amend(id, ({ live }) => Object.assign(live, { resuming: true }));
}

function decide(context: Supervisor, state: AgentState, request: ReadRequest): void {
  const { id } = state.spec;
  try {
    const asked = admit(state, request);
    if (asked.kind === "approval.request") {
      openApproval(context, state, request.id, asked.payload);
    } else if (asked.kind === "task.wait") {
      if ((treeOf(state).requests?.open.filter(({ wait }) => wait).length ?? 0) >= MAX_OPEN_WAITS) {
        const fix = "Wait for several tasks in one request.";
        throw new HostError("too_many_requests", `A turn may have ${MAX_OPEN_WAITS} waits open. ${fix}`);
      }
      const wait = waitOf(context, state, asked.payload);
      const { timeout_ms: timeout } = asked.payload;
      context.amend(id, (draft) => {
        // The worker has rejected every notice that it had not taken.
        routeOutcomes(draft, ({ via, declined }) => via === "steer" || declined, {});
        keepOpen(draft, {
          id: request.id,
          wait,
          expired: timeout === 0,
          until: timeout ? draft.wall + timeout : undefined,
        });
      });
    } else {
      const result = act(context, id, asked);
      context.amend(id, (draft) =>
        answer(draft, request.id, { result }, !["task.list", "plan.step"].includes(asked.kind)),
      );
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const code = error.code === "invalid_argument" ? "invalid_request" : error.code;
    context.amend(id, (draft) => {
      draft.logDiagnostic(`${request.kind} was refused (${code}): ${error.message}`);
      answer(draft, request.id, { error: { code, message: error.message } });
    });
  }
}

/** These answers are large, and only say how things stand, so they are not kept. */
function readAgain(context: Supervisor, state: AgentState, { kind }: ReadRequest): Answer {
  return {
    result: kind === "plan.step" ? progressOf(state) : act(context, state.spec.id, { kind: "task.list", payload: {} }),
  };
}

function readyAnswer(context: Supervisor, state: AgentState, request: OpenRequest): Answer | undefined {
  return request.wait === undefined ? request.answer : answerWait(context, state, request.wait, request.expired);
}

function yieldSlot(draft: Draft): void {
  Object.assign(draft.record.delivery ?? {}, { yielded: true });
  Object.assign(draft.record.launch ?? {}, { waited: true });
  Object.assign(draft.live, { slot: false, resuming: undefined });
  draft.store("lazy");
}
