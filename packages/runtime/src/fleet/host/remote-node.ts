import type { FleetListener } from "../../launchers/fleet.js";
import { type Bus, FULL_ADVICE, isFull } from "../bus.js";
import { addEntry, lastEntry, type NumberedEntry, RENEWALS_PER_LEASE } from "../lease-log.js";
import { type News, type Order, type ReportBatch, VERSION } from "../messages.js";
import { nodeOf } from "../names.js";
import { Outbox } from "../outbox.js";
import { MAX_KEPT_COPIES, StateFiles } from "../state-files.js";

/** What a node needs of the launches on it. */
export interface PlacedLaunch {
  readonly listener: FleetListener;
  readonly retiring: boolean;
  take(news: News, cursor: number): boolean;
  save(): void;
  retire(): void;
  refused(): void;
  overflowed(): void;
  lose(why: string, claims?: [string, string][]): void;
}

/** A state folder that a node has kept from an ended launch. `files` knows the version that the node has. */
interface KeptCopy {
  launch: string;
  files: StateFiles;
}

/** What the nodes need of the launcher. */
export interface RemoteNodeDependencies {
  bus: Bus;
  life: number;
  leaseMs: number;
  /** How far the stream of events has been taken in. */
  cursor(): number;
}

/**
 * The host's view of one tenure. No clock is compared with another machine's. The node counts its lease from before it
 * sent an entry, and the host from after it saw that entry, so the node's count runs out first.
 */
export class RemoteNode {
  readonly tenure: string;
  readonly name: string;
  /** By the id in each one's handle. */
  readonly launches = new Map<string, PlacedLaunch>();
  draining = false;
  /** The copies that the node has kept, by the state folder on the host, oldest first. */
  readonly #copies = new Map<string, KeptCopy>();
  readonly #dependencies: RemoteNodeDependencies;
  readonly #outbox: Outbox<Order>;
  readonly #ended = new AbortController();
  #batches = 0;
  #seen = { n: 0, at: performance.now() };
  #heardAt = performance.now();
  #lookedAt = 0;
  #flushedAt = 0;
  #looking = false;
  /** Once the lease is over: its last entry, and how far the stream of events reached by then. */
  #end: { entry: NumberedEntry; cursor: number; unfenced: boolean } | undefined;

