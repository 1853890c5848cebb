import type { Bus } from "../bus.js";

/** The part of a namespace's `maxBytes` that each of its streams gets. */
const SHARES = { events: 0.35, objects: 0.35, commands: 0.2, leases: 0.08, placements: 0.01, roster: 0.01 };
/** The most that a namespace takes unasked, of an account that requires a size. */
const DEFAULT_MAX_BYTES = 1024 ** 3;

/** The `max_bytes` of each stream. -1 is no limit. */
export type StreamSizes = Record<keyof typeof SHARES, number>;

export function sizesOf(maxBytes: number | undefined): StreamSizes {
  const sizes = Object.entries(SHARES).map(([kind, share]) => [
    kind,
    maxBytes ? Math.floor(maxBytes * share) || 1 : -1,
  ]);
  return Object.fromEntries(sizes) as StreamSizes;
}

/**
 * Picks a size if the account requires one. The server reserves that much, so half of the account is left to others.
 */
export async function requiredMaxBytes({ jsm }: Bus, replicas: number): Promise<number | undefined> {
  const account = await jsm.getAccountInfo();
  const tier = (account.tiers as Record<string, typeof account> | undefined)?.[`R${replicas}`];
  const { limits, storage, reserved_storage: reserved = 0 } = tier ?? account;
  if (!limits.max_bytes_required) return undefined;
  const limit = (bytes: number): number => (bytes > 0 ? bytes : Number.POSITIVE_INFINITY);
  const free = Math.max(1, limit(limits.max_storage) - Math.max(storage, reserved));
  return Math.min(DEFAULT_MAX_BYTES, free / 2 / replicas, limit(limits.storage_max_stream_bytes) / SHARES.events);
}
