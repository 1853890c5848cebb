// A host takes an outcome for delivered once a wait has returned it. An MCP client may give up on a call at any time,
// so this waits without taking anything, takes the outcomes only to answer at once, and keeps those that came too late.
import type { TaskWait, TaskWaited } from "@turnwire/protocol";
import type { TaskEntry } from "../../base/delegation-values.js";
import { type ConnectedCoordinator, runTool } from "./host-connection.js";

/** How long to wait for a task's outcome after its last turn has ended. The host may have to make a patch first. */
const OUTCOME_MS = 1000;
/** How many answered calls are remembered, because a client's cancel may arrive after the answer. */
const REMEMBERED_CALLS = 100;

/** One call of `wait_for_task`. */
export interface WaitCall {
  id: string | number;
  /** Aborted when the client gives up. */
  signal: AbortSignal;
  /** Aborted when the client gives up, and when it is time to answer with the outcomes that are ready. */
  answerNow: AbortSignal;
}

export function isLive({ status }: TaskEntry): boolean {
  return status === "queued" || status === "running" || status === "waiting";
}

/** The waits of one client. */
export class Waits {
  readonly #answered = new Map<WaitCall["id"], string[]>();
  /** The tasks whose outcome was taken for a call that the client had given up. */
  readonly #undelivered = new Set<string>();

  /** The client will ignore the answer to this call. */
  gaveUp(id: WaitCall["id"]): void {
    for (const taskId of this.#answered.get(id) ?? []) this.#undelivered.add(taskId);
    this.#answered.delete(id);
  }

  async wait(root: ConnectedCoordinator, wait: TaskWait, call: WaitCall): Promise<TaskWaited> {
    const { task_ids: named, any } = wait;
    // A client that names its tasks may have lost an earlier answer. With `any` it would get the same one for ever.
    const again = wait.again ?? (named !== undefined && !any);
    const take = (more: TaskWait): Promise<TaskWaited> => this.#take(root, { ...wait, again, ...more }, call);
    const settleMs = (): number => (call.answerNow.aborted ? 0 : OUTCOME_MS);
    if (!any) {
      const tasks = await root.coordinator.listTasks();
      const meant = tasks.filter((task) => named?.includes(task.taskId) ?? task.parentId === root.coordinator.id);
      // If a named task is unknown, skip the wait, so that the host refuses the call at once.
      const known = named === undefined || meant.length === new Set(named).size;
      const live = meant.filter(isLive).map(({ taskId }) => taskId);
      if (known) await untilSettled(root, live, "all", call.answerNow);
      return take({ timeout_ms: settleMs() });
    }
    let found = await take({ timeout_ms: 0 });
    while (found.outcomes.length === 0 && found.pending.length > 0 && !call.answerNow.aborted) {
      await untilSettled(root, found.pending, "any", call.answerNow);
      found = await take({ timeout_ms: settleMs() });
    }
    return found;
  }

  async #take(root: ConnectedCoordinator, wait: TaskWait, { id, signal }: WaitCall): Promise<TaskWaited> {
    signal.throwIfAborted();
    const ask = (input: TaskWait): Promise<TaskWaited> => runTool(root, "wait_for_task", input) as Promise<TaskWaited>;
    const undelivered = [...this.#undelivered].filter((taskId) => wait.task_ids?.includes(taskId) ?? true);
    const late =
      undelivered.length === 0 ? [] : (await ask({ task_ids: undelivered, again: true, timeout_ms: 0 })).outcomes;
    const found = await ask(wait);
    const outcomes = [...new Map([...late, ...found.outcomes].map((each) => [each.task_id, each])).values()];
    const taskIds = outcomes.map(({ task_id: taskId }) => taskId);
    for (const taskId of taskIds) this.#undelivered.delete(taskId);
    this.#answered.set(id, taskIds);
    for (const old of [...this.#answered.keys()].slice(0, -REMEMBERED_CALLS)) this.#answered.delete(old);
    if (signal.aborted) this.gaveUp(id);
    return { ...found, outcomes, delivered: found.delivered.filter((taskId) => !taskIds.includes(taskId)) };
  }
}

async function untilSettled(
  { host }: ConnectedCoordinator,
  taskIds: string[],
  how: "all" | "any",
  answerNow: AbortSignal,
): Promise<void> {
  const done = new AbortController();
  const signal = AbortSignal.any([answerNow, done.signal]);
  const each = taskIds.map(async (taskId) => (await host.get(taskId))?.settled({ signal }));
  try {
    await (how === "all" ? Promise.all(each) : Promise.race(each));
  } catch (error) {
    if (!answerNow.aborted) throw error;
  } finally {
    done.abort();
  }
}
