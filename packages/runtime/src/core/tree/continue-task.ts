// Continuing a task: giving it more work after its end. It keeps its state and its patch, and will have a new outcome.

import { HostError, quote } from "../../base/errors.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { chargeUsage, headroom, sharesTokens } from "../agent/tokens.js";
import { type Context, find } from "../ledger/context.js";
import { refill, spareOf, transfer } from "./budgets.js";
import { outcomesOf } from "./outcomes.js";
import { planAfterContinuing } from "./plans.js";
import { requireOpenParent } from "./spawn.js";

/** A request of the task's own parent. `used` is what that parent's turn has used, if it said so. */
export interface ByParent {
  used?: number;
}

/** Whether a message would continue the task, in a new run. */
export function isFinished(state: AgentState): boolean {
  const { task } = treeOf(state);
  return Boolean(task?.ended || task?.finishing);
}

export function continueTask(context: Context, state: AgentState, byParent: ByParent | undefined): void {
  const { id, ancestors } = state.spec;
  const parentId = ancestors.at(-1) ?? "";
  requireOpenParent(find(context, parentId));
  if (!treeOf(state).task?.ended) {
    context.apply(state, { type: "reopenTask", heard: false });
    return;
  }
  const plan = planAfterContinuing(find(context, parentId), id);
  grantAgain(context, state, parentId, byParent?.used);
  const entry = treeOf(find(context, parentId)).mail?.find(({ taskId }) => taskId === id);
  // A coordinator that answers an outcome from its stream has heard it, even if it has yet to acknowledge it.
  const heard = entry === undefined || (entry.via === "stream" && byParent !== undefined);
  keepNoticeOutcomes(context, find(context, parentId), id);
  context.apply(id, { type: "reopenTask", heard });
  context.apply(parentId, { type: "taskContinued", taskId: id, plan });
}

/** A notice that is resumed must get the outcomes that it began with, and not the task's next one. */
function keepNoticeOutcomes({ ledger, store }: Context, parent: AgentState, taskId: string): void {
  const [turn] = parent.queue;
  const taskIds = treeOf(parent).notice?.taskIds;
  if (turn === undefined || !parent.record.delivery?.resume || !taskIds?.includes(taskId)) return;
  const input = ledger.inputOf(turn.number);
  if (input?.outcomes === undefined) ledger.setInput(turn.number, { ...input, outcomes: outcomesOf(store, taskIds) });
}

/**
 * Gives the task tokens again, as it returned its own when it ended. It can refuse, so call it after all other checks.
 */
function grantAgain(context: Context, state: AgentState, parentId: string, used: number | undefined): void {
  const { id } = state.spec;
  const { tokens } = treeOf(state);
  if (tokens === undefined) return;
  const room = tokens.free + headroom(state, tokens);
  if (room === 0)
    throw new HostError("budget_exhausted", `The task ${quote(id)} has used its token budget. Create a new task.`);
  if (!tokens.granted) return;
  if (sharesTokens(find(context, parentId))) refill(context, parentId, 2);
  const parent = find(context, parentId);
  const account = treeOf(parent).tokens;
  const left = used === undefined || account === undefined ? spareOf(parent) : chargeUsage(account, used).free;
  const amount = Math.min(Math.floor(left / 2), room);
  if (amount === 0) throw new HostError("budget_exhausted", `${quote(parentId)} has no tokens to give to the task.`);
  if (used !== undefined) context.apply(parent, { type: "charge", used });
  transfer(context, id, amount);
}
