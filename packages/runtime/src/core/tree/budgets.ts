// Tokens that move between a child and its parent.
import { treeOf } from "../agent/draft.js";
import { unroutedOutcomes } from "../agent/mailbox.js";
import type { AgentState } from "../agent/state.js";
import { applyCharge, headroom, sharesTokens, unaccounted } from "../agent/tokens.js";
import type { Charge } from "../agent/tree-state.js";
import { agentsWhere, find } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";

/** No further grant takes this part of a parent's budget, so a runaway child leaves it enough to hear of that. */
const KEPT_SHARE = 0.1;

/** Charges the parent what was used below it, and returns what a child that is over has left. */
export function reportTokensToParent(context: Supervisor, id: string): void {
  const state = find(context, id);
  const { tokens, task } = treeOf(state);
  if (!tokens?.granted) return;
  const isOver = (task?.ended || state.record.stopped) && tokens.turn === undefined;
  const back = isOver ? tokens.free : 0;
  if (back === 0 && tokens.owed === undefined) return;
  const left = { ...tokens, budget: tokens.budget - back, free: tokens.free - back, owed: undefined };
  context.amend(id, (draft) => draft.updateTree({ tokens: left }));
  repay(context, state, back, tokens.owed);
}

/** A child that was never stopped still has its tokens when it is pruned. */
export function reclaim(context: Supervisor, child: AgentState): void {
  const { tokens } = treeOf(child);
  if (!tokens?.granted || tokens.free === 0) return;
  const parentId = child.spec.ancestors.at(-1) ?? "";
  const { updatedAt } = find(context, parentId).record;
  repay(context, child, tokens.free, undefined);
  // The parent has done nothing, and may be old enough to go next.
  const parent = find(context, parentId);
  context.agents.set(parentId, { ...parent, record: { ...parent.record, updatedAt } }, context.parts.clock.now());
}

function repay(context: Supervisor, child: AgentState, back: number, owed: Charge | undefined): void {
  context.amend(child.spec.ancestors.at(-1) ?? "", (draft) => {
    if (draft.tree.tokens === undefined) return;
    const { free, reserved } = draft.tree.tokens;
    const repaid = { ...draft.tree.tokens, free: free + back, reserved: reserved - back };
    draft.updateTree({ tokens: owed === undefined ? repaid : applyCharge(repaid, owed) });
  });
}

/** Gives an agent that is out of tokens more for its next turn or notice, or else cancels its queued turns. */
export function fundNextTurn(context: Supervisor, id: string): void {
  const state = find(context, id);
  const { tokens, mail, task } = treeOf(state);
  if (tokens?.free !== 0 || tokens.turn !== undefined || !sharesTokens(state)) return;
  const mayBeWoken = unroutedOutcomes(mail).length > 0 && !state.record.stopped && !task?.closed && !task?.ended;
  if (state.queue.length > 0 || (mayBeWoken && !state.spec.coordinator)) refill(context, id, 1);
  if (state.queue.length > 0) context.apply(find(context, id), { type: "outOfTokens" });
}

/** Answers a usage.report with the turn's budget, which covers what was reported if the tree has the tokens. */
export function answerReport(context: Supervisor, id: string, requestId: string): void {
  const { turn } = treeOf(find(context, id)).tokens ?? {};
  if (turn?.meter !== undefined) {
    const { used } = turn.meter;
    refill(context, id, used - turn.accounted);
    // A turn that is left short is told a budget below what it has used, and is charged when it ends.
    if (freeOf(context, id) >= used - turn.accounted) context.apply(find(context, id), { type: "charge", used });
  }
  context.apply(find(context, id), { type: "answerReport", requestId });
}

/**
 * Tries to bring an agent's free tokens up to `needed`: first with those that its descendants hold and have not
 * spent, and then with a further grant from its parent. `asking` is a child that is itself short of tokens.
 */
export function refill(context: Supervisor, id: string, needed: number, asking?: string): void {
  for (const share of [0.5, 1]) if (freeOf(context, id) < needed) takeFromChildren(context, id, share, asking);
  const state = find(context, id);
  const { tokens } = treeOf(state);
  const parentId = state.spec.ancestors.at(-1);
  if (tokens === undefined || parentId === undefined || tokens.free >= needed) return;
  const room = headroom(state, tokens);
  if (room === 0) return;
  const kept = Math.floor((treeOf(find(context, parentId)).tokens?.budget ?? 0) * KEPT_SHARE);
  const missing = Math.min(needed - tokens.free, room);
  refill(context, parentId, missing + kept + 1, id);
  // Each grant is half of the parent's remainder at most, so a large model call can take several.
  for (let given = 0; given < missing; ) {
    const spare = spareOf(find(context, parentId));
    const amount = Math.min(Math.floor(spare / 2), spare - kept, room - given);
    if (amount <= 0) return;
    transfer(context, id, amount);
    given += amount;
  }
}

/** The tokens that an agent can give away without the knowledge of its turn in flight. */
export function spareOf(state: AgentState): number {
  const { tokens } = treeOf(state);
  return tokens === undefined ? 0 : tokens.free - unaccounted(tokens);
}

/** Moves tokens from a child's parent to the child, or back if the amount is negative. */
export function transfer(context: Supervisor, childId: string, amount: number): void {
  const child = find(context, childId);
  context.apply(find(context, child.spec.ancestors.at(-1) ?? ""), { type: "moveTokens", side: "parent", amount });
  context.apply(child, { type: "moveTokens", side: "child", amount });
}

function takeFromChildren(context: Supervisor, id: string, share: number, except?: string): void {
  if (!treeOf(find(context, id)).tokens?.reserved) return;
  for (const childId of agentsWhere(context, { parent: id })) {
    const child = find(context, childId);
    if (childId === except || !treeOf(child).tokens?.granted) continue;
    // Each keeps one token, or two that are out of tokens would take the same ones from each other without end.
    const own = sharesTokens(child) ? Math.max(0, freeOf(context, childId) - 1) : 0;
    const before = freeOf(context, childId);
    takeFromChildren(context, childId, share);
    const amount = Math.floor(own * share) + freeOf(context, childId) - before;
    if (amount > 0) transfer(context, childId, -amount);
  }
}

function freeOf(context: Supervisor, id: string): number {
  return treeOf(find(context, id)).tokens?.free ?? 0;
}
