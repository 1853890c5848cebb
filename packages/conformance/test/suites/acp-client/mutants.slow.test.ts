import { expect, test } from "vitest";
import { checkAcpClient, formatReport, rules } from "../../../src/index.js";
import { CLIENT_MUTANTS, testClient } from "../../acp-clients/index.js";
import { violated } from "../../support.js";

const QUICK = { runs: 0, timeoutMs: 1000 };

test("every rule for ACP clients has a mutant", () => {
  expect(Object.keys(CLIENT_MUTANTS)).toEqual(rules.filter(({ side }) => side === "acp-client").map(({ id }) => id));
});

const cases = Object.entries(CLIENT_MUTANTS).flatMap(([rule, mutants]) => mutants.map((mutant) => [rule, mutant]));

test.concurrent.each(cases)("%s catches %s", async (rule, mutant) => {
  const report = await checkAcpClient({ ...testClient(mutant), ...QUICK, only: [rule] });
  expect(violated(report), formatReport(report)).toEqual([rule]);
});

// `npm run mutants` gives each a whole check. These faults show in the scenarios of the most other rules.
test.concurrent.each([
  ["acp-client-request:answered", "ignores-unknown-requests", ["acp-client-request:*", "acp-client-read:*"]],
  ["acp-client-process:agent-crash", "ignores-crash", ["acp-client-process:*"]],
  ["acp-client-process:agent-stopped", "only-closes-input", ["acp-client-process:agent-*"]],
])("one fault gives one finding: %s for %s", async (rule, mutant, only) => {
  const report = await checkAcpClient({ ...testClient(mutant), ...QUICK, only });
  expect(violated(report), formatReport(report)).toEqual([rule]);
});

test("a correct client that waits for its user makes every rule hold", async () => {
  const report = await checkAcpClient({ ...testClient("waits-for-user"), runs: 5, seed: 1, require: ["*"] });
  expect(report.verdict, formatReport(report)).toBe("pass");
});
