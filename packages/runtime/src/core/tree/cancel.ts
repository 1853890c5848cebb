// A cancel on its way down a tree. It reaches every agent in the transaction that stores it.
import { treeOf } from "../agent/draft.js";
import { endQueuedTurns } from "../agent/end-turn.js";
import { suppressWake } from "../agent/mailbox.js";
import { interruptTurn } from "../agent/shutdown.js";
import { closeTask } from "../agent/task.js";
import { descendantsOf, find } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";

const MAX_REASON_UNITS = 4096;

/** Cancels all that a task and its descendants have to do. */
export function cancelTask(context: Supervisor, id: string, reason?: string): void {
  cancelOne(context, id, reason?.slice(0, MAX_REASON_UNITS));
  cancelBelow(context, id);
}

export function cancelBelow(context: Supervisor, id: string): void {
  for (const descendant of descendantsOf(context, id)) cancelOne(context, descendant, undefined);
}

/** After a turn that was canceled, or has failed. */
export function propagateCancel(context: Supervisor, id: string): void {
  const state = find(context, id);
  const whom = state.live.cancelBelow;
  if (whom === undefined) return;
  context.amend(id, ({ live }) => Object.assign(live, { passDown: undefined }));
  if (whom === "children") cancelBelow(context, id);
  else for (const taskId of treeOf(state).tasks ?? []) cancelTask(context, taskId);
}

function cancelOne(context: Supervisor, id: string, reason: string | undefined): void {
  const state = find(context, id);
  const { task, tasks } = treeOf(state);
  if (task === undefined ? state.queue.length === 0 && !tasks?.length : task.ended || task.closed) return;
  context.amend(id, (draft) => {
    const verdict = { status: "canceled", cause: "parent" } as const;
    closeTask(draft, verdict);
    suppressWake(draft);
    endQueuedTurns(draft, verdict);
    interruptTurn(draft, { ...verdict, reason });
    // The caller goes on down by itself.
    draft.live.cancelBelow = undefined;
  });
}
