import { treeOf } from "../agent/state.js";
import { type Context, descendantsOf, find } from "../ledger/context.js";

const MAX_REASON_UNITS = 4096;

/** Cancels all that a task and its descendants have to do. */
export function cancelTask(context: Context, id: string, reason?: string): void {
  cancelOne(context, id, reason?.slice(0, MAX_REASON_UNITS));
  cancelBelow(context, id);
}

export function cancelBelow(context: Context, id: string): void {
  for (const descendant of descendantsOf(context, id)) cancelOne(context, descendant, undefined);
}

/** Cancels the work below an agent whose turn was canceled or has failed. */
export function propagateCancel(context: Context, id: string): void {
  const state = find(context, id);
  const whom = state.live.cancelBelow;
  if (whom === undefined) return;
  context.apply(state, { type: "cancelPropagated" });
  if (whom === "children") cancelBelow(context, id);
  else for (const taskId of treeOf(state).tasks ?? []) cancelTask(context, taskId);
}

function cancelOne(context: Context, id: string, reason: string | undefined): void {
  const state = find(context, id);
  const { task, tasks } = treeOf(state);
  if (task === undefined ? state.queue.length === 0 && !tasks?.length : task.ended || task.closed) return;
  context.apply(state, { type: "parentCanceled", reason });
}
