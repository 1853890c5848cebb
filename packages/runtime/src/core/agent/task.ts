// What the end of a turn means for the agent's own tasks, and for the task that the agent is.
import type { Outcome } from "../../base/values.js";
import { Output } from "../../worker/output.js";
import type { Draft } from "./draft.js";
import { routeOutcomes, suppressWake } from "./mailbox.js";
import type { Ending, OpenTurn } from "./state.js";
import type { TaskRecord, TaskResult, Verdict, Worktree } from "./tree-state.js";

/** An output that is larger than this as JSON is cut for the parent. */
export const MAX_OUTCOME_BYTES = 6 * 1024 * 1024;
const MAX_ERROR_UNITS = 8192;
/** An outcome takes so many bytes on the wire, in addition to its output and its error. */
const OUTCOME_BYTES = 1024;
/** A turn that fails with one of these codes keeps its tasks, because their outcomes may let the agent go on. */
const RECOVERABLE: unknown[] = ["worker_lost", "max_turns"];
const SEVERITY = { succeeded: 0, canceled: 1, failed: 2 };

export function afterTurn(draft: Draft, turn: OpenTurn, outcome: Outcome): void {
  const { task, notice, mail } = draft.tree;
  const isNotice = notice?.commandId === turn.commandId;
  if (isNotice) {
    // After a notice that never started, stop waking the agent, or the notice would be tried without end.
    const unread = notice.taskIds === undefined || mail?.some(({ via }) => via === "turn");
    routeOutcomes(draft, ({ via }) => via === "turn", {});
    draft.updateTree({ notice: undefined, hushed: unread || draft.tree.hushed });
  }
  // If the host decided the ending, it canceled the agent's tasks at that time.
  const endedByItself = turn === draft.queue[0] && draft.record.delivery !== undefined && !draft.record.delivery.ending;
  if (endedByItself && outcome.status !== "succeeded") cancelOwnTasks(draft, { ...outcome, status: outcome.status });
  if (task !== undefined) {
    draft.updateTree({ task: withTurn(draft, task, turn, outcome) });
    return;
  }
  // A notice carries on the work of the prompt before it, so its success doesn't make up for that prompt's failure.
  const worst = worstOf(isNotice ? draft.tree.verdict : undefined, outcome);
  const verdict = worst.status === "succeeded" ? undefined : worst;
  if (verdict !== draft.tree.verdict) draft.updateTree({ verdict });
}

/** Adds a turn's ending to the verdict on the turns before it. Of two equally bad endings, the earlier one stays. */
function worstOf(before: Verdict | undefined, { status, error, cause, origin, partial }: Outcome): Verdict {
  const stands = before !== undefined && SEVERITY[before.status] >= SEVERITY[status];
  const worst = stands ? before : { status, error: shortened(error), cause, origin };
  return { ...worst, partial: before?.partial || partial };
}

function shortened(error: Outcome["error"]): Outcome["error"] {
  return error && { ...error, message: error.message.slice(0, MAX_ERROR_UNITS) };
}

/** A task's outcome covers all its turns since the last outcome. The first of the worst endings is the task's. */
function withTurn(draft: Draft, task: TaskRecord, { commandId }: OpenTurn, outcome: Outcome): TaskRecord {
  const { status, error, output, value } = outcome;
  const { outputOf, earlierOutputs = [] } = task;
  const verdict = worstOf(task.verdict, outcome);
  const isMissing = status !== "succeeded" && output === "" && outputOf !== undefined;
  const caps = { bytes: draft.limits.maxOutputBytes, lines: draft.limits.maxOutputLines };
  const bytes = Buffer.byteLength(JSON.stringify([capped(output, caps), shortened(error), value]));
  return {
    ...task,
    verdict: { ...verdict, partial: verdict.partial || isMissing },
    ...(!isMissing && {
      outputOf: commandId,
      earlierOutputs: outputOf === undefined ? undefined : [...earlierOutputs, outputOf],
    }),
    bytes: Math.min((task.bytes ?? OUTCOME_BYTES) + bytes, MAX_OUTCOME_BYTES + OUTCOME_BYTES),
    caps,
  };
}

/** Cuts an output to the size in which a parent gets it. */
export function capped(output: string, caps: TaskResult["caps"]): string {
  if (caps === undefined) return output;
  const text = new Output(caps.bytes, caps.lines);
  text.add(output);
  return text.finish().output;
}

/**
 * Opens a task that has ended, or is about to, for more turns. If its parent has not `heard` its outcome, the next one
 * covers those turns too, though not their cancel, which continuing the task takes back.
 */
export function reopenTask(draft: Draft, { heard }: { heard: boolean }): void {
  const { verdict, outputOf, earlierOutputs, bytes, caps, ended, previous } = draft.tree.task ?? {};
  const result = { verdict, outputOf, earlierOutputs, bytes, caps };
  const carried = heard ? {} : { ...result, verdict: verdict?.status === "canceled" ? undefined : verdict };
  draft.updateTree({ task: { ...carried, previous: ended ? result : previous } });
}

/**
 * Has the agent's tasks canceled, after its turn was canceled or has failed. A stop doesn't need this: each agent gets
 * it.
 */
export function cancelOwnTasks(draft: Draft, { status, error, origin }: Ending): void {
  if (!draft.inTree || RECOVERABLE.includes(error?.code) || (origin !== undefined && origin !== "deadline")) return;
  if (draft.live.cancelBelow !== "children") draft.live.cancelBelow = status === "canceled" ? "children" : "tasks";
  suppressWake(draft);
  draft.needsReconcile = true;
}

/**
 * Closes a task to further messages. Call it before the turns are canceled, while the queue shows what was left to do.
 */
export function closeTask(draft: Draft, verdict: Verdict): void {
  const { task, tasks = [], mail = [] } = draft.tree;
  if (task === undefined || task.closed || task.ended) return;
  const hadMore = draft.queue.length > 1 || tasks.length + mail.length > 0;
  draft.updateTree({ task: { ...task, closed: true, cutShort: hadMore ? { ...verdict, partial: true } : undefined } });
}

/** Returns the failure that replaces a success whose work is not all in the patch. */
export function unsavedWork({ unsaved, error = "" }: Worktree, { status }: Verdict): Verdict | undefined {
  if (!unsaved || status !== "succeeded") return undefined;
  return { status: "failed", error: { code: "worktree_failed", message: error } };
}
