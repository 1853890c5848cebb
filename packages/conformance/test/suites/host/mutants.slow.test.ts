import { expect, test } from "vitest";
import { checkHost, formatReport, rules } from "../../../src/index.js";
import { HOST_MUTANTS, testHost } from "../../hosts/index.js";
import { violated } from "../../support.js";

const QUICK = { runs: 0, timeoutMs: 1000, transport: "stdio" };

test("every host rule has a mutant", () => {
  const hostRules = rules.filter(({ side }) => side === "host").map(({ id }) => id);
  expect(Object.keys(HOST_MUTANTS).filter((rule) => HOST_MUTANTS[rule].length > 0)).toEqual(hostRules);
});

const cases = Object.entries(HOST_MUTANTS).flatMap(([rule, mutants]) => mutants.map((mutant) => [rule, mutant]));

test.concurrent.each(cases)("%s catches %s", async (rule, mutant) => {
  const report = await checkHost({ ...testHost(mutant), ...QUICK, only: [rule] });
  expect(violated(report), formatReport(report)).toEqual([rule]);
});

// `npm run mutants` gives each a whole check. These faults show in the scenarios of the most other rules.
test.concurrent.each([
  ["delivery:restarts-worker", "never-restarts", ["delivery:*", "liveness:worker-lost"]],
  ["delivery:not-lost", "evicts-in-mid-turn", ["delivery:not-lost", "liveness:no-early-timeout"]],
  ["stop:escalates", "never-kills", ["stop:*"]],
])("one fault gives one finding: %s for %s", async (rule, mutant, only) => {
  const report = await checkHost({ ...testHost(mutant), ...QUICK, only });
  expect(violated(report), formatReport(report)).toEqual([rule]);
});
