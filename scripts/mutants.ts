// Gives every mutant a whole check, and demands that it names the mutant's rule and no other.
// Usage: npm run mutants -- [--runs N] [--timeout-ms N] [--side worker|host|acp-agent|acp-client] [--transport stdio|inbox] [SWITCH_OR_RULE...]
import { parseArgs } from "node:util";
import {
  checkAcpAgent,
  checkAcpClient,
  checkHost,
  checkWorker,
  formatReport,
  type Report,
} from "@turnwire/conformance";
import { AGENT_MUTANTS, testAgent } from "../packages/conformance/test/acp-agents/index.js";
import { CLIENT_MUTANTS, testClient } from "../packages/conformance/test/acp-clients/index.js";
import { HOST_MUTANTS, testHost } from "../packages/conformance/test/hosts/index.js";
import { MUTANTS, subject } from "../packages/conformance/test/subjects/index.js";

const { values, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string" },
    "timeout-ms": { type: "string" },
    side: { type: "string" },
    transport: { type: "string" },
  },
});
const [runs, timeoutMs] = [values.runs, values["timeout-ms"]].map((text) => (text === undefined ? text : Number(text)));
// Only for hosts, which are otherwise checked on both. A worker's switches name its transport.
const transport = (["stdio", "inbox"] as const).find((known) => known === values.transport);
let wrong = 0;
let total = 0;
let slowest = 0;
const SIDES: [string, Record<string, readonly string[]>, (mutant: string) => Promise<Report>][] = [
  ["worker", MUTANTS, (mutant) => checkWorker({ ...subject(mutant), runs, timeoutMs })],
  ["host", HOST_MUTANTS, (mutant) => checkHost({ ...testHost(mutant), runs, timeoutMs, transport })],
  ["acp-agent", AGENT_MUTANTS, (mutant) => checkAcpAgent({ ...testAgent(mutant), runs, timeoutMs })],
  ["acp-client", CLIENT_MUTANTS, (mutant) => checkAcpClient({ ...testClient(mutant), runs, timeoutMs })],
];
const cases = SIDES.flatMap(([side, all, check]) =>
  Object.entries(all).map(([rule, mutants]) => ({ side, rule, mutants, check })),
);
for (const { side, rule, mutants, check } of cases) {
  if ((values.side ?? side) !== side) continue;
  for (const mutant of mutants) {
    if (chosen.length > 0 && !chosen.includes(rule) && !chosen.includes(mutant)) continue;
    const started = performance.now();
    const report = await check(mutant);
    const seconds = (performance.now() - started) / 1000;
    const violated = report.rules.filter(({ verdict }) => verdict === "violated").map(({ id }) => id);
    const right = violated.join() === rule;
    total++;
    slowest = Math.max(slowest, seconds);
    console.log(`${right ? "ok   " : "WRONG"} ${rule} ${mutant} ${seconds.toFixed(1)} s, seed ${report.seed}`);
    if (right) continue;
    wrong++;
    console.log(formatReport(report));
  }
}
console.log(
  `${total - wrong} of ${total} mutants got exactly their rule. The slowest verdict took ${slowest.toFixed(1)} s.`,
);
process.exitCode = wrong === 0 && total > 0 ? 0 : 1;
