// One agent's side of the token accounts. In each of these, budget + overshoot stays spent + reserved + free.
import type { Draft } from "./draft.js";
import type { Charge, Purse } from "./tree-state.js";

/** No model uses more, and sums of such numbers stay exact. */
const MAX_USAGE = 2 ** 40;

export function newPurse(budget: number, granted?: boolean): Purse {
  return { budget, spent: 0, reserved: 0, free: budget, overshoot: 0, forfeited: 0, granted };
}

/** What was not set aside for a charge comes out of this purse, and the rest is overshoot. */
export function absorb(purse: Purse, { spent, covered, forfeited }: Charge): Purse {
  if (spent === 0) return purse;
  const taken = Math.min(spent - covered, purse.free);
  const before = purse.owed ?? { spent: 0, covered: 0, forfeited: 0 };
  const owed = {
    spent: before.spent + spent,
    covered: before.covered + covered + taken,
    forfeited: before.forfeited + forfeited,
  };
  return {
    ...purse,
    spent: purse.spent + spent,
    reserved: purse.reserved - covered,
    free: purse.free - taken,
    overshoot: purse.overshoot + spent - covered - taken,
    forfeited: purse.forfeited + forfeited,
    owed: purse.granted ? owed : undefined,
  };
}

/** `used` counts from the start of the turn. */
export function account(purse: Purse, used: number): Purse {
  if (purse.turn === undefined) return purse;
  const accounted = Math.max(purse.turn.accounted, Math.min(used, MAX_USAGE));
  const charge = { spent: accounted - purse.turn.accounted, covered: 0, forfeited: 0 };
  return { ...absorb(purse, charge), turn: { ...purse.turn, accounted } };
}

/** What the turn in flight may still use without telling the host. */
export function unaccounted({ turn, free }: Purse): number {
  return turn === undefined ? 0 : Math.max(0, Math.min(free, turn.allowed - turn.accounted));
}

/** Raises a budget, or lowers it as far as it is free. */
export function resize(purse: Purse | undefined, budget: number): Purse {
  if (purse === undefined) return newPurse(budget);
  const change = Math.max(budget - purse.budget, -purse.free);
  if (change === 0) return purse;
  const repaid = Math.min(purse.overshoot, Math.max(change, 0));
  const { free, overshoot } = purse;
  return { ...purse, budget: purse.budget + change, free: free + change - repaid, overshoot: overshoot - repaid };
}

/** The budget that the turn is about to be told, counted from its start. */
export function allow(d: Draft): number | undefined {
  const { tokens } = d.tree;
  if (tokens === undefined) return undefined;
  const accounted = tokens.turn?.accounted ?? 0;
  const allowed = accounted + tokens.free;
  if (allowed !== tokens.turn?.allowed) d.change({ tokens: { ...tokens, turn: { allowed, accounted } } });
  return allowed;
}

/** Closes the account of the turn in flight. One that doesn't say what it used has used all that it was allowed. */
export function closeAccount(d: Draft, used: number | undefined): void {
  const { tokens } = d.tree;
  if (tokens?.turn === undefined) return;
  const lost = unaccounted(tokens);
  const purse =
    used === undefined ? absorb(tokens, { spent: lost, covered: 0, forfeited: lost }) : account(tokens, used);
  d.change({ tokens: { ...purse, turn: undefined } });
}

export function isSpent({ tree: { tokens } }: Draft): boolean {
  return tokens?.free === 0 && tokens.turn === undefined;
}

/** A budget that is not a parent's grant follows its definition, also one that a later host has changed. */
export function followDefinition(d: Draft): void {
  const { tokens } = d.tree;
  const { spec, policy } = d.before;
  if (policy.tokenBudget === undefined || tokens?.granted || tokens?.turn) return;
  const purse = resize(tokens, Math.min(policy.tokenBudget, spec.tokenBudget ?? policy.tokenBudget));
  if (purse !== tokens) d.change({ tokens: purse });
}
