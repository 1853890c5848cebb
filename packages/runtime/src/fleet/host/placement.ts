import { duration } from "../../base/duration.js";
import { quote } from "../../base/errors.js";
import type { LaunchPlan } from "../../launchers/launcher.js";
import { type Bus, FULL_ADVICE, FULL_MS, isFull, REQUEST_MS } from "../bus.js";
import { type NodeEntry, VERSION } from "../messages.js";
import { nodeOf } from "../names.js";
import { readNodes } from "../roster.js";
import type { RemoteLaunch } from "./remote-launch.js";
import type { PlacedLaunch, RemoteNode } from "./remote-node.js";

/** The roster is read only while launches wait, and no more often than this. */
const ROSTER_MS = 1000;

/** The launches of one definition that have no node, oldest first. */
interface LaunchQueue {
  launches: Map<RemoteLaunch, { plan: LaunchPlan; since: number; delayedAt: number }>;
  /** The last request for a slot, or the last offer of one. */
  movedAt: number;
  /** When a node that defines it was last seen, or the roster could last not be read. */
  definedAt: number;
  /** Since when NATS has had no room for its requests. */
  fullSince?: number;
}

/**
 * Finds slots. A request goes into the definition's work queue, a node with room answers with an offer, and the offer
 * goes to whichever launch is first in line. So a request that is lost, repeated or stale does no harm.
 */
export class Placement {
  readonly #bus: Bus;
  readonly #request: string;
  readonly #nodes: ReadonlyMap<string, RemoteNode>;
  readonly #lost: ReadonlySet<string>;
  readonly #lines = new Map<string, LaunchQueue>();
  #roster: Map<string, NodeEntry> | undefined;
  #rosterAt = Number.NEGATIVE_INFINITY;
  #reading = false;

  constructor(bus: Bus, life: number, nodes: ReadonlyMap<string, RemoteNode>, lost: ReadonlySet<string>) {
    this.#bus = bus;
    this.#request = JSON.stringify({ v: VERSION, life });
    this.#nodes = nodes;
    this.#lost = lost;
  }

  add(launch: RemoteLaunch, plan: LaunchPlan): void {
    const { name = "" } = plan;
    const now = performance.now();
    const line = this.#lines.get(name) ?? { launches: new Map(), movedAt: now, definedAt: now };
    this.#lines.set(name, line);
    line.launches.set(launch, { plan, since: now, delayedAt: now });
    this.#ask(name);
  }

  remove(launch: RemoteLaunch, { name = "" }: LaunchPlan): void {
    const line = this.#lines.get(name);
    if (line?.launches.delete(launch) && line.launches.size === 0) this.#lines.delete(name);
  }

  /** Picks the launch for an offered slot. A launch that has a prompt goes before one that was only spawned. */
  next(agent: string): RemoteLaunch | undefined {
    const line = this.#lines.get(agent);
    if (line === undefined) return undefined;
    line.movedAt = performance.now();
    let idle: RemoteLaunch | undefined;
    for (const launch of line.launches.keys()) {
      const standing = launch.listener.standing();
      if (standing === "working") return launch;
      if (standing === "idle") idle ??= launch;
    }
    return idle;
  }

  /** Every launch that waits. */
  all(): RemoteLaunch[] {
    return [...this.#lines.values()].flatMap(({ launches }) => [...launches.keys()]);
  }

  tick(): void {
    const now = performance.now();
    if (this.#lines.size > 0 && now - this.#rosterAt > ROSTER_MS) this.#readRoster();
    for (const [agent, line] of this.#lines) {
      const capableNodes = [...(this.#roster ?? [])].filter(
        ([tenure, { agents, draining }]) => agents.includes(agent) && !draining && !this.#lost.has(tenure),
      );
      if (capableNodes.length > 0 || this.#roster === undefined) line.definedAt = now;
      this.#limitWaits(agent, line, now);
      const room = capableNodes.reduce(
        (sum, [tenure, { slots }]) => sum + Math.max(0, slots - this.#launchesOn(tenure).length),
        0,
      );
      // On a full account the nodes drop out of the roster, and a request shows whether it is still full.
      const wanted = Math.min(line.launches.size, room) || Number(line.fullSince !== undefined);
      if (wanted > 0 && now - line.movedAt > REQUEST_MS) {
        line.movedAt = now;
        for (let asked = 0; asked < wanted; asked++) this.#ask(agent);
      }
      const working = [...line.launches.keys()].filter(({ listener }) => listener.standing() === "working");
      if (working.length > room)
        evict(
          working.length - room,
          capableNodes.flatMap(([tenure]) => this.#launchesOn(tenure)),
        );
    }
  }

  /** The launches that take up a slot on this node. */
  #launchesOn(tenure: string): PlacedLaunch[] {
    const launches = [...(this.#nodes.get(tenure)?.launches.values() ?? [])];
    return launches.filter(({ listener }) => listener.standing() !== "waiting");
  }

  #limitWaits(agent: string, line: LaunchQueue, now: number): void {
    for (const [launch, wait] of line.launches) {
      const { readyMs, queueMs } = wait.plan.limits;
      if (launch.listener.standing() === "leaving") {
        launch.end({});
      } else if (now - Math.max(line.fullSince ?? now, wait.since) > FULL_MS) {
        launch.end({ error: `NATS is full, so no node can be asked for a slot. ${FULL_ADVICE}.` });
      } else if (now - Math.max(line.definedAt, wait.since) > readyMs) {
        launch.end({ error: this.#nobodyDefines(agent, readyMs) });
      } else if (now - wait.since > queueMs) {
        launch.end({ error: `No node had a free slot within ${duration(queueMs)} (queueMs). Add nodes, or slots.` });
      } else if (now - wait.delayedAt > readyMs / 4) {
        wait.delayedAt = now;
        launch.listener.delayed();
      }
    }
  }

  #nobodyDefines(agent: string, readyMs: number): string {
    const names = [...new Set([...(this.#roster?.keys() ?? [])].map(nodeOf))].sort();
    const fix =
      names.length === 0 ? "It has no node. Start one: turnwire node" : `Add it to the config of: ${names.join(", ")}.`;
    const within = `within ${duration(readyMs)} (readyMs)`;
    return `No node of the namespace ${this.#bus.names.namespace} defined ${quote(agent)} ${within}. ${fix}`;
  }

  #ask(agent: string): void {
    const { js, names, warn } = this.#bus;
    const line = this.#lines.get(agent);
    if (line === undefined) return;
    js.publish(names.placement(agent), this.#request).then(
      () => {
        line.fullSince = undefined;
      },
      (error) => {
        if (isFull(error)) line.fullSince ??= performance.now();
        warn("ask for a slot", error);
      },
    );
  }

  async #readRoster(): Promise<void> {
    if (this.#reading) return;
    this.#reading = true;
    this.#roster = await readNodes(this.#bus).catch((error) => void this.#bus.warn("read the roster", error));
    this.#rosterAt = performance.now();
    this.#reading = false;
  }
}

/** As on one machine, an idle worker makes room for one that has a prompt. */
function evict(count: number, launches: PlacedLaunch[]): void {
  const going = launches.filter((launch) => launch.retiring || launch.listener.standing() === "leaving");
  const idle = launches.filter((launch) => !launch.retiring && launch.listener.standing() === "idle");
  for (const launch of idle.slice(0, Math.max(0, count - going.length))) launch.retire();
}
