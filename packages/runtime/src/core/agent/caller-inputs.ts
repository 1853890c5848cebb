// The inputs that come from the host and its callers.
import type { Cause, Origin } from "@turnwire/protocol";
import { detached } from "../../base/detached.js";
import type { Draft } from "./draft.js";
import { endQueuedTurns } from "./end-turn.js";
import { suppressWake } from "./mailbox.js";
import { policyParts, recordDenies } from "./policy.js";
import { cancelApprovals } from "./request-inputs.js";
import { cancelTurn, decideEnding, shutDown } from "./shutdown.js";
import type { Ending, OpenTurn, Policy } from "./state.js";
import { closeTask } from "./task.js";
import { followDefinedBudget, resize } from "./tokens.js";
import type { Coordination } from "./tree-state.js";

const PROMPT_PREVIEW_UNITS = 1000;

/** If the worker must have certain capabilities, it is launched at once, so that the spawn can fail without them. */
export function onSpawned(draft: Draft, { ticket, inherited }: { ticket: number; inherited: string[] }): void {
  const { policy } = draft;
  recordDenies(draft, inherited);
  followDefinedBudget(draft);
  const hasRequirements = policy.requires.length + policyParts(draft, draft.tree).length > 0;
  // A task is not probed, because its parent learns of a missing capability from the task's outcome.
  if (hasRequirements && draft.tree.task === undefined && policy.launcher !== undefined) draft.live.probe = ticket;
  draft.setProcess("pending");
  draft.store("sync");
}

export function enqueue(draft: Draft, input: { turn: OpenTurn; prompt: string; notice?: boolean }): void {
  const { record } = draft;
  const { turn, prompt, notice } = input;
  // A caller who sends again after a failure expects the count of crashes to start again.
  if (draft.queue.length === 0 && record.launch === undefined) record.crashes = 0;
  if (draft.queue.length === 0) record.since = draft.wall;
  // A spread would leave room for 16 more turns in each agent's queue.
  draft.queue = draft.queue.length === 0 ? [turn] : [...draft.queue, turn];
  record.stopped = undefined;
  if (notice) draft.updateTree({ notice: { commandId: turn.commandId } });
  draft.log({ type: "turn.queued", commandId: turn.commandId, prompt: preview(prompt), notice });
  draft.store("sync");
}

/** Cancels one turn. */
export function cancel(draft: Draft, input: { commandId: string; cause: Cause; reason?: string }): void {
  const ending: Ending = { status: "canceled", cause: input.cause, reason: input.reason };
  const turn = draft.queue.find((open) => open.commandId === input.commandId);
  cancelTurn(draft, turn, ending);
}

/** Cancels the first open turn. A task that has none, and only waits for its own tasks, is canceled itself. */
export function cancelCurrentWork(draft: Draft, { cause, reason }: { cause: Cause; reason?: string }): void {
  const [turn] = draft.queue;
  if (turn === undefined) closeTask(draft, { status: "canceled", cause });
  else cancel(draft, { commandId: turn.commandId, cause, reason });
  if (draft.spec.coordinator) cancelApprovals(draft);
  else suppressWake(draft);
}

export function steer(draft: Draft, { id, text }: { id: string; text: string }): void {
  draft.live.steers = [...draft.live.steers, id];
  draft.write({ type: "turn.steer", payload: { text }, id, turnId: draft.record.launch?.turnId });
}

/**
 * The origin `process` means that the host is closing, and then the queued turns and a resumable one are kept for the
 * next host.
 */
export function stop(draft: Draft, { origin, cause }: { origin: Origin; cause?: Cause }): void {
  const { record } = draft;
  const ending: Ending = { status: "canceled", origin, cause };
  if (record.launch === undefined ? !record.stopped : record.origin === undefined) record.origin = origin;
  draft.live.probe = undefined;
  if (origin !== "process") {
    record.stopped = true;
    closeTask(draft, ending);
    const { worktree } = draft.tree;
    if (worktree?.kept) draft.updateTree({ worktree: { ...worktree, kept: undefined } });
    endQueuedTurns(draft, ending);
    // This stop replaces that of a closing host, which would have kept an unacknowledged turn for the next host.
    if (record.delivery?.stage === "sent" && record.delivery.ending?.origin === "process")
      record.delivery.ending = ending;
  }
  if (origin !== "process" || record.delivery?.resume === undefined) decideEnding(draft, ending);
  shutDown(draft, origin);
  if (record.process === "pending") draft.setProcess("exited");
  draft.store("sync");
}

/** Cancels the queued turns, because no other host will ever run them. */
export function abandon(draft: Draft): void {
  endQueuedTurns(draft, { status: "canceled", origin: "process" });
}

export function onPolicyChanged(draft: Draft, input: { policy: Policy; newLimits?: boolean }): void {
  draft.policy = input.policy;
  if (input.newLimits && (draft.live.slot || draft.record.launch !== undefined)) draft.live.predatesLimits = true;
}

export function onCoordinatorOpened(
  draft: Draft,
  input: { coordination: Coordination; deniedTools?: string[]; tokenBudget?: number },
): void {
  Object.assign(draft.record, { stopped: undefined, origin: undefined, process: "pending" });
  recordDenies(draft, input.deniedTools);
  draft.updateTree({ coordination: input.coordination });
  if (input.tokenBudget !== undefined) draft.updateTree({ tokens: resize(draft.tree.tokens, input.tokenBudget) });
}

function preview(prompt: string): string {
  if (prompt.length <= PROMPT_PREVIEW_UNITS) return prompt;
  return detached(`${prompt.slice(0, PROMPT_PREVIEW_UNITS).toWellFormed()}…`);
}
