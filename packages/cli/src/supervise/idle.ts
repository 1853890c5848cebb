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
    for (let busyAt = Date.now(); Date.now() - busyAt < idleMs; ) {
      await sleep(Math.min(idleMs, LOOK_MS), undefined, { signal });
      const agents = await host.list({ active: true });
      // A turn may have begun and ended between two looks.
      for (const { updatedAt } of agents) busyAt = Math.max(busyAt, Math.min(Date.parse(updatedAt), Date.now()));
      if (agents.some(({ openTurns }) => openTurns > 0)) busyAt = Date.now();
    }
    // A prompt may have come since the last look.
    await host.close({ drain: true, detach, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
