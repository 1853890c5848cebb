// Checks the steps that the tests and the simulation take against the machine's own description of itself.
import assert from "node:assert/strict";
import { type Input, TRANSITIONS } from "../../src/core/agent/machine.js";
import type { AgentState } from "../../src/core/agent/state.js";
import { Context, find } from "../../src/core/ledger/context.js";

type Moves = Record<string, Partial<Record<string, string[]>>>;

export function checkStep({ record: before }: AgentState, input: Input, { record: after }: AgentState): void {
  // An input must be plain data, and this throws for a function.
  structuredClone(input);
  const checkMove = (part: string, moves: Moves, from = "unsent", to = "unsent"): void => {
    if (to === from || moves[from]?.[to]?.includes(input.type)) return;
    assert.fail(`TRANSITIONS lacks the move of ${part} from ${from} to ${to} by ${input.type}.`);
  };
  checkMove("process", TRANSITIONS.process, before.process, after.process);
  checkMove("delivery", TRANSITIONS.delivery, before.delivery?.stage, after.delivery?.stage);
}

/** The real context, which also checks each step. */
export class CheckedContext extends Context {
  override apply(agent: string | AgentState, input: Input): void {
    const before = typeof agent === "string" ? find(this, agent) : agent;
    super.apply(agent, input);
    checkStep(before, input, find(this, before.spec.id));
  }
}
