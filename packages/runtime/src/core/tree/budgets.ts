// Moves tokens between the accounts of a tree.
//
// This always comes to an end. Reconciling asks for tokens only for an agent that has none, and `refill` never takes an
// agent's last token. So each refill that succeeds leaves one agent fewer to ask.
import { unroutedOutcomes } from "../agent/mailbox.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { headroom, sharesTokens, unaccounted } from "../agent/tokens.js";
import { agentsWhere, type Context, find } from "../ledger/context.js";

/** A parent keeps this share of its budget, so that it can still run a turn after a child has used up the rest. */
const KEPT_SHARE = 0.1;

/** Charges the parent what was used below it, and returns what a child that is over has left. */
export function reportTokensToParent(context: Context, id: string): void {
  const state = find(context, id);
  const { tokens, task } = treeOf(state);
  if (!tokens?.granted) return;
  const isOver = (task?.ended || state.record.stopped) && tokens.turn === undefined;
  const returned = isOver ? tokens.free : 0;
  if (returned === 0 && tokens.owed === undefined) return;
  context.apply(state, { type: "reportedToParent", returned });
  context.apply(state.spec.ancestors.at(-1) ?? "", { type: "childReported", returned, owed: tokens.owed });
}

/** Returns a pruned child's unused tokens to its parent. A child that was never stopped still has them. */
export function reclaim(context: Context, child: AgentState): void {
  const { tokens } = treeOf(child);
  if (!tokens?.granted || tokens.free === 0) return;
  context.apply(child.spec.ancestors.at(-1) ?? "", { type: "childPruned", returned: tokens.free });
}

/** Gives an agent that is out of tokens more for its next turn or notice, or else cancels its queued turns. */
export function fundNextTurn(context: Context, id: string): void {
  const state = find(context, id);
  const { tokens, mail, task } = treeOf(state);
  if (tokens?.free !== 0 || tokens.turn !== undefined || !sharesTokens(state)) return;
  const mayBeWoken = unroutedOutcomes(mail).length > 0 && !state.record.stopped && !task?.closed && !task?.ended;
  if (state.queue.length > 0 || (mayBeWoken && !state.spec.coordinator)) refill(context, id, 1);
  if (state.queue.length > 0) context.apply(id, { type: "outOfTokens" });
}

/** Answers a usage.report with the turn's budget, which covers what was reported if the tree has the tokens. */
export function answerReport(context: Context, id: string, requestId: string): void {
  const { turn } = treeOf(find(context, id)).tokens ?? {};
  if (turn?.meter !== undefined) {
    const { used } = turn.meter;
    refill(context, id, used - turn.accounted);
    // A turn that is left short is told a budget below what it has used, and is charged when it ends.
    if (freeOf(context, id) >= used - turn.accounted) context.apply(id, { type: "charge", used });
  }
  context.apply(id, { type: "reply", requestId, answer: { result: {} } });
}

/**
 * Tries to bring an agent's free tokens up to `needed`: first with those that its descendants hold and have not
 * spent, and then with a further grant from its parent. `asking` is a child that is itself short of tokens.
 */
export function refill(context: Context, id: string, needed: number, asking?: string): void {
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
export function transfer(context: Context, childId: string, amount: number): void {
  const child = find(context, childId);
  context.apply(child.spec.ancestors.at(-1) ?? "", { type: "moveTokens", side: "parent", amount });
  context.apply(child, { type: "moveTokens", side: "child", amount });
}

function takeFromChildren(context: Context, id: string, share: number, except?: string): void {
  if (!treeOf(find(context, id)).tokens?.reserved) return;
  for (const childId of agentsWhere(context, { parent: id })) {
    const child = find(context, childId);
    if (childId === except || !treeOf(child).tokens?.granted) continue;
    // A child keeps its last token. Otherwise two agents without tokens could take the same ones from each other for
    // ever.
    const own = sharesTokens(child) ? Math.max(0, freeOf(context, childId) - 1) : 0;
    const before = freeOf(context, childId);
    takeFromChildren(context, childId, share);
    const amount = Math.floor(own * share) + freeOf(context, childId) - before;
    if (amount > 0) transfer(context, childId, -amount);
  }
}

function freeOf(context: Context, id: string): number {
  return treeOf(find(context, id)).tokens?.free ?? 0;
}
