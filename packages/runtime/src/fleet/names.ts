// The names of all streams, buckets and subjects. They are built only from validated names, random ids and digests, and
// never from an agent's id.
import { digest } from "../stores/state-directory.js";

/** What one namespace is made of. */
export interface Names {
  namespace: string;
  streams: Record<"placements" | "commands" | "events", string>;
  buckets: Record<"roster" | "leases" | "objects", string>;
  placement(agent: string): string;
  /** The consumer that the nodes which define this agent share. */
  queue(agent: string): string;
  commands(tenure: string): string;
  events(tenure: string): string;
  /** The prefix of every subject above. */
  root: string;
}

export function namesOf(namespace = "default"): Names {
  const root = `turnwire.${namespace}`;
  const name = (what: string): string => `turnwire_${namespace}_${what}`;
  return {
    namespace,
    root,
    streams: { placements: name("placements"), commands: name("commands"), events: name("events") },
    buckets: { roster: name("roster"), leases: name("leases"), objects: name("objects") },
    placement: (agent) => `${root}.placements.${digest([agent])}`,
    queue: (agent) => digest([agent]),
    commands: (tenure) => `${root}.commands.${tenure}`,
    events: (tenure) => `${root}.events.${tenure}`,
  };
}

/** The names of the streams, with those that hold the buckets. */
export function allStreams({
  streams,
  buckets,
}: Names): Record<keyof Names["streams"] | keyof Names["buckets"], string> {
  return {
    ...streams,
    roster: `KV_${buckets.roster}`,
    leases: `KV_${buckets.leases}`,
    objects: `OBJ_${buckets.objects}`,
  };
}

/** A tenure is one node's time under one lease. Its id is the node's name, a dot, and a random part. */
export function nodeOf(tenure: string): string {
  return tenure.slice(0, tenure.indexOf("."));
}
