// The operations of a coordinator: a root without a worker, whose caller makes the requests that a turn would make.
import type { ApprovalRequest } from "@turnwire/protocol";
import type { CoordinatorOptions } from "../../base/coordinator-options.js";
import { HostError, quote } from "../../base/errors.js";
import { unroutedOutcomes } from "../agent/mailbox.js";
import { NO_REQUESTS } from "../agent/requests.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import type { Answer, Coordination, Wait } from "../agent/tree-state.js";
import { type Context, find, lookUp } from "../ledger/context.js";
import { openApproval } from "./approvals.js";
import { requireOwnTask, requireScope } from "./bounds.js";
import { spawn } from "./spawn.js";
import { answerWait } from "./waits.js";

type Options = Omit<CoordinatorOptions, "delegates" | "siblingFailurePolicy">;

export function openCoordinator(context: Context, options: Options, coordination: Coordination): void {
  const { id, session, scope, cwd, deniedTools, tokenBudget } = options;
  const { spec } = lookUp(context, id) ?? { spec: spawn(context, { id, session, scope, cwd, coordinator: true }) };
  if (!spec.coordinator)
    throw new HostError("agent_exists", `${quote(id)} is an agent with a worker. Choose another id.`);
  requireScope(spec.scope, scope);
  for (const key of ["session", "cwd"] as const) {
    if (options[key] === undefined || options[key] === spec[key]) continue;
    const has = spec[key] === undefined ? `no ${key}` : `the ${key} ${quote(spec[key])}`;
    throw new HostError("agent_exists", `The coordinator ${quote(id)} has ${has}. Keep to that, or choose another id.`);
  }
  context.apply(id, { type: "coordinatorOpened", coordination, deniedTools, tokenBudget });
}

export function findCoordinator(context: Context, id: string): AgentState {
  const state = find(context, id);
  if (!state.spec.coordinator) throw new HostError("invalid_argument", `${quote(id)} is not a coordinator.`);
  return state;
}

/** Takes and acknowledges the outcomes of a wait. Returns undefined while the wait goes on. */
export function takeWaited(context: Context, id: string, wait: Wait, expired: boolean): Answer | undefined {
  const answer = answerWait(context, find(context, id), wait, expired);
  if (answer?.taskIds?.length) context.apply(id, { type: "outcomesTaken", taskIds: answer.taskIds });
  return answer;
}

/** Returns the id of the next task for the stream of outcomes. It skips tasks that a wait is waiting for. */
export function nextUnread(state: AgentState, isAwaited: (taskId: string) => boolean): string | undefined {
  return unroutedOutcomes(treeOf(state).mail).find(({ taskId }) => !isAwaited(taskId))?.taskId;
}

export function markStreamed(context: Context, id: string, taskId: string): void {
  context.apply(id, { type: "outcomeStreamed", taskId });
}

export function rewind(context: Context, id: string): void {
  context.apply(findCoordinator(context, id), { type: "streamRestarted" });
}

export function acknowledge(context: Context, id: string, taskId: string): void {
  requireOwnTask(context, id, taskId);
  context.apply(findCoordinator(context, id), { type: "outcomeAcknowledged", taskId });
}

/** Opens a request for approval, unless the same one is pending. Returns its answer, if it has been decided. */
export function askOrCollect(
  context: Context,
  state: AgentState,
  key: string,
  request: ApprovalRequest,
): Answer | undefined {
  const { open, answered } = treeOf(state).requests ?? NO_REQUESTS;
  const decided = answered.find(({ id }) => id === key);
  if (decided !== undefined) {
    context.apply(state, { type: "decisionCollected", requestId: key });
  } else if (!open.some(({ id }) => id === key)) {
    openApproval(context, state, key, request);
  }
  return decided?.answer;
}
