// Tokens that move between a child and its parent.
import { treeOf } from "../agent/draft.js";
import type { AgentState } from "../agent/state.js";
import { absorb } from "../agent/tokens.js";
import type { Charge } from "../agent/tree-state.js";
import { find } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";

/** Charges the parent what was used below it, and returns what a child that is over has left. */
export function settleUp(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { tokens, task } = treeOf(state);
  if (!tokens?.granted) return;
  const isOver = (task?.ended || state.record.stopped) && tokens.turn === undefined;
  const back = isOver ? tokens.free : 0;
  if (back === 0 && tokens.owed === undefined) return;
  const left = { ...tokens, budget: tokens.budget - back, free: tokens.free - back, owed: undefined };
  s.amend(id, (d) => d.change({ tokens: left }));
  repay(s, state, back, tokens.owed);
}

/** A child that was never stopped still has its tokens when it is pruned. */
export function reclaim(s: Supervisor, child: AgentState): void {
  const { tokens } = treeOf(child);
  if (!tokens?.granted || tokens.free === 0) return;
  const parentId = child.spec.ancestors.at(-1) ?? "";
  const { updatedAt } = find(s, parentId).record;
  repay(s, child, tokens.free, undefined);
  // The parent has done nothing, and may be old enough to go next.
  const parent = find(s, parentId);
  s.agents.set(parentId, { ...parent, record: { ...parent.record, updatedAt } }, s.parts.clock.now());
}

function repay(s: Supervisor, child: AgentState, back: number, owed: Charge | undefined): void {
  s.amend(child.spec.ancestors.at(-1) ?? "", (d) => {
    if (d.tree.tokens === undefined) return;
    const { free, reserved } = d.tree.tokens;
    const repaid = { ...d.tree.tokens, free: free + back, reserved: reserved - back };
    d.change({ tokens: owed === undefined ? repaid : absorb(repaid, owed) });
  });
}
