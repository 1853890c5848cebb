// Gives each parser damaged input, all at once, each in a process under a cap on memory and on the time of one case.
// Usage: npm run fuzz -- [--minutes 10] [--first 1] [TARGET...]
//        npm run fuzz -- --case NUMBER TARGET   prints that case's input, and runs it
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Dice } from "./fuzz/dice.js";
import type { Target } from "./fuzz/target.js";
import { runCase, TARGETS } from "./fuzz/targets.js";
import { cpuSecondsOf, peakMb } from "./stress/vitals.js";

const CAP_MB = 512;
/** CPU time, so that a busy machine makes no hang. */
const CASE_SECONDS = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    minutes: { type: "string", default: "10" },
    first: { type: "string", default: "1" },
    case: { type: "string" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);

function targetOf(name: string): Target {
  const target = TARGETS[name];
  if (target === undefined)
    throw new Error(`There is no target ${name}. There are: ${Object.keys(TARGETS).join(", ")}.`);
  return target;
}

async function fuzz(name: string, folder: string): Promise<{ faults: number }> {
  const progress = join(folder, `${name}.progress`);
  writeFileSync(progress, Buffer.alloc(24));
  const program = fileURLToPath(new URL("fuzz/child.ts", import.meta.url));
  const args = [...process.execArgv, "--max-old-space-size=256", program, name, folder, values.first];
  const child = spawn(process.execPath, args, { stdio: "inherit" });
  const exited = once(child, "exit");
  const { pid = 0 } = child;
  const row = { target: name, cases: 0, accepted: 0, faults: 0, cpuSeconds: 0, peakMb: 0 };
  let [end, movedAt] = [Number.POSITIVE_INFINITY, 0];
  let fatal: string | undefined;
  while (fatal === undefined && performance.now() < end) {
    await sleep(500);
    const [cases = 0, accepted = 0, faults = 0] = new Float64Array(Uint8Array.from(readFileSync(progress)).buffer);
    const cpuSeconds = Math.max(row.cpuSeconds, cpuSecondsOf(pid));
    // Loading is no part of the time, nor of the first case.
    if (cases > row.cases || cases === 0) movedAt = cpuSeconds;
    if (cases > 0) end = Math.min(end, performance.now() + Number(values.minutes) * 60_000);
    Object.assign(row, { cases, accepted, faults, cpuSeconds, peakMb: Math.max(row.peakMb, Math.round(peakMb(pid))) });
    if ((child.exitCode ?? child.signalCode) !== null) fatal = "the process died";
    else if (cpuSeconds - movedAt > CASE_SECONDS || (cases === 0 && cpuSeconds > 60)) fatal = "it hangs";
    else if (row.peakMb > CAP_MB) fatal = `the process passed ${CAP_MB} MB`;
  }
  child.kill("SIGKILL");
  await exited;
  if (fatal !== undefined) console.error(`${name}, case ${Number(values.first) + row.cases}: ${fatal}.`);
  return { ...row, faults: row.faults + (fatal === undefined ? 0 : 1) };
}

const targets = names.map(targetOf);
const folder = mkdtempSync(join(tmpdir(), "turnwire-fuzz-"));
try {
  if (values.case === undefined) {
    const rows = await Promise.all(names.map((name) => fuzz(name, folder)));
    console.table(rows);
    process.exitCode = rows.every(({ faults }) => faults === 0) ? 0 : 1;
  } else {
    for (const target of targets) {
      await new Promise((written) => process.stdout.write(target.make(new Dice(Number(values.case))), written));
      await runCase(target, Number(values.case), join(folder, "case.json"));
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
