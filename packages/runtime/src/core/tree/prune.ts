import type { PruneObstacle } from "../../base/prune.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { isAtRest } from "../ledger/agents.js";
import { agentsWhere, type Context, lookUp } from "../ledger/context.js";
import { reclaim } from "./budgets.js";

export interface PruneRule {
  /** Only an agent that last changed before this time is removed. */
  before: number;
  /** Removes an agent even if it has a worktree. */
  force?: boolean;
}

/** Removes those of the agents that the rule allows to be removed, and returns them. */
export function prune(context: Context, ids: string[], rule: PruneRule): AgentState[] {
  const states = ids
    .flatMap((id) => (context.ledger.hasUncommittedChanges(id) ? [] : (lookUp(context, id) ?? [])))
    .filter((state) => obstacleToPrune(context, state, rule) === undefined);
  for (const state of states) {
    reclaim(context, state);
    context.ledger.remove(state.spec.id);
  }
  return states;
}

/** Why the agent must stay, if it must. The children in `gone` count as removed, as they do in a dry run. */
export function obstacleToPrune(
  context: Context,
  state: AgentState,
  { before, force }: PruneRule,
  gone?: ReadonlySet<string>,
): PruneObstacle | undefined {
  if (!isAtRest(state)) return "active";
  if (state.record.updatedAt >= before) return "recent";
  if (agentsWhere(context, { parent: state.spec.id }).some((child) => !gone?.has(child))) return "has_children";
  if (isOwed(context, state, before)) return "outcome_not_taken";
  return treeOf(state).worktree?.path === undefined || force ? undefined : "has_worktree";
}

/** Whether the parent still needs this task's outcome. A parent that is itself old and finished doesn't. */
function isOwed(context: Context, state: AgentState, before: number): boolean {
  const { id, ancestors } = state.spec;
  const parent = treeOf(state).task && context.agents.get(ancestors.at(-1) ?? "");
  if (parent === undefined) return false;
  const { mail, notice } = treeOf(parent);
  if (!mail?.some(({ taskId }) => taskId === id) && !notice?.taskIds?.includes(id)) return false;
  const listens = parent.spec.coordinator === true && !parent.record.stopped;
  return listens || !isAtRest(parent) || parent.record.updatedAt >= before;
}
