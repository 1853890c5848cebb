import { expect, test } from "vitest";
import { scratch } from "../host/support.js";
import { breakFleet, KINDS } from "./faults.js";
import { SKIPPED, WITHOUT_NATS } from "./support.js";

test.skipIf(WITHOUT_NATS)(`a fleet under load survives one fault of each kind ${SKIPPED}`, async () => {
  const trial = { count: KINDS.length, seed: 1, leaseMs: 2000, kinds: KINDS, overlap: 0 };
  const { injected, accepted, faults } = await breakFleet(scratch(), trial);
  expect(Object.entries(faults).filter(([, count]) => count !== 0)).toEqual([]);
  expect([Object.keys(injected).length, accepted > 100]).toEqual([KINDS.length, true]);
});

test.skipIf(WITHOUT_NATS)(
  `every resumable turn succeeds through kills of the host and of nodes ${SKIPPED}`,
  async () => {
    const kinds = ["kill-host", "kill-host", "kill-host", "kill-node"] as const;
    const trial = { count: kinds.length, seed: 1, leaseMs: 2000, kinds, overlap: 0, resumable: true };
    const { accepted, outcomes, faults } = await breakFleet(scratch(), trial);
    expect(Object.entries(faults).filter(([, count]) => count !== 0)).toEqual([]);
    expect(outcomes).toEqual({ succeeded: accepted });
  },
);
