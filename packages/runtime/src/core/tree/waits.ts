// task.wait: which tasks it means, when it is over, and what it is told.
import type { TaskWait } from "@turnwire/protocol";
import { treeOf } from "../agent/draft.js";
import { batchOf } from "../agent/mailbox.js";
import type { AgentState } from "../agent/state.js";
import type { Answer, Wait } from "../agent/tree-state.js";
import { lookUp } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { requireOwnTask } from "./bounds.js";

export function waitOf(context: Supervisor, state: AgentState, { task_ids: named, any, again }: TaskWait): Wait {
  if (named !== undefined) {
    const taskIds = [...new Set(named)];
    for (const taskId of taskIds) requireOwnTask(context, state.spec.id, taskId);
    return { taskIds, any, again };
  }
  const { tasks = [], mail = [] } = treeOf(state);
  const unread = mail.filter(({ via }) => via === undefined || via === "steer");
  return { taskIds: [...unread.map(({ taskId }) => taskId), ...tasks], any };
}

/** Undefined while the wait goes on. One that has `expired` is told what there is. */
export function answerWait(
  context: Supervisor,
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
