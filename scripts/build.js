// Installs and builds. It runs before anything is installed, so it uses Node's own modules alone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const env = {
  ...process.env,
  PATH: `${join(root, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
  TURBO_TELEMETRY_DISABLED: "1",
};

/**
 * Shows a step's output only when it fails, so that standard output stays free for a report.
 * @param {string} command
 * @param {string[]} args
 * @returns {void}
 */
function run(command, args) {
  const shell = process.platform === "win32";
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, env, shell, encoding: "utf8" });
  if (status === 0) return;
  console.error(error?.message ?? `${stdout}${stderr}`);
  console.error(`Set-up failed at: ${command} ${args.join(" ")}`);
  process.exit(2);
}

const stamp = join(root, "node_modules", ".installed-lockfile");
const lockfile = createHash("sha256")
  .update(readFileSync(join(root, "pnpm-lock.yaml")))
  .digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lockfile) {
  console.error("Installing and building...");
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  run("npx", [
    "-y",
    packageManager,
    "install",
    "--frozen-lockfile",
    "--prod=false",
    "--config.confirmModulesPurge=false",
  ]);
  writeFileSync(stamp, lockfile);
}
run("turbo", ["run", "build", "--output-logs=errors-only"]);
