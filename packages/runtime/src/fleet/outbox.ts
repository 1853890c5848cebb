import { headers } from "@nats-io/transport-node";
import { type Bus, FULL_MS, isFull, retryUntilDone } from "./bus.js";
import { VERSION } from "./messages.js";
import { OBJECT_HEADER, putObject } from "./objects.js";

/** The room that is left in each message for the batch's own fields and for the headers. */
const HEADROOM_BYTES = 512;
/** The size limit of a batch. A larger one would only hold up the next. */
const MAX_BATCH_BYTES = 256 * 1024;

/** What an outbox needs of its owner. */
export interface Sender<Item> {
  subject: string;
  /** Aborting it ends the sending, and drops the items that are still waiting. */
  signal: AbortSignal;
  /** The fields of the next batch. Undefined if nothing may be sent any more. */
  header(): object | undefined;
  /** NATS has no room for the item's batch. Gives what to send in its place, which should be small. */
  substitute(item: Item): Item;
  /** A batch has been stored. */
  stored?(): void;
}

/**
 * Sends items to a stream, in order. One batch is in flight at a time, and takes all that came while the last one was.
 * A batch is sent until the stream confirms it, so it may be stored twice: the reader goes by its number, which works
 * past any deduplication window.
 */
export class Outbox<Item> {
  /** The items that were added, and those of them that the stream has. */
  added = 0;
  stored = 0;
  waitingBytes = 0;
  readonly #bus: Bus;
  readonly #sender: Sender<Item>;
  readonly #waiting: { json: string; bytes: number }[] = [];
  #batches = 0;
  #wanted = false;
  #busySince: number | undefined;

  constructor(bus: Bus, sender: Sender<Item>) {
    this.#bus = bus;
    this.#sender = sender;
  }

  /** How long the batch in flight has been on its way. */
  get stuckMs(): number {
    return this.#busySince === undefined ? 0 : performance.now() - this.#busySince;
  }

  /** Queues an item for the next batch, without starting one. */
  add(item: Item): void {
    const json = JSON.stringify(item);
    const bytes = Buffer.byteLength(json) + 1;
    this.#waiting.push({ json, bytes });
    this.waitingBytes += bytes;
    this.added++;
  }

  send(item: Item): void {
    this.add(item);
    this.flush();
  }

  /** Starts a batch, even an empty one, which serves as a heartbeat. */
  flush(): void {
    this.#wanted = true;
    if (this.#busySince !== undefined) return;
    this.#busySince = performance.now();
    // It rejects only when the sender has ended.
    setImmediate(() => this.#drain().catch(() => {}));
  }

  async #drain(): Promise<void> {
    while (this.#wanted) {
      const header = this.#sender.header();
      if (header === undefined) return;
      this.#busySince = performance.now();
      const room = (this.#bus.nc.info?.max_payload ?? MAX_BATCH_BYTES) - HEADROOM_BYTES;
      const { items, bytes } = this.#take(Math.min(room, MAX_BATCH_BYTES));
      const fields = JSON.stringify({ v: VERSION, n: ++this.#batches, ...header }).slice(0, -1);
      const payloadOf = (parts: string[]): Buffer => Buffer.from(`${fields},"items":[${parts.join(",")}]}`);
      if (!(await this.#publish(payloadOf(items), bytes > room, FULL_MS))) {
        const substitutes = items.map((json) => JSON.stringify(this.#sender.substitute(JSON.parse(json))));
        const payload = payloadOf(substitutes);
        await this.#publish(payload, payload.length > room, Number.POSITIVE_INFINITY);
      }
      this.stored += items.length;
      this.waitingBytes -= bytes;
      this.#sender.stored?.();
    }
    this.#busySince = undefined;
  }

  #take(room: number): { items: string[]; bytes: number } {
    let count = 0;
    let bytes = 0;
    for (const item of this.#waiting) {
      if (count > 0 && bytes + item.bytes > room) break;
      bytes += item.bytes;
      count++;
    }
    const items = this.#waiting.splice(0, count).map(({ json }) => json);
    this.#wanted = this.#waiting.length > 0;
    return { items, bytes };
  }

  /** Resolves to false if NATS has had no room for `patienceMs`, and certainly doesn't have the batch. */
  async #publish(payload: Buffer, isLarge: boolean, retryMs: number): Promise<boolean> {
    const bus = this.#bus;
    const { subject, signal } = this.#sender;
    const pointer = headers();
    const began = performance.now();
    let mayBeStored = false;
    return retryUntilDone(bus, "publish", signal, async () => {
      try {
        if (isLarge && !pointer.has(OBJECT_HEADER)) pointer.set(OBJECT_HEADER, await putObject(bus, payload));
        await bus.js.publish(subject, isLarge ? "" : payload, { headers: pointer }).catch((error) => {
          mayBeStored ||= !isFull(error);
          throw error;
        });
        return true;
      } catch (error) {
        if (isFull(error) && !mayBeStored && performance.now() - began > retryMs) return false;
        throw error;
      }
    });
  }
}
