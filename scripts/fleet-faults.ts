// Usage: npm run fleet-faults [-- [--resumable] FAULTS [SEED [LEASE_MS [KIND...]]]]
import { parseArgs } from "node:util";
import { breakFleet, KINDS } from "../test/fleet/faults.js";
import { runTrial } from "./trial.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { resumable: { type: "boolean" } } });
const [count = 120, seed = 1, leaseMs = 3000] = positionals.slice(0, 3).map(Number);
const named = positionals.slice(3);
const kinds = KINDS.filter((kind) => named.length === 0 || named.includes(kind));
if (kinds.length < named.length) throw new Error(`The kinds are: ${KINDS.join(", ")}.`);
const overlap = named.length === 0 ? 20 : 0;
await runTrial((folder) => breakFleet(folder, { count, seed, leaseMs, kinds, overlap, ...values, say: console.error }));
