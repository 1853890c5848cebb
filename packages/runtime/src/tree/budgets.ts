// Tokens that move between a child and its parent.
import { treeOf } from "../agent/draft.js";
import { absorb } from "../agent/tokens.js";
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
  s.amend(state.spec.ancestors.at(-1) ?? "", (d) => {
    if (d.tree.tokens === undefined) return;
    const { free, reserved } = d.tree.tokens;
    const repaid = { ...d.tree.tokens, free: free + back, reserved: reserved - back };
    d.change({ tokens: tokens.owed === undefined ? repaid : absorb(repaid, tokens.owed) });
  });
}
