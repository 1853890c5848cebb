// It runs before anything is installed, so it uses Node's own modules alone.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** npm hands its flags down. These say where and what the user installs, and would misdirect our own installs. */
const USERS_FLAGS =
  /^npm_config_(global|location|(local_|global_)?prefix|omit|include|production|dry_run|force|package|call|save.*|json|loglevel)$/i;

const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !USERS_FLAGS.test(name))),
  PATH: `${join(ROOT, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
  TURBO_TELEMETRY_DISABLED: "1",
};

/**
 * Shows a step's output only when it fails, so that standard output stays free for a report.
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 * @returns {void}
 */
export function runStep(command, args, cwd = ROOT) {
  // Windows needs a shell for npm's shims, and the shell needs quotes around a path.
  const shell = process.platform === "win32";
  const words = shell ? args.map((word) => `"${word}"`) : args;
  const { status, error, stdout, stderr } = spawnSync(command, words, { cwd, env, shell, encoding: "utf8" });
  if (status === 0) return;
  console.error(error?.message ?? `${stdout}${stderr}`);
  console.error(`Set-up failed at: ${command} ${args.join(" ")}`);
  process.exit(2);
}
