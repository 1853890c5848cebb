import { treeOf } from "../agent/draft.js";
import type { AgentState } from "../agent/state.js";
import { reclaim } from "../tree/budgets.js";
import { isAtRest } from "./agents.js";
import type { Supervisor } from "./supervisor.js";

/** Removes finished agents, about `limit` at a time. A parent goes only after its children. */
export function prune(s: Supervisor, before: number, limit: number): AgentState[] {
  const { created, removed } = s.ledger.pending;
  const spared = new Set([...removed, ...created.flatMap((spec) => spec.ancestors)]);
  for (let looked = limit; ; looked *= 2) {
    const ids = s.parts.store.finishedIds(before, looked);
    const states = ids
      .flatMap((id) => (spared.has(id) || s.ledger.isDirty(id) ? [] : (s.agents.get(id) ?? [])))
      .filter((state) => isAtRest(state) && treeOf(state).worktree?.path === undefined && !isOwed(s, state, before));
    for (const state of states) {
      reclaim(s, state);
      s.ledger.remove(state.spec.id);
    }
    if (states.length > 0 || ids.length < looked) return states;
  }
}

/** An outcome that was not delivered goes only with a parent that is itself old and finished. */
function isOwed(s: Supervisor, state: AgentState, before: number): boolean {
  const { id, ancestors } = state.spec;
  const parent = treeOf(state).task && s.agents.get(ancestors.at(-1) ?? "");
  if (parent === undefined) return false;
  const { mail, notice } = treeOf(parent);
  if (!mail?.some(({ taskId }) => taskId === id) && !notice?.taskIds?.includes(id)) return false;
  const listens = parent.spec.coordinator === true && !parent.record.stopped;
  return listens || !isAtRest(parent) || parent.record.updatedAt >= before;
}
