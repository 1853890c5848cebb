// The end of a task: its worker and its worktree go, and its outcome is put in its parent's mailbox.
import { treeOf } from "../agent/draft.js";
import { shutDown } from "../agent/shutdown.js";
import type { AgentState } from "../agent/state.js";
import { unsavedWork } from "../agent/task.js";
import type { Verdict } from "../agent/tree-state.js";
import { descendantsOf, find } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { stopOne } from "./caller-requests.js";
import { cancelTask } from "./cancel.js";
import { withStep } from "./plans.js";

/** A task that was closed while it still had outcomes of its own tasks to hear. */
const UNHEARD: Verdict = { status: "canceled", partial: true };

/** Comes after `wake`, so a notice that is due is in the queue. */
export function endIfDone(context: Supervisor, id: string): void {
  const state = find(context, id);
  const { task, tasks = [], worktree } = treeOf(state);
  const { launch, stopped } = state.record;
  const isDone = task !== undefined && !task.ended && state.queue.length + tasks.length === 0;
  if (isDone && launch !== undefined && launch.leaving === undefined) context.amend(id, (draft) => shutDown(draft));
  if (state.spec.worktree !== undefined && (isDone || stopped)) {
    if (isDone && !task.closed)
      context.amend(id, (draft) => draft.updateTree({ task: { ...task, closed: true, finishing: true } }));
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

function discard(context: Supervisor, { spec: { id }, live }: AgentState): void {
  if (live.discarding) return;
  const below = descendantsOf(context, id);
  for (const child of below) if (!treeOf(find(context, child)).task) stopOne(context, child, "targeted", "parent");
  if (below.some((child) => find(context, child).record.launch !== undefined)) return;
  context.amend(id, (draft) => {
    draft.live.discarding = true;
    draft.effects.push({ type: "discard" });
  });
}

function end(context: Supervisor, state: AgentState): void {
  const { id, ancestors, stepId } = state.spec;
  const { task = {}, worktree, mail: unread = [] } = treeOf(state);
  // An answer that was given without the outcomes of its own tasks is not whole.
  const own: Verdict = { status: "canceled", ...task.verdict, ...(unread.length > 0 && { partial: true }) };
  const judged = own.status !== "succeeded" ? own : (task.cutShort ?? (unread.length > 0 ? UNHEARD : own));
  const verdict = { ...judged, ...(worktree && unsavedWork(worktree, judged)) };
  const { status } = verdict;
  const parentId = ancestors.at(-1) ?? "";
  const { outputOf, earlierOutputs, bytes, caps, previous } = task;
  context.amend(id, (draft) =>
    draft.updateTree({ task: { outputOf, earlierOutputs, bytes, caps, verdict, ended: true } }),
  );
  context.amend(parentId, (draft) => {
    const { tasks = [], mail = [], plan } = draft.tree;
    const isCurrent = plan?.steps.some((step) => step.taskId === id);
    draft.updateTree({
      tasks: tasks.filter((taskId) => taskId !== id),
      mail: [...mail, { taskId: id, bytes: bytes ?? 0, ...(previous && { continued: true }) }],
      plan: isCurrent ? withStep(plan, stepId, { status: status === "succeeded" ? "done" : "failed" }) : plan,
    });
    draft.log({ type: "task.ended", taskId: id, status });
  });
  const parent = find(context, parentId);
  const { coordination = parent.policy, tasks = [] } = treeOf(parent);
  if (status !== "failed" || coordination.siblingFailurePolicy !== "cancel-siblings") return;
  for (const sibling of tasks) cancelTask(context, sibling, `Its sibling ${id} has failed.`);
}
