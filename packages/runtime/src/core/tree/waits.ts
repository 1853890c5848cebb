// task.wait: which tasks it means, when it is over, and what it is told.
import type { TaskWait } from "@turnwire/protocol";
import { batchOf } from "../agent/mailbox.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import type { Answer, Wait } from "../agent/tree-state.js";
import { type Context, lookUp } from "../ledger/context.js";
import { requireOwnTask } from "./bounds.js";

export function waitOf(context: Context, state: AgentState, { task_ids: named, any, again }: TaskWait): Wait {
  if (named !== undefined) {
    const taskIds = [...new Set(named)];
    for (const taskId of taskIds) requireOwnTask(context, state.spec.id, taskId);
    return { taskIds, any, again };
  }
  const { tasks = [], mail = [] } = treeOf(state);
  const unread = mail.filter(({ via }) => via === undefined || via === "steer");
  return { taskIds: [...unread.map(({ taskId }) => taskId), ...tasks], any };
}

/** Returns the answer to a wait, or undefined while it goes on. A wait that has `expired` gets the outcomes so far. */
export function answerWait(
  context: Context,
  state: AgentState,
  wait: Wait,
  expired: boolean | undefined,
): Answer | undefined {
  const { tasks, mail } = treeOf(state);
  const live = new Set(tasks);
  const waitsForAll = !wait.any && !expired;
  if (waitsForAll && wait.taskIds.some((taskId) => live.has(taskId))) return undefined;

  const entries = new Map(mail?.map((entry) => [entry.taskId, entry]));
  const pending: string[] = [];
  const delivered: string[] = [];
  const ready: { taskId: string; bytes: number }[] = [];
  for (const taskId of wait.taskIds) {
    const entry = entries.get(taskId);
    const task = entry === undefined ? lookUp(context, taskId) : undefined;
    const record = task && treeOf(task).task;
    // The outcome of a grandchild is its own parent's, and this wait gets a copy.
    const isNew = entry ? entry.via === undefined : task !== undefined && task.spec.ancestors.at(-1) !== state.spec.id;
    if (record !== undefined && !record.ended) pending.push(taskId);
    else if (isNew || (wait.again && (entry ?? record))) ready.push({ taskId, bytes: (entry ?? record)?.bytes ?? 0 });
    else delivered.push(taskId);
  }
  if (pending.length > 0 && !expired && (waitsForAll || ready.length === 0)) return undefined;
  const taskIds = batchOf(ready).map(({ taskId }) => taskId);
  const later = ready.slice(taskIds.length).map(({ taskId }) => taskId);
  return { result: { pending: [...later, ...pending], delivered }, taskIds };
}
