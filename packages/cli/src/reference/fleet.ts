import { createHash } from "node:crypto";
import { type Host, type HostOptions, openHost } from "@turnwire/runtime";
import { type NodeOptions, natsFleet, startNode } from "@turnwire/runtime/nats";
import { natsOf } from "../config/nats.js";

/** The kit kills the node with the host, and then waits only so long for the next worker. */
const LEASE_MS = 5000;

/** What the driver calls in place of `openHost`. */
export type OpenOnFleet = (options: HostOptions & Pick<NodeOptions, "agents"> & { stateDir: string }) => Promise<Host>;

/** Gives each state directory a namespace, and a node in this process. All that the two say goes through NATS. */
export function throughNats(servers: string): OpenOnFleet {
  return async (options) => {
    const namespace = `check-${createHash("sha256").update(options.stateDir).digest("hex").slice(0, 16)}`;
    const nats = { ...natsOf({ nats: servers }), servers, namespace };
    const host = await openHost({ ...options, fleet: natsFleet({ ...nats, leaseMs: LEASE_MS }) });
    const node = await startNode({ ...nats, agents: options.agents, slots: 64 });
    return { ...host, close: (how) => host.close(how).finally(() => node.close()) };
  };
}
