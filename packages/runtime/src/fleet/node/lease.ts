import { type Bus, retryUntilDone } from "../bus.js";
import { addEntry, LEASE_LOG_MS, lastEntry, type NumberedEntry } from "../lease-log.js";
import { type LeaseEntry, VERSION } from "../messages.js";

/**
 * The node uses only this share of its lease. The rest allows for killing the workers, and for clocks that run at
 * different rates.
 */
const USABLE_SHARE = 0.9;

/** What a lease needs of its tenure. */
export interface LeaseHolder {
  tenure: string;
  leaseMs: number;
  claims(): LeaseEntry["claims"];
  /** `deadline` is on the clock of `performance.now`. */
  extended(deadline: number): void;
  ended(why: string): void;
}

/** A node's right to run workers. A lease that has ended is never renewed: the node joins again as a new tenure. */
export class Lease {
  /** The number of the last entry. */
  n = 0;
  readonly #bus: Bus;
  readonly #holder: LeaseHolder;
  readonly #over = new AbortController();
  #deadline = Number.POSITIVE_INFINITY;
  #wallAt = Date.now();
  #timer: NodeJS.Timeout | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(bus: Bus, holder: LeaseHolder) {
    this.#bus = bus;
    this.#holder = holder;
  }

  get signal(): AbortSignal {
    return this.#over.signal;
  }

  /** Whether the lease still holds. It reads the clocks, since a timer fires late in a process that was suspended. */
  holds(): boolean {
    // The monotonic clock stops while a machine sleeps, and the host's fence expires, so the wall clock is checked too.
    const slept = Date.now() - this.#wallAt > LEASE_LOG_MS / 2;
    if (performance.now() >= this.#deadline || slept) this.end("it could not be renewed in time");
    return !this.signal.aborted;
  }

  /** Writes the first entry. It rejects if that fails. */
  async begin(): Promise<void> {
    const sentAt = performance.now();
    await addEntry(this.#bus, this.#holder.tenure, this.#next());
    this.#extend(sentAt);
  }

  /** Renews the lease, with the holder's claims. Resolves to whether the entry won, and the lease still holds. */
  renew(): Promise<boolean> {
    const renewed = this.#last.then(() => this.#add()).catch(() => false);
    this.#last = renewed;
    return renewed;
  }

  end(why: string): void {
    if (this.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#over.abort();
    this.#holder.ended(why);
  }

  /** Tells the host that it need not wait. Call it after `end`, once all workers have gone. */
  async leave(): Promise<void> {
    const { tenure } = this.#holder;
    await this.#last;
    const last = await lastEntry(this.#bus, tenure);
    if (last !== undefined && !last.end) await addEntry(this.#bus, tenure, { ...last, n: last.n + 1, end: "left" });
  }

  #next(): NumberedEntry {
    return { v: VERSION, n: this.n + 1, leaseMs: this.#holder.leaseMs, claims: this.#holder.claims() };
  }

  async #add(): Promise<boolean> {
    if (!this.holds()) return false;
    const { tenure } = this.#holder;
    const entry = this.#next();
    const sentAt = performance.now();
    const won = await retryUntilDone(this.#bus, "renew the lease", this.signal, async (again) => {
      if (!again && (await addEntry(this.#bus, tenure, entry))) return true;
      // A try that got no answer may have been stored. Only this node writes entries that are no end.
      const last = await lastEntry(this.#bus, tenure);
      if (last === undefined || last.end !== undefined) return false;
      if (last.n === entry.n || (await addEntry(this.#bus, tenure, entry))) return true;
      throw new Error("another entry came first");
    });
    if (!won) this.end("the host has fenced it");
    if (!this.holds()) return false;
    this.#extend(sentAt);
    return true;
  }

  #extend(sentAt: number): void {
    this.n++;
    this.#deadline = sentAt + this.#holder.leaseMs * USABLE_SHARE;
    this.#wallAt = Date.now();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end("it could not be renewed in time"), this.#deadline - performance.now());
    this.#holder.extended(this.#deadline);
  }
}
