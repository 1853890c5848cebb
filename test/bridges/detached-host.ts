import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { isAlive } from "../host/processes.js";

/** Ends the host that `turnwire mcp` has started on a state directory. */
export async function endHostOn(stateDir, signal) {
  const file = join(stateDir, "host.json");
  if (!existsSync(file)) return;
  const { pid } = JSON.parse(readFileSync(file, "utf8"));
  if (isAlive(pid)) process.kill(pid, signal);
  await vi.waitUntil(() => !isAlive(pid), { timeout: 60_000 });
}
