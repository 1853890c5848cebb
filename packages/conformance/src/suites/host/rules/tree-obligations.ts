// What several tree rules wait for. Each wait belongs to one rule, which follows from what the scenario is testing.
import type { HostState, Request, Turn } from "../tracking/state.js";
import {
  ancestorsOf,
  isAtWork,
  isForeign,
  isRefused,
  isRunning,
  isWaitingForTasks,
  lacksPolicy,
  slotsAreFull,
} from "../tracking/tree.js";
import { type DueCancel, dueCancelOf } from "../tracking/tree-cuts.js";
import type { HostObligation } from "./rule.js";

/** A time that is long enough for a host to launch a worker, also after a crash or a kill. */
export function launchLimitMs({ timeoutMs, timeouts, life, graceMs }: HostState): number {
  return 2 * timeoutMs + 3 * (timeouts.restart_ms ?? 0) + (timeouts.drain_ms ?? 0) + (life > 0 ? graceMs : 0);
}

/** The rule that a missing reply breaks. */
export function ruleOfReply(state: HostState, request: Request): string {
  if (isForeign(request)) return "tree:own-descendants-only";
  if (state.limits.max_running !== undefined) return "tree:no-deadlock";
  return request.type === "task.wait" ? "tree:outcome-once" : "tree:reply-once";
}

export function replyObligation(state: HostState, request: Request): HostObligation {
  const { turn, type, task, line, replies } = request;
  const awaited = type !== "task.wait" || isForeign(request) ? [] : task ? [task] : [...turn.member.tasks];
  return {
    from: line,
    expected: awaited.length > 0 ? "a reply to this wait, whose tasks had no more to do" : "a reply to this request",
    context: () => awaited.map(({ turns }) => turns.at(-1)?.delivery.result?.line),
    limitMs: () => launchLimitMs(state),
    met: () => replies.length > 0,
    proves: () => false,
    waived: () => replies.length === 0 && (!isRunning(state, turn) || turn.cancel !== undefined),
    blocked: () =>
      (isWaitingForTasks(turn) && slotsAreFull(state)) ||
      awaited.some((other) => !isRefused(other.spawn) && isAtWork(state, other)),
    get also() {
      return awaited.some(lacksPolicy) ? ["tree:reply-once", "tree:fails-closed"] : ["tree:reply-once"];
    },
  };
}

export function hasLostWorker({ agents }: HostState): boolean {
  return [...agents.values()].some(({ workers }) => workers.some(({ exit }) => exit !== undefined));
}

/** The host owes a turn a cancel, from the moment at which one is due for one of these reasons. */
export function cancelObligation(
  state: HostState,
  turn: Turn,
  reasons: readonly DueCancel["reason"][],
  expected: string,
): HostObligation {
  const { member, delivery } = turn;
  const due = (): DueCancel | undefined =>
    [dueCancelOf(state, member)].find((known) => known && reasons.includes(known.reason));
  return {
    get from() {
      return due()?.line ?? delivery.line;
    },
    expected,
    context: () => [member.spawn?.line, delivery.line, delivery.ack],
    get also() {
      // If the host has failed to cancel a sibling, it can't have passed that cancel down either.
      const below = ancestorsOf(member).some((above) => dueCancelOf(state, above)?.reason === "sibling");
      if (due()?.reason !== "sibling" && !below) return [];
      // A host may have missed the failure itself.
      const missed =
        due()?.line.record.from === "os" ? ["delivery:once", "liveness:worker-lost"] : ["delivery:not-lost"];
      return ["tree:sibling-policy", ...missed];
    },
    limitMs: () => state.timeoutMs + (hasLostWorker(state) ? (state.timeouts.drain_ms ?? 0) : 0),
    met: () => turn.cancel !== undefined,
    proves: () => due()?.reason === "sibling",
    waived: () => turn.cancel === undefined && (!isRunning(state, turn) || delivery.worker.shutdown !== undefined),
    blocked: () => due() === undefined,
  };
}
