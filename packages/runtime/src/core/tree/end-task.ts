// The end of a task: its worker and its worktree go, and its outcome is put in its parent's mailbox.
import { treeOf } from "../agent/draft.js";
import { shutDown } from "../agent/leave.js";
import type { AgentState } from "../agent/state.js";
import { unsavedWork } from "../agent/task.js";
import type { Verdict } from "../agent/tree-state.js";
import { withStep } from "../approvals/plans.js";
import { descendantsOf, find } from "../supervisor/find.js";
import { stopOne } from "../supervisor/requests.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { cancelTask } from "./cancel.js";

/** A task that was closed while it still had outcomes of its own tasks to hear. */
const UNHEARD: Verdict = { status: "canceled", partial: true };

/** Comes after `wake`, so a notice that is due is in the queue. */
export function endIfDone(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { task, tasks = [], worktree } = treeOf(state);
  const { launch, stopped } = state.record;
  const isDone = task !== undefined && !task.ended && state.queue.length + tasks.length === 0;
  if (isDone && launch !== undefined && launch.leaving === undefined) s.amend(id, (d) => shutDown(d));
  if (state.spec.worktree !== undefined && (isDone || stopped)) {
    if (isDone && !task.closed) s.amend(id, (d) => d.change({ task: { ...task, closed: true, finishing: true } }));
    // The patch is taken once nothing can write there any more.
    if (launch !== undefined) return;
    if (worktree?.path !== undefined && !worktree.kept) {
      discard(s, state);
      return;
    }
  }
  if (isDone) end(s, find(s, id));
  // An ancestor may be waiting for this task, or for this worker to leave its worktree.
  if (isDone || (launch === undefined && (stopped || task?.ended))) {
    for (const ancestor of state.spec.ancestors) if (s.agents.inMemory().has(ancestor)) s.agents.untended.add(ancestor);
  }
}

function discard(s: Supervisor, { spec: { id }, live }: AgentState): void {
  if (live.discarding) return;
  const below = descendantsOf(s, id);
  for (const child of below) if (!treeOf(find(s, child)).task) stopOne(s, child, "targeted", "parent");
  if (below.some((child) => find(s, child).record.launch !== undefined)) return;
  s.amend(id, (d) => {
    d.live.discarding = true;
    d.effects.push({ type: "discard" });
  });
}

function end(s: Supervisor, state: AgentState): void {
  const { id, ancestors, stepId } = state.spec;
  const { task = {}, worktree, mail: unread = [] } = treeOf(state);
  // An answer that was given without the outcomes of its own tasks is not whole.
  const own: Verdict = { status: "canceled", ...task.verdict, ...(unread.length > 0 && { partial: true }) };
  const judged = own.status !== "succeeded" ? own : (task.cutShort ?? (unread.length > 0 ? UNHEARD : own));
  const verdict = { ...judged, ...(worktree && unsavedWork(worktree, judged)) };
  const { status } = verdict;
  const parentId = ancestors.at(-1) ?? "";
  const { outputOf, earlierOutputs, bytes, caps, previous } = task;
  s.amend(id, (d) => d.change({ task: { outputOf, earlierOutputs, bytes, caps, verdict, ended: true } }));
  s.amend(parentId, (d) => {
    const { tasks = [], mail = [], plan } = d.tree;
    const isCurrent = plan?.steps.some((step) => step.taskId === id);
    d.change({
      tasks: tasks.filter((taskId) => taskId !== id),
      mail: [...mail, { taskId: id, bytes: bytes ?? 0, ...(previous && { continued: true }) }],
      plan: isCurrent ? withStep(plan, stepId, { status: status === "succeeded" ? "done" : "failed" }) : plan,
    });
    d.log({ type: "task.ended", taskId: id, status });
  });
  const parent = find(s, parentId);
  const { coordination = parent.policy, tasks = [] } = treeOf(parent);
  if (status !== "failed" || coordination.siblingFailurePolicy !== "cancel-siblings") return;
  for (const sibling of tasks) cancelTask(s, sibling, `Its sibling ${id} has failed.`);
}
