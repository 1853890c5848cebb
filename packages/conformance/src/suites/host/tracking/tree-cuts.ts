// When a host must end a turn of a tree early, and when it may. The specification leaves much between the two.
import type { Line } from "../../../engine/evidence.js";
import { GIVE_UP_TIMEOUTS, mayHaveRunOut } from "./giving-up.js";
import { type HostState, hasCrashed, type Member, type Request, type Turn } from "./state.js";
import { acceptance, ancestorsOf, continuations, lacksPolicy, parentOf, requestsAbout, siblingsOf } from "./tree.js";

const OTHER_TIMEOUTS = GIVE_UP_TIMEOUTS.filter((name) => name !== "stall_ms");

/**
 * Why a host may end a member's work: a request to cancel it, a sibling's failure, either of those further up, the
 * limit on stalls, or trouble on which the specification is silent, such as the loss of an ancestor's worker.
 */
export type EndReason = "asked" | "sibling" | "above" | "stall" | "trouble";

/** Why a member's turns must be canceled. */
export interface DueCancel {
  readonly reason: Exclude<EndReason, "stall" | "trouble">;
  readonly line: Line;
}

export function reasonsToEnd(state: HostState, member: Member, now: Line): Set<EndReason> {
  const above = ancestorsOf(member).flatMap((ancestor) => [
    ...ownReasons(state, ancestor, now).map((reason) =>
      reason === "trouble" || reason === "stall" ? reason : "above",
    ),
    ...(ancestor.turns.some(hasFailed) ? ["trouble" as const] : []),
  ]);
  return new Set([...ownReasons(state, member, now), ...above]);
}

export function mayBeEnded(state: HostState, member: Member, now: Line): boolean {
  return reasonsToEnd(state, member, now).size > 0;
}

function ownReasons(state: HostState, member: Member, now: Line): EndReason[] {
  const asked = requestsAbout(member, "task.cancel").length > 0 || member.agent.prompts.some(({ cancel }) => cancel);
  const sibling =
    parentOf(member)?.definition.sibling_policy === "cancel-siblings" &&
    siblingsOf(member).some(
      (other) => other.turns.some(mayHaveFailed) || hadTrouble(state, other, now) || mayHaveStalled(state, other, now),
    );
  const reasons = [
    asked && "asked",
    sibling && "sibling",
    mayHaveStalled(state, member, now) && "stall",
    hadTrouble(state, member, now) && "trouble",
  ] as const;
  return reasons.filter((reason) => reason !== false);
}

/** A host may count a worker as lost even if it ended that worker itself. */
export function mayHaveFailed(turn: Turn): boolean {
  return hasFailed(turn) || (turn.delivery.result === undefined && turn.delivery.worker.exit !== undefined);
}

function hadTrouble(state: HostState, member: Member, now: Line): boolean {
  const { agent, spawn, turns } = member;

  // Only the status shows that a host which was killed had stored the end of a turn.
  const unsettled =
    spawn === undefined
      ? turns.some(({ delivery }) => delivery.worker.life < state.life && !delivery.prompt?.succeeded)
      : spawn.turn.delivery.worker.life < state.life;
  return (
    agent.stops.length > 0 ||
    agent.workers.some(hasCrashed) ||
    unsettled ||
    lacksPolicy(member) ||
    mayHaveRunOut(state, agent, now, OTHER_TIMEOUTS)
  );
}

function mayHaveStalled(state: HostState, { agent }: Member, now: Line): boolean {
  return mayHaveRunOut(state, agent, now, ["stall_ms"]);
}

export function hasFailed({ delivery }: Turn): boolean {
  return delivery.result?.status === "failed";
}

/** Why a task must be canceled, if it must. A message that is accepted later continues the task, and lifts that. */
export function dueCancelOf(state: HostState, member: Member): DueCancel | undefined {
  const due = firstDueCancel(state, member);
  const isLater = (request: Request): boolean => (acceptance(request)?.number ?? Infinity) > (due?.line.number ?? 0);
  return continuations(member).some(isLater) ? undefined : due;
}

function firstDueCancel(state: HostState, member: Member): DueCancel | undefined {
  const { spawn } = member;
  if (spawn === undefined) return undefined;
  const asked = requestsAbout(member, "task.cancel").find(acceptance);
  if (asked !== undefined) return { reason: "asked", line: asked.line };
  const failure = siblingFailure(state, member);
  if (failure !== undefined) return { reason: "sibling", line: failure };
  const line = rootCancel(state, spawn.turn) ?? dueCancelOf(state, spawn.turn.member)?.line;
  return line && { reason: "above", line };
}

/** The kit's cancel of a root's turn, if it came before the result. It has to reach only the tasks of that turn. */
function rootCancel(state: HostState, { cancel, delivery: { prompt, result, worker } }: Turn): Line | undefined {
  const hit = cancel !== undefined && worker.life === state.life && (result?.status ?? "canceled") === "canceled";
  return hit ? prompt?.cancel : undefined;
}

/** The line at which a sibling failed beyond doubt, under `cancel-siblings` and after this task was accepted. */
function siblingFailure(state: HostState, member: Member): Line | undefined {
  const parent = parentOf(member);
  const accepted = acceptance(member.spawn);
  if (parent?.definition.sibling_policy !== "cancel-siblings" || accepted === undefined) return undefined;
  for (const { turns, tasks, namedBy } of siblingsOf(member)) {
    const [turn] = turns;
    // A sibling with a task or a message of its own may get another turn, and one that was canceled has not failed.
    if (turn === undefined || turn.cancel || tasks.length > 0 || namedBy.some(({ type }) => type !== "task.wait"))
      continue;
    const { result, ack, worker } = turn.delivery;
    if (worker.life < state.life || worker.killed || worker.shutdown || worker.urgedToExit) continue;
    const line = hasFailed(turn) ? result?.line : result === undefined ? ack && worker.exit : undefined;
    if (line && line.number > accepted.number && !mayBeEnded(state, parent, line) && !parent.turns.some(hasFailed))
      return line;
  }
  return undefined;
}
