// Usage: npm run simulate [-- [trees|resuming] SEEDS [FIRST]]
import type { Tally } from "../packages/runtime/test/simulation/history.js";
import { simulate } from "../packages/runtime/test/simulation/simulate.js";
import { simulateResuming } from "../packages/runtime/test/simulation/simulate-resuming.js";
import { simulateTrees } from "../packages/runtime/test/simulation/simulate-trees.js";

const KINDS: Record<string, typeof simulate> = { trees: simulateTrees, resuming: simulateResuming };
const named = KINDS[process.argv[2] ?? ""];
const [seeds = 10_000, first = 0] = process.argv.slice(named ? 3 : 2).map(Number);
const tally: Tally = {};
let failures = 0;
for (let seed = first; seed < first + seeds; seed++) {
  try {
    (named ?? simulate)(seed, tally);
  } catch (error) {
    failures++;
    console.log(`seed ${seed}: ${seeds === 1 ? (error as Error).stack : (error as Error).message.split("\n", 1)[0]}`);
  }
}
const counts = Object.entries(tally).map(([what, count]) => `${what} ${count}`);
console.log(`${seeds - failures} of ${seeds} seeds passed.\n${counts.sort().join(", ")}`);
process.exitCode = failures === 0 ? 0 : 1;
