import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { unsavedWork } from "../agent/task.js";
import type { Verdict } from "../agent/tree-state.js";
import { type Context, descendantsOf, find } from "../ledger/context.js";
import { stopOne } from "./caller-requests.js";
import { cancelTask } from "./cancel.js";
import { withStep } from "./plans.js";

/** The verdict of a task that was closed before it had got the outcomes of its own tasks. */
const UNHEARD: Verdict = { status: "canceled", partial: true };

/** Takes the next step towards the end of a task that has nothing left to do, or of a stopped agent's worktree. */
export function endIfDone(context: Context, id: string): void {
  const state = find(context, id);
  const { task, tasks = [], worktree } = treeOf(state);
  const { launch, stopped } = state.record;
  const isDone = task !== undefined && !task.ended && state.queue.length + tasks.length === 0;
  if (isDone && launch !== undefined && launch.leaving === undefined) context.apply(id, { type: "evict" });
  if (state.spec.worktree !== undefined && (isDone || stopped)) {
    if (isDone && !task.closed) context.apply(id, { type: "finishTask" });
    // The patch is taken once nothing can write there any more.
    if (launch !== undefined) return;
    if (worktree?.path !== undefined && !worktree.kept) {
      discard(context, state);
      return;
    }
  }
  if (isDone) end(context, find(context, id));
  // An ancestor may be waiting for this task, or for this worker to leave its worktree.
  if (isDone || (launch === undefined && (stopped || task?.ended))) {
    for (const ancestor of state.spec.ancestors)
      if (context.agents.inMemory().has(ancestor)) context.agents.dirty.add(ancestor);
  }
}

function discard(context: Context, { spec: { id }, live }: AgentState): void {
  if (live.discarding) return;
  const below = descendantsOf(context, id);
  for (const child of below) if (!treeOf(find(context, child)).task) stopOne(context, child, "targeted", "parent");
  if (below.some((child) => find(context, child).record.launch !== undefined)) return;
  context.apply(id, { type: "discardWorktree" });
}

function end(context: Context, state: AgentState): void {
  const { id, ancestors, stepId } = state.spec;
  const { task = {}, worktree, mail: unread = [] } = treeOf(state);
  // The task's answer is partial if it was given without the outcomes of its own tasks.
  const own: Verdict = { status: "canceled", ...task.verdict, ...(unread.length > 0 && { partial: true }) };
  const judged = own.status !== "succeeded" ? own : (task.cutShort ?? (unread.length > 0 ? UNHEARD : own));
  const verdict = { ...judged, ...(worktree && unsavedWork(worktree, judged)) };
  const { status } = verdict;
  const parentId = ancestors.at(-1) ?? "";
  context.apply(state, { type: "endTask", verdict });
  let { plan } = treeOf(find(context, parentId));
  if (plan?.steps.some((step) => step.taskId === id)) {
    plan = withStep(plan, stepId, { status: status === "succeeded" ? "done" : "failed" });
  }
  const outcome = { taskId: id, bytes: task.bytes ?? 0, ...(task.previous && { continued: true }) };
  context.apply(parentId, { type: "taskEnded", status, outcome, plan });
  const parent = find(context, parentId);
  const { coordination = parent.policy, tasks = [] } = treeOf(parent);
  if (status !== "failed" || coordination.siblingFailurePolicy !== "cancel-siblings") return;
  for (const sibling of tasks) cancelTask(context, sibling, `Its sibling ${id} has failed.`);
}
