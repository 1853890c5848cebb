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

/** An entry, and its number. */
export interface Numbered extends LeaseEntry {
  n: number;
}

/** Undefined if they have all expired. */
export async function lastEntry({ jsm, names }: Bus, tenure: string): Promise<Numbered | undefined> {
  const { leases } = names.buckets;
  const stored = await jsm.streams.getMessage(`KV_${leases}`, { last_by_subj: `$KV.${leases}.${tenure}.*` });
  const entry = stored === null ? undefined : read(leaseEntry, stored.data);
  return entry && { ...entry, n: Number(stored?.subject.split(".").at(-1)) };
}

/** Resolves to false if that number is taken. If it rejects, the entry may or may not have been stored. */
export async function addEntry({ leases }: Bus, tenure: string, { n, ...entry }: Numbered): Promise<boolean> {
  try {
    await leases.put(`${tenure}.${n}`, JSON.stringify(entry), { previousSeq: 0 });
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}