  constructor(tenure: string, dependencies: RemoteNodeDependencies) {
    this.tenure = tenure;
    this.name = nodeOf(tenure);
    this.#dependencies = dependencies;
    const { bus, life } = dependencies;
    const subject = bus.names.commands(tenure);
    this.#outbox = new Outbox(bus, {
      subject,
      signal: this.#ended.signal,
      header: () => ({ life }),
      substitute: (order) => this.#substitute(order),
    });
  }

  get isOver(): boolean {
    return this.#end !== undefined;
  }

  /** Whether the stream has every order. */
  get isFlushed(): boolean {
    return this.#outbox.stored === this.#outbox.added;
  }

  send(order: Order): void {
    this.#outbox.send(order);
  }

  attach(): void {
    this.send({ do: "attach", launches: [...this.launches.keys()] });
  }

  /** Notes that the node has kept the state folder of a launch, unless its copy differs from the host's. */
  noteCopy(stateDir: string, launch: string, digest: string): void {
    const files = new StateFiles(stateDir, "host");
    try {
      files.markSent();
    } catch {
      // The next launch meets the same error, and reports it.
      return;
    }
    if (files.digest === digest) this.#copies.set(stateDir, { launch, files });
    for (const oldest of this.#copies.keys()) if (this.#copies.size > MAX_KEPT_COPIES) this.#copies.delete(oldest);
  }

  /** Each copy is offered once. So if the node has lost it and refuses the start, the next start has whole files. */
  takeCopy(stateDir: string): KeptCopy | undefined {
    const copy = this.#copies.get(stateDir);
    this.#copies.delete(stateDir);
    return copy;
  }

  /** Records that a batch has arrived. Returns false for a duplicate. */
  admit({ n, lease, draining }: ReportBatch): boolean {
    if (n <= this.#batches) return false;
    this.#batches = n;
    this.#heardAt = performance.now();
    this.#see(lease);
    if (draining && !this.draining)
      this.#dependencies.bus.logger.info({ node: this.name }, `The node ${this.name} is draining.`);
    this.draining = draining;
    return true;
  }

  /** Called several times a second. Returns false once the tenure is over and its launches have ended. */
  tick(): boolean {
    const now = performance.now();
    const periodMs = this.#dependencies.leaseMs / RENEWALS_PER_LEASE;
    // A result that reached the stream in time counts, however late the host is in reading it.
    if (this.#end !== undefined && this.#dependencies.cursor() >= this.#end.cursor)
      return this.#finish(this.#end.entry, this.#end.unfenced);
    const isQuiet = now - this.#heardAt > periodMs * 1.25;
    if (now - this.#flushedAt > periodMs) {
      this.#flushedAt = now;
      if (this.launches.size > 0) this.#outbox.flush();
      if (isQuiet || this.#outbox.stuckMs > periodMs)
        for (const { listener } of this.launches.values()) listener.delayed();
    }
    const everyMs = this.launches.size > 0 ? periodMs / 4 : periodMs * RENEWALS_PER_LEASE;
    if (isQuiet && !this.#looking && !this.isOver && now - this.#lookedAt > everyMs) {
      this.#looking = true;
      this.#look()
        .catch((error) => this.#dependencies.bus.warn(`read the lease of ${this.name}`, error))
        .finally(() => {
          this.#looking = false;
          this.#lookedAt = performance.now();
        });
    }
    return true;
  }

  close(): void {
    this.#ended.abort();
  }

  /**
   * Replaces an order that NATS has no room for: a write becomes a kill, and a start becomes a decline of the node's
   * offer.
   */
  #substitute(order: Order): Order {
    if (order.do !== "start" && order.do !== "write") return order;
    this.launches.get(order.launch)?.overflowed();
    return order.do === "start" ? { do: "decline" } : { do: "kill", launch: order.launch };
  }

  #see(n: number): void {
    if (n > this.#seen.n) this.#seen = { n, at: performance.now() };
  }

  async #look(): Promise<void> {
    const { bus, leaseMs } = this.#dependencies;
    const askedAt = performance.now();
    let unfenced = false;
    // No entry may mean that all have expired, but a server also says so when it fails to read one.
    const entry: NumberedEntry = (await lastEntry(bus, this.tenure)) ?? { v: VERSION, n: this.#seen.n, leaseMs };
    if (entry.end === undefined) {
      this.#see(entry.n);
      if (askedAt - this.#seen.at < entry.leaseMs) return;
      // If the fence wins, the entry that was waited out is the last that the node will ever have.
      try {
        if (!(await addEntry(bus, this.tenure, { ...entry, n: entry.n + 1, end: "fenced" }))) return;
      } catch (error) {
        if (!isFull(error)) throw error;
        // There is no room for a renewal either, and the node's own count of its lease has run out.
        unfenced = true;
      }
    }
    const { state } = await bus.jsm.streams.info(bus.names.streams.events);
    this.#end = { entry, cursor: state.messages === 0 ? 0 : state.last_seq, unfenced };
  }

  #finish(entry: NumberedEntry, unfenced: boolean): false {
    const { name, launches } = this;
    const why = unfenced ? `NATS is full, so its lease ran out. ${FULL_ADVICE}` : "its lease ran out";
    const how = entry.end === "left" ? "has left" : `was lost: ${why}`;
    const level = entry.end === "left" && launches.size === 0 ? "info" : "warn";
    this.#dependencies.bus.logger[level]({ node: name, workers: launches.size }, `The node ${name} ${how}.`);
    // Only a fence proves which claims were the last.
    const claims = unfenced ? undefined : entry.claims;
    for (const launch of [...launches.values()]) launch.lose(`The worker's node ${name} ${how}.`, claims);
    this.close();
    return false;
  }
}
