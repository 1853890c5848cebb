// The clients of NATS are optional peers, so they are loaded only when a fleet or a node is opened.
import { HostError, messageOf } from "../base/errors.js";
import { loadPeers } from "../base/optional-peers.js";
import { parse } from "../base/parse.js";
import type { Fleet } from "../launchers/fleet.js";
import type { FleetStatus } from "./inspect.js";
import type { FleetNode } from "./node/node.js";
import { type FleetOptions, fleetOptions, type NodeOptions, nodeOptions } from "./options.js";

export type { FleetStatus } from "./inspect.js";
export type { FleetNode } from "./node/node.js";
export type { FleetOptions, NatsOptions, NodeOptions } from "./options.js";

const PEERS = Object.fromEntries(
  ["transport-node", "jetstream", "kv", "obj"].map((name) => [`@nats-io/${name}`, "3.4"]),
);

/**
 * Creates the `fleet` option of `openHost`. The host then runs its named commands and threads on the nodes of this
 * namespace.
 */
export function natsFleet(options: FleetOptions): Fleet {
  const checked = parse(fleetOptions, options, "natsFleet");
  return {
    async open(host) {
      const { openFleet } = await load("A fleet", () => import("./host/open-fleet.js"));
      return openFleet(checked, host);
    },
  };
}

/** Offers this machine's slots to the host of a namespace. It resolves once NATS has taken the connection. */
export async function startNode(options: NodeOptions): Promise<FleetNode> {
  const checked = parse(nodeOptions, options, "startNode");
  const { openNode } = await load("A node", () => import("./node/node.js"));
  return openNode({ ...checked, logger: options.logger });
}

/** Reports the state of a namespace without changing it. It needs the NATS permissions of a host. */
export async function inspectFleet(options: FleetOptions): Promise<FleetStatus> {
  const checked = parse(fleetOptions, options, "inspectFleet");
  const { inspect } = await load("A fleet", () => import("./inspect.js"));
  return inspect(checked);
}

/**
 * Loads code that needs the NATS clients. It throws only `HostError`, since a host blames other errors on its state
 * directory.
 */
function load<Loaded>(user: string, part: () => Promise<Loaded>): Promise<Loaded> {
  return loadPeers(user, PEERS, part).catch((cause) => {
    if (cause instanceof HostError) throw cause;
    const message = `${user} can't load the clients of NATS. Check that they are of version 3.4. ${messageOf(cause)}`;
    throw new HostError("library_missing", message, { cause });
  });
}
