// The inputs that an agent gets because of its parent, its tasks or its worktree.
// A `plan` in an input is the agent's whole plan, as it is after the change.

import type { Draft } from "./draft.js";
import { endQueuedTurns, endTurn, skipTurn, steerIdOf } from "./end-turn.js";
import { ofTasks, removeOutcomes, routeOutcomes, suppressWake, unroutedOutcomes } from "./mailbox.js";
import { keepAnswers } from "./requests.js";
import { interruptTurn } from "./shutdown.js";
import type { Ending, OpenTurn } from "./state.js";
import { closeTask } from "./task.js";
import type { PendingOutcome, Plan, Verdict, Worktree } from "./tree-state.js";

type TaskChange = { taskId: string; plan: Plan | undefined };

export function onDescendantAdded(draft: Draft): void {
  draft.record.descendants++;
  draft.store("sync");
}

export function onTaskCreated(draft: Draft, { taskId, plan, agent }: TaskChange & { agent: string }): void {
  draft.updateTree({ tasks: [...(draft.tree.tasks ?? []), taskId], plan });
  draft.log({ type: "task.created", taskId, agent });
}

export function onTaskEnded(
  draft: Draft,
  { plan, status, outcome }: { plan: Plan | undefined; status: Verdict["status"]; outcome: PendingOutcome },
): void {
  const { tasks = [], mail = [] } = draft.tree;
  draft.updateTree({ tasks: tasks.filter((id) => id !== outcome.taskId), mail: [...mail, outcome], plan });
  draft.log({ type: "task.ended", taskId: outcome.taskId, status });
}

/** The task's next outcome will replace one that is still in the mailbox. */
export function onTaskContinued(draft: Draft, { taskId, plan }: TaskChange): void {
  removeOutcomes(draft, ofTasks([taskId]));
  draft.updateTree({ tasks: [...(draft.tree.tasks ?? []), taskId], plan });
  draft.log({ type: "task.continued", taskId });
  const { notice, mail } = draft.tree;
  const turn = draft.queue.find(({ commandId }) => commandId === notice?.commandId);
  if (turn === undefined || notice?.taskIds !== undefined || unroutedOutcomes(mail).length > 0) return;
  draft.updateTree({ notice: undefined });
  skipTurn(draft, turn, "The task that it would have told of was continued.");
}

export function onCancelPropagated(draft: Draft): void {
  draft.live.cancelBelow = undefined;
}

export function onPlanApproved(draft: Draft, { plan }: { plan: Plan }): void {
  draft.updateTree({ plan });
  // A coordinator must not collect the approval of an earlier plan, and take it for the approval of this one.
  const approvesPlan = (result?: { action?: string }): boolean => result?.action === "approve_plan";
  if (draft.spec.coordinator) keepAnswers(draft, (all) => all.filter(({ answer }) => !approvesPlan(answer?.result)));
}

export function onPlanUpdated(draft: Draft, { plan }: { plan: Plan | undefined }): void {
  draft.updateTree({ plan });
}

/** Sets the steps that the task must wait for. With none, the task may start. */
export function holdTask(draft: Draft, { stepIds }: { stepIds: string[] }): void {
  draft.updateTree({ task: { ...draft.tree.task, heldFor: stepIds.length > 0 ? stepIds : undefined } });
}

export function onParentCanceled(draft: Draft, { reason }: { reason?: string }): void {
  const verdict = { status: "canceled", cause: "parent" } as const;
  closeTask(draft, verdict);
  suppressWake(draft);
  endQueuedTurns(draft, verdict);
  interruptTurn(draft, { ...verdict, reason });
  // The sender of this input also sends it to every descendant.
  draft.live.cancelBelow = undefined;
}

/** Closes a task whose work is done, for the time that the removal of its worktree takes. */
export function finishTask(draft: Draft): void {
  draft.updateTree({ task: { ...draft.tree.task, closed: true, finishing: true } });
}

export function endTask(draft: Draft, { verdict }: { verdict: Verdict }): void {
  const { outputOf, earlierOutputs, bytes, caps } = draft.tree.task ?? {};
  draft.updateTree({ task: { outputOf, earlierOutputs, bytes, caps, verdict, ended: true } });
}

export function discardWorktree(draft: Draft): void {
  draft.live.discarding = true;
  draft.effects.push({ type: "discard" });
}

/** Stores the progress of a job on the worktree that is still running. */
export function saveWorktree(draft: Draft, { worktree }: { worktree: Worktree }): void {
  draft.updateTree({ worktree });
}

export function onWorktreeJobEnded(draft: Draft, { worktree }: { worktree: Worktree | undefined }): void {
  // The time to get ready starts once the worktree exists, and not when the removal of an earlier one has ended.
  if (draft.record.process === "starting" && worktree?.path !== undefined) draft.live.progressAt = draft.now;
  draft.live.discarding = undefined;
  draft.updateTree({ worktree });
  if (worktree?.error) draft.log({ type: "diagnostic", text: worktree.error });
}

/** Offers a queued message from the parent to the running turn, as a steer. */
export function offerMessage(draft: Draft, { turn }: { turn: OpenTurn }): void {
  offer(draft, steerIdOf(turn), turn);
}

/** Offers outcomes from the mailbox to the running turn, as a steer. */
export function offerOutcomes(draft: Draft, { steerId, taskIds }: { steerId: string; taskIds: string[] }): void {
  routeOutcomes(draft, ofTasks(taskIds), { via: "steer", steerId });
  offer(draft, steerId, taskIds);
}

/** Records a notice that can't be run, and ends it at once, so that the agent's last outcome gives the reason. */
export function onUnheardNotice(draft: Draft, input: { turn: OpenTurn; prompt: string; ending: Ending }): void {
  const { turn, prompt, ending } = input;
  draft.queue = [turn];
  draft.updateTree({ notice: { commandId: turn.commandId } });
  draft.log({ type: "turn.queued", commandId: turn.commandId, prompt, notice: true });
  endTurn(draft, turn, ending);
}

export function onOutcomeStreamed(draft: Draft, { taskId }: { taskId: string }): void {
  routeOutcomes(draft, ofTasks([taskId]), { via: "stream" });
}

/** A coordinator's new stream begins with the outcomes that the last stream gave and nobody acknowledged. */
export function onStreamRestarted(draft: Draft): void {
  routeOutcomes(draft, ({ via }) => via === "stream", {});
}

/** A late acknowledgement must not remove the newer outcome of a task that was continued and has ended again. */
export function onOutcomeAcknowledged(draft: Draft, { taskId }: { taskId: string }): void {
  removeOutcomes(draft, (entry) => entry.taskId === taskId && (!entry.continued || entry.via === "stream"));
}

export function onOutcomesTaken(draft: Draft, { taskIds }: { taskIds: string[] }): void {
  removeOutcomes(draft, ofTasks(taskIds));
}

function offer(draft: Draft, id: string, of: string[] | OpenTurn): void {
  draft.live.offered = [...(draft.live.offered ?? []), id];
  draft.effects.push({ type: "offer", id, turnId: draft.record.launch?.turnId, of });
}
