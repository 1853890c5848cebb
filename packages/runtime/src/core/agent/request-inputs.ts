// The inputs that open and answer an agent's requests, and that give up its slot while it waits for an answer.

import type { Decision } from "../../base/delegation-values.js";
import type { Failure } from "../../base/values.js";
import { toWire } from "../../base/wire-keys.js";
import type { Draft } from "./draft.js";
import { ofTasks, routeOutcomes } from "./mailbox.js";
import { answer, keepAnswers, keepOpen, logDecision, pendingApprovals, reply, toApproval } from "./requests.js";
import { cancelTurn } from "./shutdown.js";
import type { Answer, OpenApproval, Wait } from "./tree-state.js";

/** A coordinator keeps so many decisions that it has not collected. If an older one is dropped, it is asked for again. */
const MAX_UNCOLLECTED = 64;

type Answered = { requestId: string; answer: Answer };

export function onRequestsTaken(draft: Draft): void {
  draft.live.incoming = [];
}

/** Sends a reply without recording it. */
export function replyOnly(draft: Draft, input: Answered): void {
  reply(draft, input.requestId, input.answer);
}

/** The answer to a `readOnly` request is not stored. If that request comes again, it is answered anew. */
export function answerRequest(draft: Draft, input: Answered & { readOnly?: boolean }): void {
  routeOutcomes(draft, ofTasks(input.answer.taskIds ?? []), { via: "wait" });
  answer(draft, input.requestId, input.answer, !input.readOnly);
}

export function refuseRequest(draft: Draft, input: { requestId: string; kind: string; error: Failure }): void {
  const { requestId, kind, error } = input;
  draft.logDiagnostic(`${kind} was refused (${error.code}): ${error.message}`);
  answer(draft, requestId, { error });
}

export function openWait(draft: Draft, input: { requestId: string; wait: Wait; timeoutMs?: number }): void {
  const { requestId: id, wait, timeoutMs } = input;
  // A worker that starts a wait has rejected every steer that it had not taken, so the wait gets those outcomes.
  routeOutcomes(draft, ({ via, declined }) => via === "steer" || declined, {});
  const until = timeoutMs ? draft.wall + timeoutMs : undefined;
  keepOpen(draft, { id, wait, expired: timeoutMs === 0, since: draft.wall, until });
}

export function yieldSlot(draft: Draft): void {
  Object.assign(draft.record.delivery ?? {}, { yielded: true });
  Object.assign(draft.record.launch ?? {}, { waited: true });
  Object.assign(draft.live, { slot: false, resuming: undefined });
  draft.store("lazy");
}

/** Asks the scheduler for the slot that the turn has yielded. */
export function requestSlot(draft: Draft): void {
  draft.live.resuming = true;
  draft.record.since = draft.wall;
}

export function grantSlot(draft: Draft): void {
  const { delivery } = draft.record;
  draft.live.slot = true;
  if (!delivery?.yielded) return;
  delivery.yielded = undefined;
  draft.live.resuming = undefined;
  draft.needsReconcile = true;
  draft.store("lazy");
}

export function onApprovalRequested(
  draft: Draft,
  input: { requestId: string; approval: Omit<OpenApproval["approval"], "askedAt"> },
): void {
  const { approvalMs } = draft.limits;
  const until = approvalMs > 0 ? draft.wall + approvalMs : undefined;
  const open = { id: input.requestId, until, approval: { askedAt: draft.wall, ...input.approval } };
  keepOpen(draft, open);
  const approval = toApproval(draft, open);
  draft.effects.push({ type: "log", agentId: approval.rootId, event: { type: "approval.requested", approval } });
}

export function onApprovalDecided(draft: Draft, input: { approvalId: string; decision: Decision }): void {
  const { approvalId, decision } = input;
  const open = pendingApprovals(draft).find(({ approval }) => approval.id === approvalId);
  if (open === undefined) return;
  logDecision(draft, approvalId, decision);
  if (decision.action === "pause") {
    keepOpen(draft, { ...open, approval: { ...open.approval, paused: { reason: decision.reason } } });
  } else if (decision.action === "abort") {
    keepOpen(draft, { ...open, until: undefined, answer: canceledAnswer(decision.reason) });
    cancelTurn(draft, draft.queue[0], { status: "canceled", cause: "user", reason: decision.reason });
  } else {
    keepOpen(draft, { ...open, until: undefined, answer: { result: toWire(decision) } });
  }
}

/** Moves a coordinator's decided approvals to `answered`, where its caller collects them. */
export function publishDecisions(draft: Draft): void {
  if (draft.record.stopped) cancelApprovals(draft);
  for (const open of draft.tree.requests?.open ?? []) if (open.answer) answer(draft, open.id, open.answer);
  keepAnswers(draft, (answered) => answered.slice(-MAX_UNCOLLECTED));
}

export function onDecisionCollected(draft: Draft, { requestId }: { requestId: string }): void {
  keepAnswers(draft, (answered) => answered.filter(({ id }) => id !== requestId));
}

/** Cancels the approvals of a coordinator, which has no turn whose end would do that. */
export function cancelApprovals(draft: Draft): void {
  for (const open of pendingApprovals(draft)) {
    logDecision(draft, open.approval.id);
    keepOpen(draft, { ...open, until: undefined, answer: canceledAnswer(undefined) });
  }
}

function canceledAnswer(reason: string | undefined): Answer {
  const message = `The user has called this off${reason ? `: ${reason}` : "."}`;
  return { error: { code: "approval_canceled", message } };
}
