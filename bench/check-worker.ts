import { fileURLToPath } from "node:url";
import type { Report } from "@turnwire/conformance";
import { type Row, runTurnwire, spread, TURNWIRE } from "./measure.js";

const SLOW_START = fileURLToPath(new URL("slow-start.js", import.meta.url));

/** The default check of the reference worker, and of one that needs 2.5 s of CPU to start. */
export function benchCheckWorker(): Row[] {
  return [
    ...rowsFor("check worker", [TURNWIRE, "reference", "worker"], [1, 2, 3, 4, 5], 20),
    ...rowsFor("check worker that starts in 2.5 s", [SLOW_START], [1, 2, 3], 90),
  ];
}

function rowsFor(what: string, worker: string[], seeds: number[], targetSeconds: number): Row[] {
  const runs = seeds.map((seed) =>
    runTurnwire(["check", "worker", "--seed", `${seed}`, "--format", "json", "--", process.execPath, ...worker]),
  );
  const seconds = runs.map((run) => run.seconds);
  const sequences = runs.map((run) => (JSON.parse(run.stdout) as Report).scenarios?.generated ?? 0);
  return [
    {
      what: `${what}, seconds`,
      measured: spread(seconds, 1),
      target: `${targetSeconds} at most`,
      met: Math.max(...seconds) <= targetSeconds,
    },
    {
      what: `${what}, sequences`,
      measured: spread(sequences, 0),
      target: "100 at least",
      met: Math.min(...sequences) >= 100,
    },
  ];
}
