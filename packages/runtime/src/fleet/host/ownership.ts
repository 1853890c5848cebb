import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { HostError } from "../../base/errors.js";
import { type Bus, isConflict } from "../bus.js";
import { type HostEntry, VERSION } from "../messages.js";
import { HOST_KEY, readHost } from "../roster.js";

const LOOK_MS = 200;

/**
 * Keeps a second host out of a namespace. A host on the same state directory takes over at once, since its lock on that
 * directory proves the earlier host dead.
 */
export class Ownership {
  /** This host's generation number, which rises from each host of the namespace to the next. */
  life = 0;
  readonly #bus: Bus;
  readonly #entry: HostEntry;
  #revision = 0;

  constructor(bus: Bus, home: string, leaseMs: number) {
    this.#bus = bus;
    this.#entry = { v: VERSION, home, leaseMs, who: `process ${process.pid} on ${hostname()}` };
  }

  /** Another host's entry is watched until it expires, or until it is renewed, which shows that host to be alive. */
  async take(signal: AbortSignal | undefined): Promise<void> {
    for (let seen: number | undefined; ; await sleep(LOOK_MS, undefined, { signal })) {
      const { revision, host } = await readHost(this.#bus);
      seen ??= revision;
      if (host === undefined || host.home === this.#entry.home) {
        if (await this.#write(revision)) break;
      } else if (revision !== seen) {
        throw this.#taken(host);
      }
    }
    this.life = this.#revision;
  }

  /** Resolves to an error if another host has taken over, as it may once this one has been away for a lease. */
  async renew(): Promise<HostError | undefined> {
    const { revision, host } = await readHost(this.#bus);
    if (host !== undefined && host.home !== this.#entry.home) return this.#taken(host);
    await this.#write(revision);
    return undefined;
  }

  async give(): Promise<void> {
    await this.#bus.roster.delete(HOST_KEY, { previousSeq: this.#revision });
  }

  async #write(previousSeq: number): Promise<boolean> {
    try {
      this.#revision = await this.#bus.roster.put(HOST_KEY, JSON.stringify(this.#entry), { previousSeq });
      return true;
    } catch (error) {
      if (isConflict(error)) return false;
      throw error;
    }
  }

  #taken({ who }: HostEntry): HostError {
    const { names, where } = this.#bus;
    const fix = "Give each host a namespace of its own.";
    return new HostError("namespace_taken", `The namespace ${names.namespace} on ${where} is held by ${who}. ${fix}`);
  }
}
