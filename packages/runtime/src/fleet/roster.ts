// The roster lists the host and the nodes that are alive. An entry expires unless it is written once per lease. Safety
// depends on the leases, never on the roster.
import { HostError } from "../base/errors.js";
import { type Bus, isMissing } from "./bus.js";
import { type HostEntry, hostEntry, type NodeEntry, nodeEntry, read, VERSION } from "./messages.js";

export const HOST_KEY = "host";
/** The description of the roster's bucket, which is made last. */
export const FORMAT = `turnwire fleet, version ${VERSION}`;

export const nodeKey = (tenure: string): string => `node.${tenure}`;

/** The namespace's lease, or undefined if no host has made the namespace yet. */
export async function leaseOfNamespace({ jsm, names, where }: Bus): Promise<number | undefined> {
  try {
    const { config } = await jsm.streams.info(`KV_${names.buckets.roster}`);
    if (config.description === FORMAT) return config.max_age / 1e6;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
  const fix = "Upgrade turnwire, or use another namespace.";
  throw new HostError("store_too_new", `The namespace ${names.namespace} on ${where} has another format. ${fix}`);
}

export async function readHost({ roster }: Bus): Promise<{ revision: number; host?: HostEntry }> {
  const entry = await roster.get(HOST_KEY);
  return { revision: entry?.revision ?? 0, host: entry === null ? undefined : read(hostEntry, entry.value) };
}

/** Reads the entries of all nodes, by their tenure. */
export async function readNodes({ jsm, roster, names }: Bus): Promise<Map<string, NodeEntry>> {
  const bucket = names.buckets.roster;
  const prefix = `$KV.${bucket}.${nodeKey("")}`;
  const { state } = await jsm.streams.info(`KV_${bucket}`, { subjects_filter: `${prefix}>` });
  const tenures = Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
  const entries = await Promise.all(tenures.map((tenure) => roster.get(nodeKey(tenure))));
  return new Map(
    tenures.flatMap((tenure, index) => {
      const node = entries[index] && read(nodeEntry, entries[index].value);
      return node ? [[tenure, node] as const] : [];
    }),
  );
}
