// The host's dealings with a fleet, beyond those with any launcher.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { HostOptions } from "../api/host.js";
import { HostError, quote } from "../base/errors.js";
import { MAX_LEASE_MS, resolveLimits } from "../base/limits.js";
import type { AgentRecord } from "../core/agent/state.js";
import { locate } from "../core/launcher.js";
import type { Supervisor } from "../core/supervisor/supervisor.js";
import { FLEET, type FleetHost, type FleetLauncher } from "../launchers/fleet.js";
import { digest, type StateDirectory } from "../stores/state-directory.js";

/** Whether a worker that was on a node may still be there. A node ends it once it has had no host for `orphanMs`. */
export function mayRunOnFleet({ launch, updatedAt }: AgentRecord, orphanMs = resolveLimits().orphanMs): boolean {
  return locate(launch).node !== undefined && Date.now() - updatedAt < orphanMs + MAX_LEASE_MS;
}

/** A passive host connects only if it has workers to look after, so that `send` works while NATS is away. */
export async function openFleet(
  { fleet, signal }: HostOptions,
  supervisor: Supervisor,
  host: Pick<FleetHost, "agents" | "logger"> & { directory: StateDirectory | undefined; passive: boolean },
): Promise<FleetLauncher | undefined> {
  const { directory, passive, agents, logger } = host;
  const { store } = supervisor.view;
  const active = fleet && !passive ? [] : store.agentIds({ active: true });
  const away = active
    .flatMap((id) => supervisor.view.agent(id) ?? [])
    .filter(({ record }) => record.launch?.launcher === FLEET);
  if (fleet !== undefined) {
    const home = directory === undefined ? randomUUID() : digest([hostname(), directory.identity]);
    return passive && away.length === 0 ? undefined : fleet.open({ home, agents, logger, signal });
  }
  const live = away.find(({ record, policy }) => mayRunOnFleet(record, policy.limits.orphanMs));
  if (live === undefined) return undefined;
  const what = `${quote(live.spec.id)} has a worker on the node ${locate(live.record.launch).node}`;
  const mend = 'Give it that fleet ("nats" in the config), or wait until the node has stopped the worker (orphanMs).';
  throw new HostError("invalid_argument", `${what}, and this host has no fleet. ${mend}`);
}

/** For a close that can't reach the fleet. The launches stay on record, for the next host. */
export function leaveFleet(supervisor: Supervisor): void {
  for (const id of supervisor.view.idsWithWorkers()) {
    const state = supervisor.view.agent(id);
    if (state?.record.launch?.launcher === FLEET && state.live.done !== "released") supervisor.dismiss(id, () => true);
  }
}
