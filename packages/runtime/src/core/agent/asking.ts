// A turn's requests, as far as they concern no other agent. The supervisor decides them, inside a transaction.
import { REQUEST_CAPABILITIES, type RequestPayloads } from "@turnwire/protocol";
import type { Decision } from "../../base/delegation-values.js";
import type { Draft } from "./draft.js";
import { among, remove, takeBack } from "./mail.js";
import type { ReadRequest } from "./read-event.js";
import { allow, noteUsage } from "./tokens.js";
import type { Answer, OpenRequest, Requests, TreeRecord } from "./tree-state.js";

/** Requests pile up only while the store is failing. */
const MAX_UNDECIDED_UNITS = 64 * 1024 * 1024;
/** Less is the drift between two clocks, which is not worth a commit. */
const MIN_JUMP_MS = 250;

export const NO_REQUESTS: Requests = { open: [], answered: [] };

/** Returns false for a flood. `inTurn` says whether the request is from the turn that is running. */
export function takeRequest(d: Draft, request: ReadRequest, inTurn: boolean): boolean {
  const { live, record } = d;
  // This host may not know its roster and limits. The worker asks again when the next host connects.
  if (d.before.policy.launcher === undefined) return true;
  const undecided = live.incoming.reduce((units, { size }) => units + size, 0);
  // A turn reports as often as it calls a model, and the host keeps only the latest report.
  const isReport = request.kind === "usage.report" && d.tree.tokens?.turn?.meter !== undefined;
  if (isReport && inTurn && request.problem === undefined)
    noteUsage(d, request.payload as RequestPayloads["usage.report"]);
  if ((!isReport && ++live.asked > 2 * d.limits.maxRequests) || undecided > MAX_UNDECIDED_UNITS) return false;
  const capability = REQUEST_CAPABILITIES[request.kind];
  const refuse = (code: string, message: string): void => tell(d, request.id, { error: { code, message } }, undefined);
  if (!d.has(capability)) {
    refuse("capability_missing", `${request.kind} needs the capability ${capability} in agent.ready.`);
  } else if (!inTurn || record.delivery?.ending !== undefined) {
    refuse("turn_ended", "The turn has ended, or is being canceled. Stop working on it.");
  } else {
    live.incoming = [...live.incoming, request];
    d.untended = true;
  }
  return true;
}

/** Every reply has the budget that now remains to the turn. */
export function reply(d: Draft, requestId: string, answer: Answer): void {
  tell(d, requestId, answer, d.tree.tokens?.turn && allow(d));
}

/** Closes a request. With `remember` it is sent this very answer if it comes again. */
export function answer(d: Draft, id: string, given: Answer, remember = true): void {
  const { open, answered } = d.tree.requests ?? NO_REQUESTS;
  const others = answered.filter((request) => request.id !== id);
  const kept = { id, answer: remember ? given : undefined };
  d.change({ requests: { open: open.filter((request) => request.id !== id), answered: [...others, kept] } });
  d.live.movedAt = d.now;
  reply(d, id, given);
}

export function keepOpen(d: Draft, request: OpenRequest): void {
  const { open, answered } = d.tree.requests ?? NO_REQUESTS;
  const index = open.findIndex(({ id }) => id === request.id);
  d.change({ requests: { open: index === -1 ? [...open, request] : open.with(index, request), answered } });
}

export function onAcknowledged(d: Draft, requestId: string | undefined): void {
  const taskIds = d.tree.requests?.answered.find(({ id }) => id === requestId)?.answer?.taskIds;
  // A task that was continued meanwhile may have a new outcome, which this reply didn't have.
  const isInReply = among(taskIds ?? []);
  remove(d, (letter) => isInReply(letter) && (!letter.continued || letter.via === "wait"));
}

export function isPending({ approval, answer: decided }: OpenRequest): boolean {
  return approval !== undefined && decided === undefined;
}

/** It goes in the root's log, where whoever attends to the tree sees it. */
export function logDecision(d: Draft, approvalId: string, decision?: Decision): void {
  const agentId = d.before.spec.ancestors[0];
  d.effects.push({ type: "log", agentId, event: { type: "approval.decided", approvalId, decision } });
}

/** A cancel settles every open request. The answered ones stay, since an acknowledgement may be on its way. */
export function dropOpenRequests(d: Draft): void {
  const { requests } = d.tree;
  if (d.live.incoming.length > 0) d.live.incoming = [];
  if (!requests?.open.length) return;
  for (const request of requests.open) if (request.approval && isPending(request)) logDecision(d, request.approval.id);
  d.change({ requests: { ...requests, open: [] } });
}

/** The turn, or its worker, is over. */
export function closeRequests(d: Draft): void {
  dropOpenRequests(d);
  takeBack(d);
  if (d.tree.requests !== undefined) d.change({ requests: undefined });
  Object.assign(d.live, { offered: undefined, resuming: undefined });
}

/** When the first time limit of a request runs out, on the wall clock. */
export function firstExpiry({ requests }: TreeRecord): number | undefined {
  const times = requests?.open.flatMap(({ until }) => until ?? []);
  return times?.length ? Math.min(...times) : undefined;
}

/** A time limit is stored on the wall clock, so it moves along when that is set, or runs on while the host is paused. */
export function followClock(d: Draft): void {
  const { requests } = d.tree;
  if (requests === undefined || d.live.expiresAt === undefined) return;
  const expected = d.wall + d.live.expiresAt - d.now;
  const jump = expected - (firstExpiry(d.tree) ?? expected);
  if (Math.abs(jump) < MIN_JUMP_MS) return;
  const open = requests.open.map((each) => (each.until === undefined ? each : { ...each, until: each.until + jump }));
  d.change({ requests: { ...requests, open } });
}

export function expireRequests(d: Draft): void {
  for (const request of d.tree.requests?.open ?? []) {
    if (request.until === undefined || request.until > d.wall) continue;
    const { approval } = request;
    const message = "Nobody decided within the time that the host allows (approvalMs). Go on without it, or stop.";
    const answer = approval && { error: { code: "approval_timeout", message } };
    if (approval !== undefined) logDecision(d, approval.id);
    keepOpen(d, { ...request, until: undefined, expired: true, answer });
  }
}

/** A worker that is not connected sends its open requests again once it is. */
function tell(d: Draft, requestId: string, answer: Answer, tokenBudget: number | undefined): void {
  if (d.record.process === "alive" && !d.live.done) d.effects.push({ type: "reply", requestId, answer, tokenBudget });
}
