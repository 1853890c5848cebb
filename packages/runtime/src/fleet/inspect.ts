import { safeLogger } from "../host/logging.js";
import { type Bus, explain, openBus } from "./bus.js";
import { allStreams, nodeOf } from "./names.js";
import type { NatsOptions } from "./options.js";
import { leaseOfNamespace, readHost, readNodes } from "./roster.js";

/** A namespace at one moment. A host or a node that has died is listed for one more lease. */
export interface FleetStatus {
  namespace: string;
  /** The server that answered. */
  server: { address: string; version: string };
  /** The length of a node's lease. It is undefined until a host has created the namespace. */
  leaseMs?: number;
  /** The process and the machine of the host that holds the namespace. */
  host?: string;
  nodes: { name: string; agents: string[]; slots: number; workers: number; draining: boolean }[];
  /** How many copies each stream should have, and how many are up to date. */
  streams: { name: string; replicas: number; current: number }[];
}

export async function inspect(options: NatsOptions): Promise<FleetStatus> {
  const bus = await openBus(options, "host", safeLogger(undefined));
  try {
    const server = { address: bus.nc.getServer(), version: bus.nc.info?.version ?? "" };
    const leaseMs = await leaseOfNamespace(bus);
    const status = { namespace: bus.names.namespace, server, leaseMs };
    if (leaseMs === undefined) return { ...status, nodes: [], streams: [] };
    const [{ host }, roster, streams] = await Promise.all([readHost(bus), readNodes(bus), readStreams(bus)]);
    const nodes = [...roster].map(([tenure, { v: _version, ...node }]) => ({ name: nodeOf(tenure), ...node }));
    return { ...status, host: host?.who, nodes: nodes.sort((a, b) => a.name.localeCompare(b.name)), streams };
  } catch (error) {
    throw explain(bus.where, error);
  } finally {
    await bus.nc.close();
  }
}

function readStreams({ jsm, names }: Bus): Promise<FleetStatus["streams"]> {
  return Promise.all(
    Object.values(allStreams(names)).map(async (name) => {
      const { config, cluster } = await jsm.streams.info(name);
      const followers = cluster?.replicas?.filter(({ current, offline }) => current && !offline) ?? [];
      return { name, replicas: config.num_replicas, current: followers.length + 1 };
    }),
  );
}
