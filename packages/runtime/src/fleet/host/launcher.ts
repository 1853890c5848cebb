import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { abortable } from "../../base/abortable.js";
import type { HostError } from "../../base/errors.js";
import type { FleetLauncher, FleetListener } from "../../launchers/fleet.js";
import type { LaunchPlan, Link, StoredLaunch } from "../../launchers/launcher.js";
import { type Bus, REQUEST_MS, repeat } from "../bus.js";
import { RENEWALS_PER_LEASE } from "../lease-log.js";
import { type Report, read, reportBatch } from "../messages.js";
import { nodeOf } from "../names.js";
import { type Delivery, Reader } from "../reader.js";
import type { Ownership } from "./ownership.js";
import { Placement } from "./placement.js";
import { RemoteLaunch } from "./remote-launch.js";
import { type Around, type PlacedLaunch, RemoteNode } from "./remote-node.js";

const TICK_MS = 50;

/** Runs a host's workers on the nodes of one namespace. */
export class NatsLauncher implements FleetLauncher {
  readonly #bus: Bus;
  readonly #ownership: Ownership;
  readonly #around: Around;
  readonly #nodes = new Map<string, RemoteNode>();
  /** Tenures that are over. Whatever comes from one is dropped. */
  readonly #lost = new Set<string>();
  readonly #placement: Placement;
  readonly #closed = new AbortController();
  #cursor: number;
  #reachedAt = performance.now();
  #deposed: HostError | undefined;
  #timer: NodeJS.Timeout | undefined;
  #renewing: Promise<void> | undefined;

  /** `cursor` is the end of the stream of events. */
  constructor(bus: Bus, ownership: Ownership, leaseMs: number, cursor: number) {
    this.#bus = bus;
    this.#ownership = ownership;
    this.#cursor = cursor;
    this.#around = { bus, leaseMs, life: ownership.life, cursor: () => this.#cursor };
    this.#placement = new Placement(bus, ownership.life, this.#nodes, this.#lost);
    setMaxListeners(0, this.#closed.signal);
  }

  start(plan: LaunchPlan, listener: FleetListener): Link {
    if (this.#deposed !== undefined) throw this.#deposed;
    const queue = (launch: RemoteLaunch, waiting: boolean): void =>
      waiting ? this.#placement.add(launch, plan) : this.#placement.remove(launch, plan);
    const launch = new RemoteLaunch(listener, plan.settings.state_dir, { plan, queue });
    queue(launch, true);
    return launch;
  }

  adopt({ handle: stored, stateDir }: StoredLaunch, listener: FleetListener): Link {
    const handle = stored !== undefined && "tenure" in stored ? stored : undefined;
    const launch = new RemoteLaunch(listener, stateDir);
    if (handle === undefined) {
      // It never had a node, so its end is no crash.
      queueMicrotask(() => {
        launch.retire();
        launch.end({});
      });
    } else {
      launch.resume(this.#nodes.get(handle.tenure) ?? this.#meet(handle.tenure), handle);
      this.#cursor = Math.min(this.#cursor, handle.cursor);
    }
    return launch;
  }

  begin(stranded: () => void): void {
    const { names } = this.#bus;
    const { leaseMs } = this.#around;
    const { signal } = this.#closed;
    for (const node of this.#nodes.values()) node.attach();
    const take = (deliveries: Delivery[]): void => {
      for (const delivery of deliveries) this.#take(delivery);
    };
    const reading = { stream: names.streams.events, subject: names.events(">"), after: this.#cursor, signal, take };
    new Reader(this.#bus, reading).start();
    this.#renewing = repeat(leaseMs / RENEWALS_PER_LEASE, signal, () => this.#renew());
    this.#timer = setInterval(() => {
      if (performance.now() - this.#reachedAt > leaseMs) stranded();
      if (this.#deposed === undefined) this.#tick();
    }, TICK_MS);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#closed.abort();
    const give = async (): Promise<void> => {
      // A worker that is left running may still have a prompt on its way.
      while (!patience.aborted && [...this.#nodes.values()].some((node) => !node.isFlushed)) await sleep(5);
      if (this.#deposed !== undefined || patience.aborted) return;
      await this.#renewing;
      await this.#ownership.give();
    };
    const patience = AbortSignal.timeout(REQUEST_MS);
    await abortable(give(), patience).catch(() => {});
    for (const node of this.#nodes.values()) node.close();
    await this.#bus.nc.close();
  }

  #meet(tenure: string): RemoteNode {
    const node = new RemoteNode(tenure, this.#around);
    this.#nodes.set(tenure, node);
    return node;
  }

  #tick(): void {
    for (const [tenure, node] of this.#nodes) {
      if (node.tick()) continue;
      this.#nodes.delete(tenure);
      this.#lost.add(tenure);
    }
    this.#placement.tick();
  }

  async #renew(): Promise<void> {
    try {
      this.#deposed = await this.#ownership.renew();
      this.#reachedAt = performance.now();
    } catch (error) {
      this.#bus.warn("renew the host's entry", error);
    }
    if (this.#deposed === undefined) return;
    // The nodes obey the newer host, which has them kill these workers.
    const { message } = this.#deposed;
    this.#bus.logger.error({}, message);
    this.#closed.abort();
    for (const node of this.#nodes.values()) node.close();
    for (const launch of this.#placement.all()) launch.end({ error: message });
    await sleep(this.#around.leaseMs, undefined, { ref: false });
    for (const node of this.#nodes.values()) for (const launch of [...node.launches.values()]) launch.lose(message);
  }

  #take({ subject, cursor, bytes }: Delivery): void {
    const { names, logger } = this.#bus;
    const tenure = subject.slice(names.events("").length);
    const batch = read(reportBatch, bytes);
    this.#cursor = cursor;
    if (batch === undefined || !/^[\w-]+\.\w+$/.test(tenure)) {
      logger.warn({ cursor }, "A message in the stream of events can't be read, and is left out.");
    } else if (this.#lost.has(tenure)) {
      const node = nodeOf(tenure);
      logger.warn({ node, fenced: batch.items.length }, `A late message of the node ${node} was fenced out.`);
    } else {
      const known = this.#nodes.get(tenure);
      const node = known ?? this.#meet(tenure);
      if (known === undefined) node.attach();
      if (!node.admit(batch)) return;
      const heard = new Set(batch.items.map((report) => this.#hear(node, report, cursor)));
      for (const launch of heard) launch?.save();
      if (node.draining) for (const launch of [...node.launches.values()]) launch.retire();
    }
  }

  /** Returns the launch that has had news. Only the node that a launch was given to can speak for it. */
  #hear(node: RemoteNode, report: Report, cursor: number): PlacedLaunch | undefined {
    if (report.is === "offer") {
      const isFresh = report.life === this.#around.life && !node.isOver && !node.draining;
      const launch = isFresh ? this.#placement.next(report.agent) : undefined;
      launch?.wish?.queue(launch, false);
      if (launch === undefined) node.send({ do: "decline" });
      else void launch.grant(node, cursor);
      return undefined;
    }
    const launch = node.launches.get(report.launch);
    if ("at" in report) return launch?.take(report, cursor) ? launch : undefined;
    if (report.is === "refused") launch?.refused();
    else launch?.lose(`The node ${node.name} doesn't have the worker.`);
    return undefined;
  }
}
