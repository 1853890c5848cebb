// One agent's token account. Every function here keeps budget + overshoot equal to spent + reserved + free.
import type { RequestPayloads } from "@turnwire/protocol";
import type { Draft } from "./draft.js";
import type { AgentState } from "./state.js";
import type { Charge, TokenAccount } from "./tree-state.js";

/** Reported usage is capped here. No model uses more, and sums of such numbers stay exact. */
const MAX_USAGE = 2 ** 40;

export function newTokenAccount(budget: number, granted?: boolean): TokenAccount {
  return { budget, spent: 0, reserved: 0, free: budget, overshoot: 0, forfeited: 0, granted };
}

/** The part of a charge that no reservation covers is taken from the free tokens. What they can't pay is overshoot. */
export function applyCharge(account: TokenAccount, { spent, covered, forfeited }: Charge): TokenAccount {
  if (spent === 0) return account;
  const taken = Math.min(spent - covered, account.free);
  const before = account.owed ?? { spent: 0, covered: 0, forfeited: 0 };
  const owed = {
    spent: before.spent + spent,
    covered: before.covered + covered + taken,
    forfeited: before.forfeited + forfeited,
  };
  return {
    ...account,
    spent: account.spent + spent,
    reserved: account.reserved - covered,
    free: account.free - taken,
    overshoot: account.overshoot + spent - covered - taken,
    forfeited: account.forfeited + forfeited,
    owed: account.granted ? owed : undefined,
  };
}

/** Charges what the turn has used since it was last charged. `used` counts from the start of the turn. */
export function chargeUsage(account: TokenAccount, used: number): TokenAccount {
  if (account.turn === undefined) return account;
  const accounted = Math.max(account.turn.accounted, Math.min(used, MAX_USAGE));
  const charge = { spent: accounted - account.turn.accounted, covered: 0, forfeited: 0 };
  return { ...applyCharge(account, charge), turn: { ...account.turn, accounted } };
}

/** A report is kept at once, so that it counts even if the worker dies before it is answered. */
export function recordUsage(draft: Draft, { usage }: RequestPayloads["usage.report"]): void {
  const { tokens } = draft.tree;
  const used = Math.min(usage.input_tokens + usage.output_tokens, MAX_USAGE);
  if (tokens?.turn?.meter === undefined || used <= tokens.turn.meter.used) return;
  const meter = { used, lastCall: used - tokens.turn.meter.used };
  draft.updateTree({ tokens: { ...tokens, turn: { ...tokens.turn, meter } } });
}

/** Moves tokens between a child's account and its parent's. A negative amount goes back to the parent. */
export function moveTokens(draft: Draft, { side, amount }: { side: "child" | "parent"; amount: number }): void {
  const { tokens } = draft.tree;
  if (tokens === undefined) return;
  const { budget, free, reserved } = tokens;
  const moved =
    side === "child"
      ? { budget: budget + amount, free: free + amount }
      : { reserved: reserved + amount, free: free - amount };
  draft.updateTree({ tokens: { ...tokens, ...moved } });
}

/** Charges the account for the turn in flight, which has `used` so many tokens since its start. */
export function charge(draft: Draft, { used }: { used: number }): void {
  if (draft.tree.tokens !== undefined) draft.updateTree({ tokens: chargeUsage(draft.tree.tokens, used) });
}

/** The parent has been charged what this agent owed, and has got back `returned` tokens. */
export function onReportedToParent(draft: Draft, { returned }: { returned: number }): void {
  moveTokens(draft, { side: "child", amount: -returned });
  if (draft.tree.tokens !== undefined) draft.updateTree({ tokens: { ...draft.tree.tokens, owed: undefined } });
}

export function onChildReported(draft: Draft, { returned, owed }: { returned: number; owed?: Charge }): void {
  moveTokens(draft, { side: "parent", amount: -returned });
  if (owed && draft.tree.tokens) draft.updateTree({ tokens: applyCharge(draft.tree.tokens, owed) });
}

/** Getting back a pruned child's tokens doesn't count as activity, so the parent can be pruned next if it is old. */
export function onChildPruned(draft: Draft, { returned }: { returned: number }): void {
  moveTokens(draft, { side: "parent", amount: -returned });
  draft.isActivity = false;
}

