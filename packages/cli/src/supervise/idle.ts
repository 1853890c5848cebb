import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "@turnwire/runtime";

const LOOK_MS = 1000;

/** Closes the host once no turn has been open for `idleMs`. `signal` only ends the wait. */
export async function closeWhenIdle(
  host: Host,
  idleMs: number,
  detach: boolean | undefined,
  signal: AbortSignal,
): Promise<void> {
  try {
    let seen = new Map<string, string>();
    // The wall clock may be set at any time, so its readings only show that something has changed.
    for (let busyAt = performance.now(); performance.now() - busyAt < idleMs; ) {
      await sleep(Math.min(idleMs, LOOK_MS), undefined, { signal });
      const agents = await host.list({ active: true });
      // A turn may have begun and ended between two looks.
      if (agents.some(({ id, openTurns, updatedAt }) => openTurns > 0 || seen.get(id) !== updatedAt))
        busyAt = performance.now();
      seen = new Map(agents.map(({ id, updatedAt }) => [id, updatedAt]));
    }
    // A prompt may have come since the last look.
    await host.close({ drain: true, detach, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
