import type { PruneObstacle } from "../../base/prune.js";
import { treeOf } from "../agent/draft.js";
import type { AgentState } from "../agent/state.js";
import { isAtRest } from "../ledger/agents.js";
import { agentsWhere, lookUp } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { reclaim } from "./budgets.js";

export interface PruneRule {
  /** Only an agent that last changed before this time goes. */
  before: number;
  /** An agent goes even if it has a worktree. */
  force?: boolean;
}

/** Removes those of the agents that may go, and gives them. */
export function prune(context: Supervisor, ids: string[], rule: PruneRule): AgentState[] {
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
  context: Supervisor,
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

/** An outcome that was not delivered goes only with a parent that is itself old and finished. */
function isOwed(context: Supervisor, state: AgentState, before: number): boolean {
  const { id, ancestors } = state.spec;
  const parent = treeOf(state).task && context.agents.get(ancestors.at(-1) ?? "");
  if (parent === undefined) return false;
  const { mail, notice } = treeOf(parent);
  if (!mail?.some(({ taskId }) => taskId === id) && !notice?.taskIds?.includes(id)) return false;
  const listens = parent.spec.coordinator === true && !parent.record.stopped;
  return listens || !isAtRest(parent) || parent.record.updatedAt >= before;
}
