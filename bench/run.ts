// Usage: npm run bench [-- NAME...]
import { availableParallelism, cpus } from "node:os";
import { benchBridges } from "./bridges.js";
import { benchCheckHost } from "./check-host.js";
import { benchCheckWorker } from "./check-worker.js";
import { benchFleetCost, benchFleetNodes, benchFleetRate } from "./fleet.js";
import { benchHostHistory, benchHostMemory, benchTree } from "./host.js";
import { benchLint } from "./lint.js";
import type { Row } from "./measure.js";
import { benchPage } from "./page.js";
import { benchStartUp } from "./start-up.js";

const BENCHMARKS: Record<string, () => Row[] | Promise<Row[]>> = {
  "check-worker": benchCheckWorker,
  "check-host": benchCheckHost,
  lint: benchLint,
  bridges: benchBridges,
  "start-up": benchStartUp,
  page: benchPage,
  "host-memory": benchHostMemory,
  "host-history": benchHostHistory,
  tree: benchTree,
  "fleet-rate": benchFleetRate,
  "fleet-nodes": benchFleetNodes,
  "fleet-cost": benchFleetCost,
};

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log("| What | Median (range) | Target |\n|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) {
  const benchmark = BENCHMARKS[name];
  if (benchmark === undefined)
    throw new Error(`There is no benchmark ${name}. There are: ${Object.keys(BENCHMARKS).join(", ")}.`);
  for (const { what, measured, target, met } of await benchmark()) {
    console.log(`| ${what} | ${measured} | ${target}${met ? "" : ": MISSED"} |`);
    if (!met) process.exitCode = 1;
  }
}
