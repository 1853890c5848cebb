// Puts a host through each scenario, under a cap on its memory and on the time. It needs Linux.
// Usage: npm run stress -- [SCENARIO...]
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { clock, descriptors, fullDisk, pause } from "./stress/machine.js";
import { deafClient, deafListener, deafStdout, largeLog } from "./stress/readers.js";
import { Rig } from "./stress/rig.js";
import { crowd, rogue } from "./stress/workers.js";

const CAP_MS = 240_000;
const SCENARIOS: Record<string, (rig: Rig) => Promise<string>> = {
  crowd,
  "flood-short-lines": rogue("short-lines", /heartbeatMs/),
  "flood-broken-json": rogue("broken-json", /heartbeatMs/),
  "flood-one-line": rogue("one-line", /heartbeatMs/),
  "flood-stderr": rogue("stderr", /heartbeatMs/),
  "flood-deltas": rogue("deltas", /runMs/),
  "flood-large-messages": rogue("large-messages", /runMs/),
  "deaf-worker": rogue("deaf", /commands unread/),
  "deaf-client": deafClient,
  "deaf-listener": deafListener,
  "deaf-stdout": deafStdout,
  "large-log": largeLog,
  descriptors,
  "full-disk": fullDisk,
  pause,
  clock,
};

/** Runs this script again where a small tmpfs is mounted, which no other process sees. */
function onSmallDisk(name: string, disk: string): boolean {
  const mount = ["-rm", "sh", "-c", 'mount -t tmpfs -o size=24m none "$STRESS_DISK" && exec "$@"', "sh"];
  const again = [process.execPath, ...process.execArgv, process.argv[1] ?? "", name];
  const env = { ...process.env, STRESS_DISK: disk };
  return spawnSync("unshare", [...mount, ...again], { stdio: "inherit", env }).status === 0;
}

async function passes(name: string): Promise<boolean> {
  const scenario = SCENARIOS[name];
  if (scenario === undefined)
    throw new Error(`There is no scenario ${name}. There are: ${Object.keys(SCENARIOS).join(", ")}.`);
  const rig = new Rig();
  try {
    if (scenario === fullDisk && process.env.STRESS_DISK === undefined) return onSmallDisk(name, rig.folder);
    const late = sleep(CAP_MS, undefined, { ref: false }).then(() => Promise.reject(new Error("It took too long.")));
    const whole = scenario(rig).then((result) => rig.close().then(() => result));
    const result = await Promise.race([whole, late, rig.died]);
    console.log(`ok    ${name}: ${result}. Peak: ${Math.round(rig.peakMb)} MB.`);
    return true;
  } catch (error) {
    console.log(`FAIL  ${name}: ${(error as Error).stack?.slice(0, 2000)}`);
    return false;
  } finally {
    await rig.end();
  }
}

let failed = false;
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS)) {
  if (!(await passes(name))) failed = true;
}
// A scenario that failed may have left waits behind.
process.exit(failed ? 1 : 0);
