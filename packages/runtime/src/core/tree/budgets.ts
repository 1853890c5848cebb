// Tokens that move between a child and its parent.
import { treeOf } from "../agent/draft.js";
import { freeLetters } from "../agent/mail.js";
import type { AgentState } from "../agent/state.js";
import { absorb, headroom, sharesTokens, unaccounted } from "../agent/tokens.js";
import type { Charge } from "../agent/tree-state.js";
import { agentsWhere, find } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";

/** No further grant takes this part of a parent's budget, so a runaway child leaves it enough to hear of that. */
const KEPT_SHARE = 0.1;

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

/** Gives an agent that is out of tokens more for its next turn or notice, or else cancels its queued turns. */
export function fundNextTurn(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { tokens, mail, task } = treeOf(state);
  if (tokens?.free !== 0 || tokens.turn !== undefined || !sharesTokens(state)) return;
  const mayBeWoken = freeLetters(mail).length > 0 && !state.record.stopped && !task?.closed && !task?.ended;
  if (state.queue.length > 0 || (mayBeWoken && !state.spec.coordinator)) refill(s, id, 1);
  if (state.queue.length > 0) s.apply(find(s, id), { type: "outOfTokens" });
}

/** Answers a usage.report with the turn's budget, which covers what was reported if the tree has the tokens. */
export function answerReport(s: Supervisor, id: string, requestId: string): void {
  const { turn } = treeOf(find(s, id)).tokens ?? {};
  if (turn?.meter !== undefined) {
    const { used } = turn.meter;
    refill(s, id, used - turn.accounted);
    // A turn that is left short is told a budget below what it has used, and is charged when it ends.
    if (freeOf(s, id) >= used - turn.accounted) s.apply(find(s, id), { type: "charge", used });
  }
  s.apply(find(s, id), { type: "answerReport", requestId });
}

/**
 * Tries to bring an agent's free tokens up to `needed`: first with those that its descendants hold and have not
 * spent, and then with a further grant from its parent. `asking` is a child that is itself short of tokens.
 */
export function refill(s: Supervisor, id: string, needed: number, asking?: string): void {
  for (const share of [0.5, 1]) if (freeOf(s, id) < needed) takeFromChildren(s, id, share, asking);
  const state = find(s, id);
  const { tokens } = treeOf(state);
  const parentId = state.spec.ancestors.at(-1);
  if (tokens === undefined || parentId === undefined || tokens.free >= needed) return;
  const room = headroom(state, tokens);
  if (room === 0) return;
  const kept = Math.floor((treeOf(find(s, parentId)).tokens?.budget ?? 0) * KEPT_SHARE);
  const missing = Math.min(needed - tokens.free, room);
  refill(s, parentId, missing + kept + 1, id);
  // Each grant is half of the parent's remainder at most, so a large model call can take several.
  for (let given = 0; given < missing; ) {
    const spare = spareOf(find(s, parentId));
    const amount = Math.min(Math.floor(spare / 2), spare - kept, room - given);
    if (amount <= 0) return;
    transfer(s, id, amount);
    given += amount;
  }
}

/** The tokens that an agent can give away without the knowledge of its turn in flight. */
export function spareOf(state: AgentState): number {
  const { tokens } = treeOf(state);
  return tokens === undefined ? 0 : tokens.free - unaccounted(tokens);
}

/** Moves tokens from a child's parent to the child, or back if the amount is negative. */
export function transfer(s: Supervisor, childId: string, amount: number): void {
  const child = find(s, childId);
  s.apply(find(s, child.spec.ancestors.at(-1) ?? ""), { type: "moveTokens", side: "parent", amount });
  s.apply(child, { type: "moveTokens", side: "child", amount });
}

function takeFromChildren(s: Supervisor, id: string, share: number, except?: string): void {
  if (!treeOf(find(s, id)).tokens?.reserved) return;
  for (const childId of agentsWhere(s, { parent: id })) {
    const child = find(s, childId);
    if (childId === except || !treeOf(child).tokens?.granted) continue;
    // Each keeps one token, or two that are out of tokens would take the same ones from each other without end.
    const own = sharesTokens(child) ? Math.max(0, freeOf(s, childId) - 1) : 0;
    const before = freeOf(s, childId);
    takeFromChildren(s, childId, share);
    const amount = Math.floor(own * share) + freeOf(s, childId) - before;
    if (amount > 0) transfer(s, childId, -amount);
  }
}

function freeOf(s: Supervisor, id: string): number {
  return treeOf(find(s, id)).tokens?.free ?? 0;
}
