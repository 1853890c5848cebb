// The messages between a host and its nodes. A host sends orders, and a node sends reports. The reports about one
// launch are its news. Streams store these messages, so within a version fields may only be added.
import * as z from "zod";

export const VERSION = 1;

const count = z.int().min(0);
const id = z.string().regex(/^\w+$/);
/** A file's new size, and the bytes in base64 that have changed, each with its offset. */
const patch = z.object({ size: count, ranges: z.array(z.tuple([count, z.string()])) });
/** Paths below a state_dir, each with its bytes in base64, a patch, or null if it was removed. */
const files = z.array(z.tuple([z.string(), z.union([z.string(), patch]).nullable()]));
const frame = z.object({ text: z.string(), fault: z.enum(["too-long", "not-utf8"]).optional() });
const exit = z.object({ code: z.int(), signal: z.string(), error: z.string() }).partial();

const order = z.discriminatedUnion("do", [
  /** A host's first order to a node. The node kills every launch that is not listed. */
  z.object({ do: z.literal("attach"), launches: z.array(id) }),
  /** The two answers to an offer. Without `files`, the agent has no state_dir. */
  z.object({ do: z.literal("decline") }),
  z.object({
    do: z.literal("start"),
    launch: id,
    agent: z.string(),
    settings: z.string(),
    files: files.optional(),
    /** An earlier launch whose state_dir the node has kept. If it is given, `files` are the changes to that copy. */
    base: id.optional(),
    /** Whether the host takes patches. One that doesn't say so needs whole files. */
    patches: z.boolean().optional(),
    reconnectMs: count,
    orphanMs: count,
  }),
  /** `claim` is the command id of a turn.start. */
  z.object({ do: z.literal("write"), launch: id, line: z.string(), claim: z.string().optional() }),
  z.object({ do: z.literal("kill"), launch: id }),
]);

/** `at` numbers the news of one launch from 1, without a gap. */
const place = { launch: id, at: count };
const news = z.discriminatedUnion("is", [
  z.object({ ...place, is: z.literal("started"), pid: count.optional() }),
  z.object({ ...place, is: z.literal("lines"), frames: z.array(frame) }),
  z.object({ ...place, is: z.literal("stderr"), text: z.string() }),
  z.object({ ...place, is: z.literal("claimed"), commandId: z.string() }),
  z.object({ ...place, is: z.literal("files"), files }),
  z.object({ ...place, is: z.enum(["reconnected", "unreachable"]) }),
  /** This replaces news that NATS had no room for. */
  z.object({ ...place, is: z.literal("dropped") }),
  /** `stale` says that the host has not been sent the last state_dir. `kept` is the digest of a copy that stays. */
  z.object({ ...place, is: z.literal("gone"), exit, stale: z.boolean(), kept: z.string().optional() }),
]);

const report = z.discriminatedUnion("is", [
  news,
  z.object({ is: z.literal("offer"), agent: z.string(), life: count }),
  /** The node has no such launch, or it refuses a start, for lack of a slot or of the start's `base`. */
  z.object({ is: z.enum(["missing", "refused"]), launch: id }),
]);

const version = z.literal(VERSION);

/** `life` tells the hosts of a namespace apart, and rises. `n` numbers one sender's batches from 1. */
export const orderBatch = z.object({ v: version, n: count, life: count, items: z.array(order) });
/** `lease` is the last entry that the node has added to its lease. */
export const reportBatch = z.object({
  v: version,
  n: count,
  lease: count,
  draining: z.boolean(),
  items: z.array(report),
});
/** A host wants one slot. The subject says for which agent. */
export const placement = z.object({ v: version, life: count });

export const leaseEntry = z.object({
  v: version,
  leaseMs: count,
  /** Launches and their command ids, for each claim that the stream of events may not have yet, if known. */
  claims: z.array(z.tuple([id, z.string()])).optional(),
  /** The node has stopped its workers, or a host has waited until it must have. Nothing can follow. */
  end: z.enum(["left", "fenced"]).optional(),
});
export const nodeEntry = z.object({
  v: version,
  agents: z.array(z.string()),
  slots: count,
  workers: count,
  draining: z.boolean(),
});
/** `home` is the same for every host on one state directory. */
export const hostEntry = z.object({ v: version, home: z.string(), who: z.string(), leaseMs: count });

export type Files = z.infer<typeof files>;
export type Patch = z.infer<typeof patch>;
export type Order = z.infer<typeof order>;
export type News = z.infer<typeof news>;
export type Report = z.infer<typeof report>;
export type ReportBatch = z.infer<typeof reportBatch>;
export type LeaseEntry = z.infer<typeof leaseEntry>;
export type NodeEntry = z.infer<typeof nodeEntry>;
export type HostEntry = z.infer<typeof hostEntry>;

const utf8 = new TextDecoder();

/** Parses a stored message. Returns undefined if it doesn't fit the schema, or is from a newer version. */
export function read<Value>(schema: z.ZodType<Value>, bytes: Uint8Array): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(utf8.decode(bytes))).data;
  } catch {
    return undefined;
  }
}
