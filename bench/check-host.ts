import type { Report } from "@turnwire/conformance";
import { type Row, runTurnwire, spread, TURNWIRE } from "./measure.js";

const DRIVER = [process.execPath, TURNWIRE, "reference", "host"];

/** The default check of the reference host, with three seeds. It stops early when slow, so both rows count. */
export function benchCheckHost(): Row[] {
  const runs = ["1", "2", "3"].map((seed) =>
    runTurnwire(["check", "host", "--seed", seed, "--format", "json", "--", ...DRIVER]),
  );
  const seconds = runs.map((run) => run.seconds);
  const sequences = runs.map(({ stdout }) => (JSON.parse(stdout) as Report).scenarios?.generated ?? 0);
  return [
    {
      what: "check host, seconds",
      measured: spread(seconds, 1),
      target: "60 at most",
      met: Math.max(...seconds) <= 60,
    },
    {
      what: "check host, sequences",
      measured: spread(sequences, 0),
      target: "all 40",
      met: Math.min(...sequences) === 40,
    },
  ];
}
