import { expect, test } from "vitest";
import { resolveLimits } from "../../../src/base/limits.js";
import { newRecord, newVolatileState } from "../../../src/core/agent/state.js";
import { invariants } from "../../../src/core/invariants/runtime-checks.js";
import { Context } from "../../../src/core/ledger/context.js";
import { MemoryStore } from "../../../src/stores/memory-store.js";

const limits = resolveLimits({ maxRunning: 1 });
const policy = { limits, launcher: "any", requires: [], retries: 0 };
const turn = (number) => ({ commandId: `c${number}`, number, newRun: true });
const working = { queue: [turn(1)], live: { slot: true } };

/** For each check, agents that break it and no other. */
const BROKEN = {
  "slots:match-turns": [{ live: { slot: true } }],
  "slots:within-limits": [working, working],
  "delivery:one-in-flight": [{ ...working, record: { delivery: { stage: "sent" } } }],
  "delivery:in-order": [{ queue: [turn(2), turn(1)] }],
  "budget:adds-up": [{ record: { currentRunTurns: 1 } }],
  "budget:tokens-add-up": [
    { record: { tree: { tokens: { budget: 10, spent: 2, reserved: 0, free: 9, overshoot: 0 } } } },
  ],
  "tree:tasks-tracked": [{}, { ancestors: ["0"], record: { tree: { task: {} } } }],
  "process:matches-worker": [{ record: { process: "alive" } }],
  "stop:stays-stopped": [{ record: { stopped: true }, queue: [turn(1)] }],
  "tree:no-live-orphan": [{ record: { stopped: true } }, { ancestors: ["0"] }],
};

test.each(invariants.list())("%s can be violated", (id) => {
  const clock = { now: () => 0, wall: () => 0 };
  const context = new Context({ store: new MemoryStore(), clock, limits, policyOf: () => policy, perform() {} });
  for (const [index, { record, live, queue = [], ancestors = [] }] of BROKEN[id].entries()) {
    const spec = { id: String(index), ancestors, createdAt: 0 };
    context.agents.set(
      spec.id,
      { spec, policy, queue, record: { ...newRecord(0), ...record }, live: { ...newVolatileState(), ...live } },
      0,
    );
  }
  expect(invariants.evaluate(context).flatMap((result) => (result.verdict === "holds" ? [] : result.id))).toEqual([id]);
});
