import type { InvariantResult } from "@turnwire/runtime";
import { type FleetOptions, inspectFleet } from "@turnwire/runtime/nats";

/** One thing that `doctor` looked at, with the same three verdicts as an invariant. */
export interface Finding {
  id: string;
  verdict: InvariantResult["verdict"];
  detail?: string;
}

/** Checks the NATS server, the streams and the nodes, and whether some node can run each of these agents. */
export async function fleetFindings(nats: FleetOptions, agents: string[]): Promise<Finding[]> {
  const { namespace, server, leaseMs, host, nodes, streams } = await inspectFleet(nats);
  const access: Finding = { id: "nats", verdict: "holds", detail: `Version ${server.version}, at ${server.address}.` };
  const id = `namespace ${namespace}`;
  if (leaseMs === undefined) return [access, { id, verdict: "unknown", detail: "No host has made it yet." }];
  const short = streams.filter(({ replicas, current }) => current < replicas);
  const copies = short.map(({ name, replicas, current }) => `${name} has ${current} of its ${replicas} copies.`);
  return [
    access,
    {
      id,
      verdict: "holds",
      detail: `Its lease is ${leaseMs / 1000} s. ${host ? `Its host is ${host}.` : "It has no host."}`,
    },
    short.length === 0
      ? { id: "streams", verdict: "holds", detail: `Every copy is up to date. Each has ${streams[0]?.replicas}.` }
      : { id: "streams", verdict: "violated", detail: `A server is down or behind. ${copies.join(" ")}` },
    ...nodes.map(({ name, workers, slots, draining }): Finding => {
      const detail = `${workers} of ${slots} slots are taken.${draining ? " It is draining." : ""}`;
      return { id: `node ${name}`, verdict: "holds", detail };
    }),
    ...agents.map((agent): Finding => {
      const able = nodes.filter((node) => node.agents.includes(agent) && !node.draining).map(({ name }) => name);
      return able.length > 0
        ? { id: `agent ${agent}`, verdict: "holds", detail: `On: ${able.join(", ")}.` }
        : { id: `agent ${agent}`, verdict: "violated", detail: "No node defines it. Start one: turnwire node" };
    }),
  ];
}