/** How many more tokens its parent may give it, under the budget that its spawn or its definition has set. */
export function headroom({ spec, policy }: Pick<AgentState, "spec" | "policy">, account: TokenAccount): number {
  if (!account.granted) return 0;
  const limit = Math.min(spec.tokenBudget ?? MAX_USAGE, policy.tokenBudget ?? MAX_USAGE);
  return Math.max(0, limit - account.budget - account.overshoot);
}

/** The most that a metered turn can come to be allowed. */
export function ceilingOf(draft: Draft): number | undefined {
  const { tokens } = draft.tree;
  if (tokens?.turn?.meter === undefined) return undefined;
  return tokens.turn.accounted + tokens.free + tokens.reserved + headroom(draft, tokens);
}

/**
 * Whether the host may move tokens to and from this agent at any time. That needs a worker with the capability `meter`,
 * which is assumed until the agent's first worker is ready.
 */
export function sharesTokens({ record }: Pick<AgentState, "record">): boolean {
  const { tokens } = record.tree ?? {};
  if (tokens === undefined) return false;
  return tokens.turn === undefined ? (record.capabilities?.includes("meter") ?? true) : tokens.turn.meter !== undefined;
}

/** What the turn in flight may still use without telling the host. A metered turn tells of each model call. */
export function unaccounted({ turn, free }: TokenAccount): number {
  return turn === undefined || turn.meter !== undefined
    ? 0
    : Math.max(0, Math.min(free, turn.allowed - turn.accounted));
}

/** Raises a budget, or lowers it as far as it is free. */
export function resize(account: TokenAccount | undefined, budget: number): TokenAccount {
  if (account === undefined) return newTokenAccount(budget);
  const change = Math.max(budget - account.budget, -account.free);
  if (change === 0) return account;
  const repaid = Math.min(account.overshoot, Math.max(change, 0));
  const { free, overshoot } = account;
  return { ...account, budget: account.budget + change, free: free + change - repaid, overshoot: overshoot - repaid };
}

/** Records and returns the budget that the turn is about to be told, counted from the turn's start. */
export function updateAllowance(draft: Draft): number | undefined {
  const { tokens } = draft.tree;
  if (tokens === undefined) return undefined;
  const accounted = tokens.turn?.accounted ?? 0;
  const allowed = accounted + tokens.free;
  const meter = draft.hasCapability("meter") ? (tokens.turn?.meter ?? { used: 0, lastCall: 0 }) : undefined;
  if (allowed !== tokens.turn?.allowed || meter !== tokens.turn.meter)
    draft.updateTree({ tokens: { ...tokens, turn: { allowed, accounted, ...(meter && { meter }) } } });
  return allowed;
}

/** Closes the account of the turn in flight. Without `used`, the turn was lost or didn't say what it used. */
export function closeTurnAccount(draft: Draft, used: number | undefined): void {
  const { tokens } = draft.tree;
  if (tokens?.turn === undefined) return;
  const { meter } = tokens.turn;
  const known = chargeUsage(tokens, used ?? meter?.used ?? 0);
  // A metered turn can have made one model call that it didn't report. Any other can have used all that it was allowed.
  const unknown = meter === undefined ? unaccounted(known) : Math.min(meter.lastCall, known.free);
  const lost = used === undefined ? unknown : 0;
  draft.updateTree({
    tokens: { ...applyCharge(known, { spent: lost, covered: 0, forfeited: lost }), turn: undefined },
  });
}

export function isOutOfTokens({ tree: { tokens } }: Draft): boolean {
  return tokens?.free === 0 && tokens.turn === undefined;
}

/** A budget that is not a parent's grant follows its definition, also one that a later host has changed. */
export function followDefinedBudget(draft: Draft): void {
  const { tokens } = draft.tree;
  const { spec, policy } = draft;
  if (policy.tokenBudget === undefined || tokens?.granted || tokens?.turn) return;
  const account = resize(tokens, Math.min(policy.tokenBudget, spec.tokenBudget ?? policy.tokenBudget));
  if (account !== tokens) draft.updateTree({ tokens: account });
}
