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
/** What an outcome takes on the wire beside its output and its error. */
const OUTCOME_BYTES = 1024;
/** The agent's plan still stands after these, and the outcome of a task may let it go on. */
const RECOVERABLE: unknown[] = ["worker_lost", "max_turns"];
const SEVERITY = { succeeded: 0, canceled: 1, failed: 2 };

export function afterTurn(draft: Draft, turn: OpenTurn, outcome: Outcome): void {
  const { task, notice, mail } = draft.tree;
  if (notice?.commandId === turn.commandId) {
    // A notice that never started would otherwise be tried without end.
    const unread = notice.taskIds === undefined || mail?.some(({ via }) => via === "turn");
    routeOutcomes(draft, ({ via }) => via === "turn", {});
    draft.updateTree({ notice: undefined, hushed: unread || draft.tree.hushed });
  }
  // An ending that the host decided was passed down then.
  const endedByItself = turn === draft.queue[0] && draft.record.delivery !== undefined && !draft.record.delivery.ending;
  if (endedByItself && outcome.status !== "succeeded") cancelOwnTasks(draft, { ...outcome, status: outcome.status });
  if (task !== undefined) draft.updateTree({ task: withTurn(draft, task, turn, outcome) });
}

/** A task's outcome covers all its turns since the last outcome. The first of the worst endings is the task's. */
function withTurn(draft: Draft, task: TaskRecord, { commandId }: OpenTurn, outcome: Outcome): TaskRecord {
  const { status, error, cause, origin, output, value } = outcome;
  const { verdict: before, outputOf, earlierOutputs = [] } = task;
  const brief = error && { ...error, message: error.message.slice(0, MAX_ERROR_UNITS) };
  const stands = before !== undefined && SEVERITY[before.status] >= SEVERITY[status];
  const isMissing = status !== "succeeded" && output === "" && outputOf !== undefined;
  const partial = before?.partial || outcome.partial || isMissing;
  const caps = { bytes: draft.limits.maxOutputBytes, lines: draft.limits.maxOutputLines };
  const bytes = Buffer.byteLength(JSON.stringify([capped(output, caps), brief, value]));
  return {
    ...task,
    verdict: { ...(stands ? before : { status, error: brief, cause, origin }), partial },
    ...(!isMissing && {
      outputOf: commandId,
      earlierOutputs: outputOf === undefined ? undefined : [...earlierOutputs, outputOf],
    }),
    bytes: Math.min((task.bytes ?? OUTCOME_BYTES) + bytes, MAX_OUTCOME_BYTES + OUTCOME_BYTES),
    caps,
  };
}

/** An output as a parent gets it. */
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
export function reopenTask(draft: Draft, heard: boolean): void {
  const { verdict, outputOf, earlierOutputs, bytes, caps, ended, previous } = draft.tree.task ?? {};
  const result = { verdict, outputOf, earlierOutputs, bytes, caps };
  const carried = heard ? {} : { ...result, verdict: verdict?.status === "canceled" ? undefined : verdict };
  draft.updateTree({ task: { ...carried, previous: ended ? result : previous } });
}

/** A turn that is canceled or has failed takes its tasks with it. A stop reaches each agent by itself. */
export function cancelOwnTasks(draft: Draft, { status, error, origin }: Ending): void {
  if (!draft.inTree || RECOVERABLE.includes(error?.code) || (origin !== undefined && origin !== "deadline")) return;
  if (draft.live.cancelBelow !== "children") draft.live.cancelBelow = status === "canceled" ? "children" : "tasks";
  suppressWake(draft);
  draft.needsReconcile = true;
}

/** Called before the turns are canceled, while it can still be seen what the task had left to do. */
export function closeTask(draft: Draft, verdict: Verdict): void {
  const { task, tasks = [], mail = [] } = draft.tree;
  if (task === undefined || task.closed || task.ended) return;
  const hadMore = draft.queue.length > 1 || tasks.length + mail.length > 0;
  draft.updateTree({ task: { ...task, closed: true, cutShort: hadMore ? { ...verdict, partial: true } : undefined } });
}

/** What becomes of a success whose work is not all in the patch. */
export function unsavedWork({ unsaved, error = "" }: Worktree, { status }: Verdict): Verdict | undefined {
  if (!unsaved || status !== "succeeded") return undefined;
  return { status: "failed", error: { code: "worktree_failed", message: error } };
}
