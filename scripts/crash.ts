// Usage: npm run crash [-- KILLS [SEED]]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crashUnderLoad } from "../test/host/crash.js";

const [kills = 1000, seed = 1] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), "turnwire-crash-"));
const report = await crashUnderLoad(folder, kills, seed);
const passed = Object.values(report.faults).every((count) => count === 0);
console.log(JSON.stringify(report, null, 2));
if (passed) rmSync(folder, { recursive: true });
else console.log(`The state directory and the workers' logs are in ${folder}.`);
process.exitCode = passed ? 0 : 1;
