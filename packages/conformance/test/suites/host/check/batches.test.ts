import { expect, test } from "vitest";
import { batchHostScenarios } from "../../../../src/suites/host/check/batches.js";
import { straysOf } from "../../../../src/suites/host/check/scenario.js";
import { simplifyHostScenario } from "../../../../src/suites/host/check/simplify.js";
import { KILL, SEND, SPAWN, TWO_TURNS } from "../../../../src/suites/host/rules/steps.js";
import { strayScenario } from "../../../../src/suites/host/rules/strays.js";

const sizes = (scenarios) => [...batchHostScenarios(scenarios)].map(({ members }) => members.length);

test("members of a batch have agents of their own, which are stopped before the next member begins", () => {
  const [{ joined }] = batchHostScenarios([TWO_TURNS, TWO_TURNS, TWO_TURNS]);
  expect(joined.steps.map((step) => `${step.do} ${step.agent}`).join(", ")).toBe(
    "spawn a1-1, send a1-1, release a1-1, stop a1-1, spawn a1-2, send a1-2, release a1-2, stop a1-2, spawn a1-3, send a1-3",
  );
});

test.each([
  ["another transport", { ...TWO_TURNS, transport: "inbox" }],
  ["other timeouts", { ...TWO_TURNS, timeouts: { grace_ms: 400 } }],
  ["a kill", { steps: [SPAWN, KILL, SEND] }],
  ["a close", { steps: [SPAWN, { do: "close" }] }],
  ["a tree", { ...TWO_TURNS, limits: { max_depth: 1 } }],
  ["strays", strayScenario("foreign")],
])("a scenario with %s shares no driver with plain ones", (_, other) => {
  expect(sizes([TWO_TURNS, TWO_TURNS, TWO_TURNS, other])).toEqual([3, 1]);
});

test("a failure that one stray causes is shrunk to that stray in a few tries", () => {
  let scenario = strayScenario("shape");
  const culprit = scenario.steps.flatMap(straysOf)[123];
  let tries = 0;
  while (scenario.steps.flatMap(straysOf).length > 1) {
    for (const smaller of simplifyHostScenario(scenario)) {
      tries++;
      if (!smaller.steps.flatMap(straysOf).includes(culprit)) continue;
      scenario = smaller;
      break;
    }
  }
  expect(tries).toBeLessThan(40);
});
