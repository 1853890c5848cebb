import type { Report } from "@turnwire/conformance";
import { type Row, runTurnwire, spread, TURNWIRE } from "./measure.js";

/** The default check of the reference worker, with five seeds. */
export function benchCheckWorker(): Row[] {
  const runs = [1, 2, 3, 4, 5].map((seed) =>
    runTurnwire([
      "check",
      "worker",
      "--seed",
      `${seed}`,
      "--format",
      "json",
      "--",
      process.execPath,
      TURNWIRE,
      "reference",
      "worker",
    ]),
  );
  const seconds = runs.map((run) => run.seconds);
  const sequences = runs.map((run) => (JSON.parse(run.stdout) as Report).scenarios?.generated ?? 0);
  return [
    {
      what: "check worker, seconds",
      measured: spread(seconds, 1),
      target: "20 at most",
      met: Math.max(...seconds) <= 20,
    },
    {
      what: "check worker, sequences",
      measured: spread(sequences, 0),
      target: "100 at least",
      met: Math.min(...sequences) >= 100,
    },
  ];
}
