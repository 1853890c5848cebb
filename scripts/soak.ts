// Looks for false alarms: every good worker must pass in strict mode, seed after seed, while all cores are busy.
// Usage: npm run soak -- [--seeds 50] [--first 1] [--runs 100] [NAME...]
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { checkWorker, formatReport, type WorkerOptions } from "@turnwire/conformance";
import { ODDITIES, subject } from "../packages/conformance/test/subjects/index.js";

const path = (relative: string): string => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "50" },
    first: { type: "string", default: "1" },
    runs: { type: "string", default: "100" },
  },
});
const workers: Record<string, WorkerOptions> = {
  reference: { command: [process.execPath, path("packages/cli/bin/turnwire.js"), "reference", "worker"] },
  python: { command: ["python3", path("examples/python-worker/worker.py")] },
  ...Object.fromEntries(Object.entries(ODDITIES).map(([name, switches]) => [name, subject(switches)])),
};

// Each spins until this process has gone, however it goes.
const SPIN =
  "const parent = process.ppid; for (;;) { for (let i = 0; i < 1e8; i++); try { process.kill(parent, 0); } catch { break; } }";
for (let core = 0; core < availableParallelism(); core++)
  spawn(process.execPath, ["-e", SPIN], { stdio: "ignore" }).unref();

let alarms = 0;
for (const name of positionals.length > 0 ? positionals : Object.keys(workers)) {
  const worker = workers[name];
  if (worker === undefined)
    throw new Error(`There is no worker ${name}. There are: ${Object.keys(workers).join(", ")}.`);
  let passed = 0;
  for (let seed = Number(values.first); seed < Number(values.first) + Number(values.seeds); seed++) {
    const transport = seed % 2 === 0 ? "inbox" : "stdio";
    const report = await checkWorker({
      ...worker,
      transport,
      seed,
      runs: Number(values.runs),
      strict: true,
      replayDir: ".turnwire/replays",
    });
    if (report.verdict === "pass") passed++;
    else console.log(`${name}:\n${formatReport(report)}`);
  }
  alarms += Number(values.seeds) - passed;
  console.log(`${name}: ${passed} of ${values.seeds} seeds passed.`);
}
process.exitCode = alarms === 0 ? 0 : 1;
