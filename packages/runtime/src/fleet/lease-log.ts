// A tenure is one node's time under one lease. To claim a prompt is to record it before the worker gets it, and to
// fence a node is to end its lease from outside.
//
// A tenure's lease is a row of keys, TENURE.1, TENURE.2 and so on, each of which is created and never changed. The node
// adds the next to renew or to claim, and a host adds the next to fence. So of a claim and a fence exactly one wins.
//
// One key, updated by its revision, would not do: a cluster of NATS 2.9 checks a revision before it orders the write,
// and two updates can both succeed. Only "create" is checked in order.
import { type Bus, isConflict } from "./bus.js";
import { type LeaseEntry, leaseEntry, read } from "./messages.js";

/** How long the bucket keeps an entry. A fence must outlast any node that could still believe in its lease. */
export const LEASE_LOG_MS = 10 * 60_000;
/** A node renews this often within one lease. */
export const RENEWALS_PER_LEASE = 5;

/** An entry of a lease, with its position in the row of keys. */
export interface NumberedEntry extends LeaseEntry {
  n: number;
}

/** Reads the newest entry of a lease. Returns undefined if all entries have expired. */
export async function lastEntry({ jsm, names }: Bus, tenure: string): Promise<NumberedEntry | undefined> {
  const { leases } = names.buckets;
  const stored = await jsm.streams.getMessage(`KV_${leases}`, { last_by_subj: `$KV.${leases}.${tenure}.*` });
  const entry = stored === null ? undefined : read(leaseEntry, stored.data);
  return entry && { ...entry, n: Number(stored?.subject.split(".").at(-1)) };
}

/**
 * Adds an entry to a lease. Resolves to false if its number is taken. If it rejects, the entry may or may not be
 * stored.
 */
export async function addEntry({ leases }: Bus, tenure: string, { n, ...entry }: NumberedEntry): Promise<boolean> {
  try {
    await leases.put(`${tenure}.${n}`, JSON.stringify(entry), { previousSeq: 0 });
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}
