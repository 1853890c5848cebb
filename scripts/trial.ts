import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs a trial in a folder of its own, and prints its report. The folder is kept if any fault was found. */
export async function runTrial(trial: (folder: string) => Promise<{ faults: Record<string, number> }>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "turnwire-trial-"));
  const report = await trial(folder);
  const passed = Object.values(report.faults).every((count) => count === 0);
  console.log(JSON.stringify(report, null, 2));
  if (passed) rmSync(folder, { recursive: true });
  else console.log(`The state directory and the logs are in ${folder}.`);
  process.exitCode = passed ? 0 : 1;
}
