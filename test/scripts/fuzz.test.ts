// The first cases of `npm run fuzz`.
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { runCase, TARGETS } from "../../scripts/fuzz/targets.js";

const CASES = 200;

test.each(Object.keys(TARGETS))("the parser of %s keeps its promises for damaged input", async (name) => {
  const file = join(scratch(), "case.json");
  let accepted = 0;
  for (let number = 1; number <= CASES; number++) {
    const again = (cause) => Promise.reject(new Error(`npm run fuzz -- --case ${number} ${name}`, { cause }));
    if (await runCase(TARGETS[name], number, file).catch(again)) accepted++;
  }
  // Cases that all went one way would test half of it.
  expect(accepted).toBeGreaterThan(CASES / 20);
  expect(accepted).toBeLessThan(CASES);
});
