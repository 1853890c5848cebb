// Deciding what a running turn has asked, and the slot that it gives up while it waits.

import { HostError, isRefusal } from "../../base/errors.js";
import { answer, keepOpen, NO_REQUESTS, reply } from "../agent/asking.js";
import { type Draft, treeOf } from "../agent/draft.js";
import { among, route } from "../agent/mail.js";
import type { ReadRequest } from "../agent/read-event.js";
import type { AgentState } from "../agent/state.js";
import type { Answer, OpenRequest } from "../agent/tree-state.js";
import { openApproval } from "../approvals/pending.js";
import { progressOf } from "../approvals/plans.js";
import { find } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { act, admit } from "./actions.js";
import { answerReport } from "./budgets.js";
import { answerOf, waitOf } from "./waits.js";

/** Each is looked at again whenever a task ends. */
const MAX_OPEN_WAITS = 64;

export function decideIncoming(s: Supervisor, id: string): void {
  const { incoming } = find(s, id).live;
  if (incoming.length === 0) return;
  s.amend(id, ({ live }) => Object.assign(live, { incoming: [] }));
  for (const request of incoming) {
    if (request.kind === "usage.report" && request.problem === undefined) {
      answerReport(s, id, request.id);
      continue;
    }
    const state = find(s, id);
    const { open, answered } = treeOf(state).requests ?? NO_REQUESTS;
    const earlier = answered.find((each) => each.id === request.id);
    const { maxRequests } = state.policy.limits;
    if (earlier !== undefined) {
      const again = earlier.answer ?? readAgain(s, state, request);
      s.amend(id, (d) => reply(d, request.id, again));
    } else if (open.some((each) => each.id === request.id)) {
      // Its one reply is still to come.
    } else if (open.length + answered.length >= maxRequests) {
      const message = `A turn may make ${maxRequests} requests (maxRequests). A retry won't help: finish with what you have.`;
      s.amend(id, (d) => reply(d, request.id, { error: { code: "too_many_requests", message } }));
    } else {
      decide(s, state, request);
    }
  }
}

/** Answers the open requests that are ready. A turn that has yielded goes on only once it has a slot again. */
export function answerOpen(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { delivery } = state.record;
  const open = treeOf(state).requests?.open ?? [];
  if (delivery?.stage !== "running" || delivery.ending || (open.length === 0 && !delivery.yielded)) return;
  const ready = open.filter((request) => readyAnswer(s, state, request) !== undefined);
  const blocked = open.some((request) => (request.wait ?? request.approval?.paused) && !ready.includes(request));
  const needsSlot = !blocked && delivery.yielded;
  // A time limit is kept even so: the slot may be held by the very task that the turn would then cancel.
  for (const request of ready.filter(({ expired }) => expired || !needsSlot)) {
    const given = readyAnswer(s, find(s, id), request);
    if (given === undefined) continue;
    s.amend(id, (d) => {
      route(d, among(given.taskIds ?? []), { via: "wait" });
      answer(d, request.id, given);
    });
  }
  if (blocked && (!delivery.yielded || state.live.resuming)) s.amend(id, yieldSlot);
  if (needsSlot && !state.live.resuming) s.amend(id, ({ live }) => Object.assign(live, { resuming: true }));
}

function decide(s: Supervisor, state: AgentState, request: ReadRequest): void {
  const { id } = state.spec;
  try {
    const asked = admit(state, request);
    if (asked.kind === "approval.request") {
      openApproval(s, state, request.id, asked.payload);
    } else if (asked.kind === "task.wait") {
      if ((treeOf(state).requests?.open.filter(({ wait }) => wait).length ?? 0) >= MAX_OPEN_WAITS) {
        const mend = "Wait for several tasks in one request.";
        throw new HostError("too_many_requests", `A turn may have ${MAX_OPEN_WAITS} waits open. ${mend}`);
      }
      const wait = waitOf(s, state, asked.payload);
      const { timeout_ms: timeout } = asked.payload;
      s.amend(id, (d) => {
        // The worker has rejected every notice that it had not taken.
        route(d, ({ via, declined }) => via === "steer" || declined, {});
        keepOpen(d, { id: request.id, wait, expired: timeout === 0, until: timeout ? d.wall + timeout : undefined });
      });
    } else {
      const result = act(s, id, asked);
      s.amend(id, (d) => answer(d, request.id, { result }, !["task.list", "plan.step"].includes(asked.kind)));
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const code = error.code === "invalid_argument" ? "invalid_request" : error.code;
    s.amend(id, (d) => {
      d.note(`${request.kind} was refused (${code}): ${error.message}`);
      answer(d, request.id, { error: { code, message: error.message } });
    });
  }
}

/** These answers are large, and only say how things stand, so they are not kept. */
function readAgain(s: Supervisor, state: AgentState, { kind }: ReadRequest): Answer {
  return {
    result: kind === "plan.step" ? progressOf(state) : act(s, state.spec.id, { kind: "task.list", payload: {} }),
  };
}

function readyAnswer(s: Supervisor, state: AgentState, request: OpenRequest): Answer | undefined {
  return request.wait === undefined ? request.answer : answerOf(s, state, request.wait, request.expired);
}

function yieldSlot(d: Draft): void {
  Object.assign(d.record.delivery ?? {}, { yielded: true });
  Object.assign(d.record.launch ?? {}, { waited: true });
  Object.assign(d.live, { slot: false, resuming: undefined });
  d.store("lazy");
}
