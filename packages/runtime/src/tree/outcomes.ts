// A task's outcome as its parent gets it. It is read from the store, so only once the task's end is committed.
import { treeOf } from "../agent/draft.js";
import { MAX_OUTCOME_BYTES } from "../agent/task.js";
import type { TaskOutcome } from "../delegation/values.js";
import type { StoreReader } from "../store/store.js";

/** JSON writes a UTF-16 unit in six bytes at most. */
const CUT_UNITS = MAX_OUTCOME_BYTES / 6;

export function outcomeOf(store: StoreReader, taskId: string): TaskOutcome {
  const stored = store.agent(taskId);
  const { task, worktree } = stored === undefined ? {} : treeOf(stored);
  if (stored === undefined || task?.verdict === undefined) {
    const error = { code: "pruned", message: "The task was pruned before its outcome was handed over." };
    return { taskId, agent: "", status: "failed", output: "", error };
  }
  const whole = store.turn(taskId, task.outputOf ?? "")?.outcome?.output;
  const isCut = whole === undefined || (task.bytes ?? 0) > MAX_OUTCOME_BYTES;
  const output = isCut ? (whole ?? "").slice(0, CUT_UNITS).toWellFormed() : whole;
  const partial = isCut || task.verdict.partial || undefined;
  return {
    taskId,
    agent: stored.spec.name ?? "",
    ...task.verdict,
    output,
    partial,
    patch: worktree?.patch,
    keptFiles: worktree?.keptFiles,
  };
}

/** For a model. Each outcome is one line of JSON, so no output can pass for another task's, or for the host's words. */
export function noticeOf(outcomes: object[]): string {
  const heading =
    outcomes.length === 1 ? "A task of yours has ended." : `${outcomes.length} tasks of yours have ended.`;
  return [heading, ...outcomes.map((outcome) => JSON.stringify(outcome))].join("\n");
}
