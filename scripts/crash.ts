// Usage: npm run crash [-- [--resumable] KILLS [SEED]]
import { parseArgs } from "node:util";
import { crashUnderLoad } from "../test/host/crash.js";
import { runTrial } from "./trial.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { resumable: { type: "boolean" } } });
const [kills = 1000, seed = 1] = positionals.map(Number);
await runTrial((folder) => crashUnderLoad(folder, kills, seed, values));
