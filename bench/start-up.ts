import { execFileSync } from "node:child_process";
import { type Row, spread, TURNWIRE } from "./measure.js";

/** Reading these certificates would add the same time to both, and flatter the ratio. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: "" };

function millisecondsOf(...args: string[]): number {
  const started = performance.now();
  execFileSync(process.execPath, args, { env });
  return performance.now() - started;
}

/** `turnwire --help` against a Node that does nothing, in pairs, so that both meet the same load. */
export function benchStartUp(): Row[] {
  const ratios = Array.from({ length: 61 }, () => millisecondsOf(TURNWIRE, "--help") / millisecondsOf("-e", "0"));
  const median = ratios.toSorted((a, b) => a - b)[30] ?? Number.NaN;
  return [
    {
      what: "turnwire --help, times `node -e 0`",
      measured: spread(ratios, 2),
      target: "2 at most, at the median",
      met: median <= 2,
    },
  ];
}
