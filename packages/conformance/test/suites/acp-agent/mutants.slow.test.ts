import { expect, test } from "vitest";
import { checkAcpAgent, formatReport, rules } from "../../../src/index.js";
import { AGENT_MUTANTS, testAgent } from "../../acp-agents/index.js";
import { violated } from "../../support.js";

test("every rule for ACP agents has a mutant", () => {
  const ids = rules.filter(({ side }) => side === "acp-agent").map(({ id }) => id);
  expect(Object.keys(AGENT_MUTANTS)).toEqual(ids);
});

const cases = Object.entries(AGENT_MUTANTS).flatMap(([rule, mutants]) => mutants.map((mutant) => [rule, mutant]));

// `npm run mutants -- --side acp-agent` gives each a whole check, and demands that no other rule is blamed.
test.concurrent.each(cases)("%s catches %s", async (rule, mutant) => {
  const report = await checkAcpAgent({ ...testAgent(mutant), only: [rule], runs: 0, timeoutMs: 2000, jobs: 1 });
  expect(violated(report), formatReport(report)).toEqual([rule]);
});
