// Usage: npm run check-release
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pack } from "../pack.js";
import { ROOT } from "../run-step.js";
import { API_FOLDER, apiReports, entryPoints } from "./api-reports.js";
import { breaksSince, currentSchemas, releasedSchemas } from "./released-schemas.js";

const RENEW = "If that is meant, run `npm run snapshots`, and read the diff of api/.";

function judge(name: string, faults: string[]): void {
  console.log(`${faults.length === 0 ? "✓" : "✗"} ${name}`);
  for (const fault of faults) console.log(fault.trimEnd().replace(/^/gm, "    "));
  if (faults.length > 0) process.exitCode = 1;
}

/** What a tool printed, if it failed. */
function faultsOf(tool: string, ...args: string[]): string[] {
  const { status, error, stdout, stderr } = spawnSync(tool, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? [] : [error?.message ?? `${stdout}${stderr}`];
}

const [released, current] = [releasedSchemas(), currentSchemas()];
judge(`The schemas only add to those of ${released.release}`, [
  ...breaksSince(released, current),
  ...(released.release === current.release ? [] : [`The version is now ${current.release}. ${RENEW}`]),
]);

const reports = apiReports();
const committed = (name: string): string | undefined =>
  existsSync(join(API_FOLDER, name)) ? readFileSync(join(API_FOLDER, name), "utf8") : undefined;
const names = new Set([...reports.keys(), ...readdirSync(API_FOLDER).filter((name) => name.endsWith(".api.md"))]);
const changed = [...names].filter((name) => reports.get(name) !== committed(name));
judge("The API is what api/ says", changed.length === 0 ? [] : [`These differ: ${changed.join(", ")}. ${RENEW}`]);

const scratch = mkdtempSync(join(tmpdir(), "turnwire-pack-"));
try {
  for (const [folder, tarball] of pack(scratch)) {
    judge(`publint accepts ${folder}`, faultsOf("publint", "--strict", tarball));
    const typed = entryPoints(folder).map(([subpath]) => subpath);
    if (typed.length > 0)
      judge(`attw accepts ${folder}`, faultsOf("attw", tarball, "--profile", "esm-only", "--entrypoints", ...typed));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
