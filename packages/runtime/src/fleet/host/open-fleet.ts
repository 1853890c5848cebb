import type { FleetHost, FleetLauncher } from "../../launchers/fleet.js";
import { explain, openBus, retryDuringElection } from "../bus.js";
import { DEFAULT_LEASE_MS, type FleetOptions } from "../options.js";
import { NatsLauncher } from "./launcher.js";
import { Ownership } from "./ownership.js";
import { configure, provision, resize } from "./provision.js";

/** Connects to NATS, creates the namespace if it is new, and takes ownership of it. */
export async function openFleet(options: FleetOptions, host: FleetHost): Promise<FleetLauncher> {
  const { leaseMs = DEFAULT_LEASE_MS } = options;
  const { signal } = host;
  const bus = await openBus(options, "host", host.logger, signal);
  const ownership = new Ownership(bus, host.home, leaseMs);
  try {
    const replicas = options.replicas ?? (bus.nc.info?.cluster ? 3 : 1);
    await retryDuringElection(signal, () => provision(bus, leaseMs, replicas, options.maxBytes));
    await retryDuringElection(signal, () => ownership.take(signal));
    await retryDuringElection(signal, () => configure(bus, leaseMs, host.agents));
    await retryDuringElection(signal, () => resize(bus, options.maxBytes));
    const { state } = await retryDuringElection(signal, () => bus.jsm.streams.info(bus.names.streams.events));
    return new NatsLauncher(bus, ownership, leaseMs, state.last_seq);
  } catch (error) {
    await bus.nc.close();
    throw signal?.aborted ? error : explain(bus.where, error);
  }
}
