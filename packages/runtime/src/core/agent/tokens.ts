// One agent's side of the token accounts. In each of these, budget + overshoot stays spent + reserved + free.
import type { RequestPayloads } from "@turnwire/protocol";
import type { Draft } from "./draft.js";
import type { AgentState } from "./state.js";
import type { Charge, TokenAccount } from "./tree-state.js";

/** No model uses more, and sums of such numbers stay exact. */
const MAX_USAGE = 2 ** 40;

export function newTokenAccount(budget: number, granted?: boolean): TokenAccount {
  return { budget, spent: 0, reserved: 0, free: budget, overshoot: 0, forfeited: 0, granted };
}

/** What was not set aside for a charge comes out of this account, and the rest is overshoot. */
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

/** `used` counts from the start of the turn. */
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
export function moveTokens(draft: Draft, side: "child" | "parent", amount: number): void {
  const { tokens } = draft.tree;
  if (tokens === undefined) return;
  const { budget, free, reserved } = tokens;
  const moved =
    side === "child"
      ? { budget: budget + amount, free: free + amount }
      : { reserved: reserved + amount, free: free - amount };
  draft.updateTree({ tokens: { ...tokens, ...moved } });
}

/** How many more tokens its parent may give it, under the budget that its spawn or its definition has set. */
export function headroom({ spec, policy }: Pick<AgentState, "spec" | "policy">, account: TokenAccount): number {
  if (!account.granted) return 0;
  const limit = Math.min(spec.tokenBudget ?? MAX_USAGE, policy.tokenBudget ?? MAX_USAGE);
  return Math.max(0, limit - account.budget - account.overshoot);
}

/** The most that a metered turn can come to be allowed. */
export function ceilingOf({ before, tree: { tokens } }: Draft): number | undefined {
  if (tokens?.turn?.meter === undefined) return undefined;
  return tokens.turn.accounted + tokens.free + tokens.reserved + headroom(before, tokens);
}

/** Whether the host may move tokens to and from this agent as they are needed. One that never ran may turn out so. */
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

/** The budget that the turn is about to be told, counted from its start. */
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
  const { spec, policy } = draft.before;
  if (policy.tokenBudget === undefined || tokens?.granted || tokens?.turn) return;
  const account = resize(tokens, Math.min(policy.tokenBudget, spec.tokenBudget ?? policy.tokenBudget));
  if (account !== tokens) draft.updateTree({ tokens: account });
}
