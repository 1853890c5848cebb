// A cancel on its way down a tree. It reaches every agent in the transaction that stores it.
import { treeOf } from "../agent/draft.js";
import { cutShort } from "../agent/leave.js";
import { hush } from "../agent/mail.js";
import { settleQueued } from "../agent/settle.js";
import { closeTask } from "../agent/task.js";
import { descendantsOf, find } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";

const MAX_REASON_UNITS = 4096;

/** Cancels all that a task and its descendants have to do. */
export function cancelTask(s: Supervisor, id: string, reason?: string): void {
  cancelOne(s, id, reason?.slice(0, MAX_REASON_UNITS));
  cancelBelow(s, id);
}

export function cancelBelow(s: Supervisor, id: string): void {
  for (const descendant of descendantsOf(s, id)) cancelOne(s, descendant, undefined);
}

/** After a turn that was canceled, or has failed. */
export function passDown(s: Supervisor, id: string): void {
  const state = find(s, id);
  const whom = state.live.passDown;
  if (whom === undefined) return;
  s.amend(id, ({ live }) => Object.assign(live, { passDown: undefined }));
  if (whom === "children") cancelBelow(s, id);
  else for (const taskId of treeOf(state).tasks ?? []) cancelTask(s, taskId);
}

function cancelOne(s: Supervisor, id: string, reason: string | undefined): void {
  const state = find(s, id);
  const { task, tasks } = treeOf(state);
  if (task === undefined ? state.queue.length === 0 && !tasks?.length : task.ended || task.closed) return;
  s.amend(id, (d) => {
    const verdict = { status: "canceled", cause: "parent" } as const;
    closeTask(d, verdict);
    hush(d);
    settleQueued(d, verdict);
    cutShort(d, { ...verdict, reason });
    // The caller goes on down by itself.
    d.live.passDown = undefined;
  });
}
