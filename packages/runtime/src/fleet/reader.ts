import { randomBytes } from "node:crypto";
import { AckPolicy, type Consumer, DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { type Bus, retryUntilDone } from "./bus.js";
import { getObject, OBJECT_HEADER } from "./objects.js";

/** After two missed heartbeats, the consumer's server is taken to be gone. */
const HEARTBEAT_MS = 1000;
const PULL_MS = 10_000;
const PULL_MESSAGES = 64;
const ABANDONED_MS = 30_000;
const UNTRUSTED_STATUSES = ["heartbeats_missed", "consumer_deleted", "no_responders"];

/** One message of a stream. */
export interface StreamMessage {
  subject: string;
  cursor: number;
  /** The payload. It is empty if the message pointed to an object that has expired. */
  bytes: Uint8Array;
}

/** What to read, and who takes it. */
export interface ReaderOptions {
  stream: string;
  subject: string;
  /** The place in the stream after which to begin. */
  after: number;
  signal: AbortSignal;
  /** Gets all that has come since its last call. It is not called again until it has finished. */
  take(deliveries: StreamMessage[]): void | Promise<void>;
}

/**
 * Reads a stream in order. The reader keeps the cursor, so its consumer needs no acknowledgements or replicas, and is
 * replaced at the first doubt. The client's own ordered consumer would wait for a dead server to return.
 */
export class Reader {
  readonly #bus: Bus;
  readonly #reading: ReaderOptions;
  #cursor: number;
  #waiting: JsMsg[] = [];
  #busy = false;

  constructor(bus: Bus, reading: ReaderOptions) {
    this.#bus = bus;
    this.#reading = reading;
    this.#cursor = reading.after;
  }

  /** Starts reading, and goes on until the signal is aborted. */
  start(first?: Consumer): void {
    const { signal } = this.#reading;
    const follow = async (): Promise<void> => {
      for (let given = first; ; given = undefined) {
        await retryUntilDone(this.#bus, "read a stream", signal, async (again) =>
          this.#consume((!again && given) || (await this.createConsumer())),
        );
      }
    };
    follow().catch(() => {});
  }

  async createConsumer(): Promise<Consumer> {
    const { js, jsm } = this.#bus;
    const info = await jsm.consumers.add(this.#reading.stream, {
      name: randomBytes(8).toString("hex"),
      filter_subject: this.#reading.subject,
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: this.#cursor + 1,
      ack_policy: AckPolicy.None,
      inactive_threshold: nanos(ABANDONED_MS),
      mem_storage: true,
      num_replicas: 1,
    });
    return js.consumers.getConsumerFromInfo(info);
  }

  /** Resolves when this consumer can't be trusted any more. */
  async #consume(consumer: Consumer): Promise<void> {
    const { signal } = this.#reading;
    let delivered = 0;
    let trusted = true;
    const stop = (): void => {
      trusted = false;
      messages.stop();
    };
    const messages = await consumer.consume({
      bind: true,
      max_messages: PULL_MESSAGES,
      expires: PULL_MS,
      idle_heartbeat: HEARTBEAT_MS,
      callback: (message) => {
        if (!trusted || message.info.deliverySequence !== ++delivered) return stop();
        this.#cursor = message.seq;
        this.#waiting.push(message);
        if (!this.#busy) setImmediate(() => this.#deliver().catch((error) => this.#bus.warn("take a message", error)));
        this.#busy = true;
      },
    });
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    else {
      for await (const status of messages.status()) {
        const isBehind = status.type === "heartbeat" && status.lastConsumerSequence > delivered;
        if (isBehind || UNTRUSTED_STATUSES.includes(status.type)) stop();
      }
    }
    signal.removeEventListener("abort", stop);
    const error = await messages.closed();
    if (error instanceof Error) throw error;
    if (trusted || delivered === 0) throw new Error("its consumer has gone");
  }

  async #deliver(): Promise<void> {
    const { signal, take } = this.#reading;
    try {
      while (this.#waiting.length > 0) {
        const deliveries: StreamMessage[] = [];
        for (const { subject, seq, data, headers } of this.#waiting.splice(0)) {
          const name = headers?.get(OBJECT_HEADER);
          const bytes = name
            ? await retryUntilDone(this.#bus, "read an object", signal, () => getObject(this.#bus, name))
            : data;
          deliveries.push({ subject, cursor: seq, bytes: bytes ?? data });
        }
        if (!signal.aborted) await take(deliveries);
      }
    } finally {
      this.#busy = false;
    }
  }
}
