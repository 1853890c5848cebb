// task.wait: which tasks it means, when it is over, and what it is told.
import type { TaskWait } from "@turnwire/protocol";
import { treeOf } from "../agent/draft.js";
import { batchOf } from "../agent/mail.js";
import type { AgentState } from "../agent/state.js";
import type { Answer, Wait } from "../agent/tree-state.js";
import { lookUp } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { requireOwnTask } from "./bounds.js";

export function waitOf(s: Supervisor, state: AgentState, { task_ids: named, any, again }: TaskWait): Wait {
  if (named !== undefined) {
    const taskIds = [...new Set(named)];
    for (const taskId of taskIds) requireOwnTask(s, state.spec.id, taskId);
    return { taskIds, any, again };
  }
  const { tasks = [], mail = [] } = treeOf(state);
  const unread = mail.filter(({ via }) => via === undefined || via === "steer");
  return { taskIds: [...unread.map(({ taskId }) => taskId), ...tasks], any };
}

/** Undefined while the wait goes on. One that has `expired` is told what there is. */
export function answerOf(
  s: Supervisor,
  state: AgentState,
  wait: Wait,
  expired: boolean | undefined,
): Answer | undefined {
  const { tasks, mail } = treeOf(state);
  const live = new Set(tasks);
  const waitsForAll = !wait.any && !expired;
  if (waitsForAll && wait.taskIds.some((taskId) => live.has(taskId))) return undefined;

  const letters = new Map(mail?.map((letter) => [letter.taskId, letter]));
  const pending: string[] = [];
  const delivered: string[] = [];
  const ready: { taskId: string; bytes: number }[] = [];
  for (const taskId of wait.taskIds) {
    const letter = letters.get(taskId);
    const task = letter === undefined ? lookUp(s, taskId) : undefined;
    const record = task && treeOf(task).task;
    // The outcome of a grandchild is its own parent's, and this wait gets a copy.
    const isNew = letter
      ? letter.via === undefined
      : task !== undefined && task.spec.ancestors.at(-1) !== state.spec.id;
    if (record !== undefined && !record.ended) pending.push(taskId);
    else if (isNew || (wait.again && (letter ?? record))) ready.push({ taskId, bytes: (letter ?? record)?.bytes ?? 0 });
    else delivered.push(taskId);
  }
  if (pending.length > 0 && !expired && (waitsForAll || ready.length === 0)) return undefined;
  const taskIds = batchOf(ready).map(({ taskId }) => taskId);
  const later = ready.slice(taskIds.length).map(({ taskId }) => taskId);
  return { result: { pending: [...later, ...pending], delivered }, taskIds };
}
