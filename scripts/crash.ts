// Usage: npm run crash [-- KILLS [SEED]]
import { crashUnderLoad } from "../test/host/crash.js";
import { runTrial } from "./trial.js";

const [kills = 1000, seed = 1] = process.argv.slice(2).map(Number);
await runTrial((folder) => crashUnderLoad(folder, kills, seed));
