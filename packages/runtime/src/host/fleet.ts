// Opens and leaves a fleet. Everything that a fleet shares with other launchers is in workers.ts.

import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { HostOptions } from "../api/host.js";
import { HostError, quote } from "../base/errors.js";
import { MAX_LEASE_MS, resolveLimits } from "../base/limits.js";
import type { AgentRecord } from "../core/agent/state.js";
import { locate } from "../core/launcher.js";
import type { Supervisor } from "../core/supervisor/supervisor.js";
import type { FleetHost, FleetLauncher } from "../launchers/fleet.js";
import { traitsOf } from "../launchers/traits.js";
import { digest, type StateDirectory } from "../stores/state-directory.js";

/** Whether a worker that was on a node may still be there. A node ends it once it has had no host for `orphanMs`. */
export function mayRunOnFleet({ launch, updatedAt }: AgentRecord, orphanMs = resolveLimits().orphanMs): boolean {
  return locate(launch).node !== undefined && Date.now() - updatedAt < orphanMs + MAX_LEASE_MS;
}

/**
 * Connects to the fleet. A passive host connects only if it has workers there, so that `send` works while NATS is down.
 */
export async function openFleet(
  { fleet, signal }: HostOptions,
  supervisor: Supervisor,
  host: Pick<FleetHost, "agents" | "logger"> & { directory: StateDirectory | undefined; passive: boolean },
): Promise<FleetLauncher | undefined> {
  const { directory, passive, agents, logger } = host;
  const { store } = supervisor.view;
  const active = fleet && !passive ? [] : store.agentIds({ active: true });
  const remote = active
    .flatMap((id) => supervisor.view.agent(id) ?? [])
    .filter(({ record }) => traitsOf(record.launch?.launcher).isRemote);
  if (fleet !== undefined) {
    const home = directory === undefined ? randomUUID() : digest([hostname(), directory.identity]);
    return passive && remote.length === 0 ? undefined : fleet.open({ home, agents, logger, signal });
  }
  const live = remote.find(({ record, policy }) => mayRunOnFleet(record, policy.limits.orphanMs));
  if (live === undefined) return undefined;
  const what = `${quote(live.spec.id)} has a worker on the node ${locate(live.record.launch).node}`;
  const fix = 'Give it that fleet ("nats" in the config), or wait until the node has stopped the worker (orphanMs).';
  throw new HostError("invalid_argument", `${what}, and this host has no fleet. ${fix}`);
}

/**
 * Disconnects from the fleet's workers when the host closes and can't reach them. The next host finds their launches in
 * the store.
 */
export function leaveFleet(supervisor: Supervisor): void {
  for (const id of supervisor.view.idsWithWorkers()) {
    const state = supervisor.view.agent(id);
    if (traitsOf(state?.record.launch?.launcher).isRemote && state?.live.done !== "released")
      supervisor.dismiss(id, () => true);
  }
}
