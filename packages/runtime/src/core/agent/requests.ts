// A turn's requests, as far as they concern no other agent. The supervisor decides them, inside a transaction.
import { REQUEST_CAPABILITIES, type RequestPayloads } from "@turnwire/protocol";
import type { Decision } from "../../base/delegation-values.js";
import type { Draft } from "./draft.js";
import { ofTasks, removeOutcomes, resetUnacknowledged } from "./mailbox.js";
import type { ReadRequest } from "./read-event.js";
import { recordUsage, updateAllowance } from "./tokens.js";
import type { Answer, OpenRequest, Requests, TreeRecord } from "./tree-state.js";

/** Requests pile up only while the store is failing. */
const MAX_UNDECIDED_UNITS = 64 * 1024 * 1024;
/** Less is the drift between two clocks, which is not worth a commit. */
const MIN_JUMP_MS = 250;

export const NO_REQUESTS: Requests = { open: [], answered: [] };

/** Returns false for a flood. `inTurn` says whether the request is from the turn that is running. */
export function receiveRequest(draft: Draft, request: ReadRequest, inTurn: boolean): boolean {
  const { live, record } = draft;
  // This host may not know its roster and limits. The worker asks again when the next host connects.
  if (draft.before.policy.launcher === undefined) return true;
  const undecided = live.incoming.reduce((units, { size }) => units + size, 0);
  // A turn reports as often as it calls a model, and the host keeps only the latest report.
  const isReport = request.kind === "usage.report" && draft.tree.tokens?.turn?.meter !== undefined;
  if (isReport && inTurn && request.problem === undefined)
    recordUsage(draft, request.payload as RequestPayloads["usage.report"]);
  if ((!isReport && ++live.requestCount > 2 * draft.limits.maxRequests) || undecided > MAX_UNDECIDED_UNITS)
    return false;
  const capability = REQUEST_CAPABILITIES[request.kind];
  const refuse = (code: string, message: string): void =>
    sendReply(draft, request.id, { error: { code, message } }, undefined);
  if (!draft.hasCapability(capability)) {
    refuse("capability_missing", `${request.kind} needs the capability ${capability} in agent.ready.`);
  } else if (!inTurn || record.delivery?.ending !== undefined) {
    refuse("turn_ended", "The turn has ended, or is being canceled. Stop working on it.");
  } else {
    live.incoming = [...live.incoming, request];
    draft.needsReconcile = true;
  }
  return true;
}

/** Every reply has the budget that now remains to the turn. */
export function reply(draft: Draft, requestId: string, answer: Answer): void {
  sendReply(draft, requestId, answer, draft.tree.tokens?.turn && updateAllowance(draft));
}

/** Closes a request. With `remember` it is sent this very answer if it comes again. */
export function answer(draft: Draft, id: string, given: Answer, remember = true): void {
  const { open, answered } = draft.tree.requests ?? NO_REQUESTS;
  const others = answered.filter((request) => request.id !== id);
  const kept = { id, answer: remember ? given : undefined };
  draft.updateTree({ requests: { open: open.filter((request) => request.id !== id), answered: [...others, kept] } });
  draft.live.progressAt = draft.now;
  reply(draft, id, given);
}

export function keepOpen(draft: Draft, request: OpenRequest): void {
  const { open, answered } = draft.tree.requests ?? NO_REQUESTS;
  const index = open.findIndex(({ id }) => id === request.id);
  draft.updateTree({ requests: { open: index === -1 ? [...open, request] : open.with(index, request), answered } });
}

export function onAcknowledged(draft: Draft, requestId: string | undefined): void {
  const taskIds = draft.tree.requests?.answered.find(({ id }) => id === requestId)?.answer?.taskIds;
  // A task that was continued meanwhile may have a new outcome, which this reply didn't have.
  const isInReply = ofTasks(taskIds ?? []);
  removeOutcomes(draft, (entry) => isInReply(entry) && (!entry.continued || entry.via === "wait"));
}

export function isPending({ approval, answer: decided }: OpenRequest): boolean {
  return approval !== undefined && decided === undefined;
}

/** It goes in the root's log, where whoever attends to the tree sees it. */
export function logDecision(draft: Draft, approvalId: string, decision?: Decision): void {
  const agentId = draft.before.spec.ancestors[0];
  draft.effects.push({ type: "log", agentId, event: { type: "approval.decided", approvalId, decision } });
}

/** A cancel settles every open request. The answered ones stay, since an acknowledgement may be on its way. */
export function dropOpenRequests(draft: Draft): void {
  const { requests } = draft.tree;
  if (draft.live.incoming.length > 0) draft.live.incoming = [];
  if (!requests?.open.length) return;
  for (const request of requests.open)
    if (request.approval && isPending(request)) logDecision(draft, request.approval.id);
  draft.updateTree({ requests: { ...requests, open: [] } });
}

/** The turn, or its worker, is over. */
export function closeRequests(draft: Draft): void {
  dropOpenRequests(draft);
  resetUnacknowledged(draft);
  if (draft.tree.requests !== undefined) draft.updateTree({ requests: undefined });
  Object.assign(draft.live, { offered: undefined, resuming: undefined });
}

/** When the first time limit of a request runs out, on the wall clock. */
export function firstExpiry({ requests }: TreeRecord): number | undefined {
  const times = requests?.open.flatMap(({ until }) => until ?? []);
  return times?.length ? Math.min(...times) : undefined;
}

/** A time limit is stored on the wall clock, so it moves along when that is set, or runs on while the host is paused. */
export function followClockJump(draft: Draft): void {
  const { requests } = draft.tree;
  if (requests === undefined || draft.live.expiresAt === undefined) return;
  const expected = draft.wall + draft.live.expiresAt - draft.now;
  const jump = expected - (firstExpiry(draft.tree) ?? expected);
  if (Math.abs(jump) < MIN_JUMP_MS) return;
  const open = requests.open.map((each) => (each.until === undefined ? each : { ...each, until: each.until + jump }));
  draft.updateTree({ requests: { ...requests, open } });
}

export function expireRequests(draft: Draft): void {
  for (const request of draft.tree.requests?.open ?? []) {
    if (request.until === undefined || request.until > draft.wall) continue;
    const { approval } = request;
    const message = "Nobody decided within the time that the host allows (approvalMs). Go on without it, or stop.";
    const answer = approval && { error: { code: "approval_timeout", message } };
    if (approval !== undefined) logDecision(draft, approval.id);
    keepOpen(draft, { ...request, until: undefined, expired: true, answer });
  }
}

/** A worker that is not connected sends its open requests again once it is. */
function sendReply(draft: Draft, requestId: string, answer: Answer, tokenBudget: number | undefined): void {
  if (draft.record.process === "alive" && !draft.live.done)
    draft.effects.push({ type: "reply", requestId, answer, tokenBudget });
}
