import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const TURNWIRE = fileURLToPath(new URL("../packages/cli/bin/turnwire.js", import.meta.url));

/**
 * Runs turnwire in a network namespace that has only loopback, and returns its exit status. Its environment has nothing
 * but a PATH, which begins with `programs`.
 */
export function runIsolated(args: string[], { programs, cwd }: { programs: string; cwd: string }): number | null {
  const env = { PATH: `${programs}:/usr/bin:/bin:/usr/sbin:/sbin` };
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, TURNWIRE, ...args];
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", ...inside], {
    env,
    stdio: "inherit",
    cwd,
  });
  if (error !== undefined) throw new Error(`This needs Linux, with unshare and ip: ${error.message}`);
  return status;
}
