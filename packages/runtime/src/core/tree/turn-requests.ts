// Decides a running turn's requests, and frees its slot while it waits.

import { HostError, isRefusal } from "../../base/errors.js";
import type { ReadRequest } from "../agent/read-event.js";
import { NO_REQUESTS } from "../agent/requests.js";
import { isParked } from "../agent/resume-state.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import type { Answer, OpenRequest } from "../agent/tree-state.js";
import { type Context, find } from "../ledger/context.js";
import { act, admit } from "./actions.js";
import { openApproval } from "./approvals.js";
import { answerReport } from "./budgets.js";
import { progressOf } from "./plans.js";
import { answerWait, waitOf } from "./waits.js";

/** Open waits are limited, because each of them is checked again whenever a task ends. */
const MAX_OPEN_WAITS = 64;

export function decideIncoming(context: Context, id: string): void {
  const { incoming } = find(context, id).live;
  if (incoming.length === 0) return;
  context.apply(id, { type: "requestsTaken" });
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
      const answer = earlier.answer ?? readAgain(context, state, request);
      context.apply(id, { type: "reply", requestId: request.id, answer });
    } else if (open.some((each) => each.id === request.id)) {
      // The request is still open, and will get its one reply later.
    } else if (open.length + answered.length >= maxRequests) {
      const message = `A turn may make ${maxRequests} requests (maxRequests). A retry won't help: finish with what you have.`;
      context.apply(id, {
        type: "reply",
        requestId: request.id,
        answer: { error: { code: "too_many_requests", message } },
      });
    } else {
      decide(context, state, request);
    }
  }
}

/** Answers the open requests that are ready. A turn that has yielded goes on only once it has a slot again. */
export function answerOpen(context: Context, id: string): void {
  const state = find(context, id);
  const { delivery } = state.record;
  const open = treeOf(state).requests?.open ?? [];
  if (isParked(state) && (open.length === 0 || open.some((request) => readyAnswer(context, state, request)))) {
    context.apply(id, { type: "wake" });
  }
  if (delivery?.stage !== "running" || delivery.ending || (open.length === 0 && !delivery.yielded)) return;
  const ready = open.filter((request) => readyAnswer(context, state, request) !== undefined);
  const onlyWaits = delivery.resume?.waiting && ready.length === 0;
  const blocked =
    onlyWaits || open.some((request) => (request.wait ?? request.approval?.paused) && !ready.includes(request));
  const needsSlot = !blocked && delivery.yielded;
  // An expired request is answered even without a slot, because the task that the turn would then cancel may hold it.
  for (const request of ready.filter(({ expired }) => expired || !needsSlot)) {
    const answer = readyAnswer(context, find(context, id), request);
    if (answer !== undefined) context.apply(id, { type: "answer", requestId: request.id, answer });
  }
  if (blocked && (!delivery.yielded || state.live.resuming)) context.apply(id, { type: "yieldSlot" });
  if (needsSlot && !state.live.resuming) context.apply(id, { type: "requestSlot" });
}

function decide(context: Context, state: AgentState, request: ReadRequest): void {
  const { id } = state.spec;
  try {
    const valid = admit(state, request);
    if (valid.kind === "approval.request") {
      openApproval(context, state, request.id, valid.payload);
    } else if (valid.kind === "task.wait") {
      if ((treeOf(state).requests?.open.filter(({ wait }) => wait).length ?? 0) >= MAX_OPEN_WAITS) {
        const fix = "Wait for several tasks in one request.";
        throw new HostError("too_many_requests", `A turn may have ${MAX_OPEN_WAITS} waits open. ${fix}`);
      }
      const wait = waitOf(context, state, valid.payload);
      context.apply(id, { type: "openWait", requestId: request.id, wait, timeoutMs: valid.payload.timeout_ms });
    } else {
      const result = act(context, id, valid);
      const readOnly = valid.kind === "task.list" || valid.kind === "plan.step";
      context.apply(id, { type: "answer", requestId: request.id, answer: { result }, readOnly });
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const code = error.code === "invalid_argument" ? "invalid_request" : error.code;
    context.apply(id, {
      type: "refuse",
      requestId: request.id,
      kind: request.kind,
      error: { code, message: error.message },
    });
  }
}

/**
 * Answers a repeated read-only request. Such answers are large and only describe the current state, so none is stored.
 */
function readAgain(context: Context, state: AgentState, { kind }: ReadRequest): Answer {
  return {
    result: kind === "plan.step" ? progressOf(state) : act(context, state.spec.id, { kind: "task.list", payload: {} }),
  };
}

function readyAnswer(context: Context, state: AgentState, request: OpenRequest): Answer | undefined {
  return request.wait === undefined ? request.answer : answerWait(context, state, request.wait, request.expired);
}
