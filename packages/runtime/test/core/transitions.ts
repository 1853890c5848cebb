// Checks the steps that the tests and the simulation take against the machine's own description of itself.
import assert from "node:assert/strict";
import { TRANSITIONS } from "../../src/core/agent/machine.js";
import { Context } from "../../src/core/ledger/context.js";

const stagesOf = ({ record }) => ({ process: record.process, delivery: record.delivery?.stage ?? "unsent" });

export function checkStep(before, input, after) {
  // An input must be plain data, and this throws for a function.
  structuredClone(input);
  const from = stagesOf(before);
  for (const [part, to] of Object.entries(stagesOf(after))) {
    if (to === from[part] || TRANSITIONS[part][from[part]][to]?.includes(input.type)) continue;
    assert.fail(`TRANSITIONS lacks the move of ${part} from ${from[part]} to ${to} by ${input.type}.`);
  }
}

/** The real context, which also checks each step. */
export class CheckedContext extends Context {
  apply(agent, input) {
    const before = typeof agent === "string" ? this.agents.get(agent) : agent;
    super.apply(agent, input);
    checkStep(before, input, this.agents.get(before.spec.id));
  }
}
