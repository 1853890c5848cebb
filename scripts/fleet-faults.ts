// Usage: npm run fleet-faults [-- FAULTS [SEED [LEASE_MS [KIND...]]]]
import { breakFleet, KINDS } from "../test/fleet/faults.js";
import { runTrial } from "./trial.js";

const [count = 120, seed = 1, leaseMs = 3000] = process.argv.slice(2, 5).map(Number);
const named = process.argv.slice(5);
const kinds = KINDS.filter((kind) => named.length === 0 || named.includes(kind));
if (kinds.length < named.length) throw new Error(`The kinds are: ${KINDS.join(", ")}.`);
const overlap = named.length === 0 ? 20 : 0;
await runTrial((folder) => breakFleet(folder, { count, seed, leaseMs, kinds, overlap, say: console.error }));
