import type { Socket } from "node:net";
import type { EventSink } from "./session.js";

/** Twice the longest line, so that heartbeats never push out the result before them. */
export const REPLAY_BYTES = 32 * 1024 * 1024;
/** A handler that awaits yields to the event loop after this much, wherever its events go. */
const YIELD_BYTES = 64 * 1024;

/** Keeps events until the host has stored them, and sends them to standard output or to the attached connection. */
export class ReplaySink implements EventSink {
  readonly #stdout: EventSink;
  /** By `seq`. A session numbers its events as it writes them, from 1. */
  readonly #kept = new Map<number, string>();
  #oldest = 1;
  #newest = 0;
  #bytes = 0;
  #bytesSinceYield = 0;
  #attached: Socket | undefined;
  #drained: Promise<void> | undefined;

  constructor(stdout: EventSink) {
    this.#stdout = stdout;
  }

  write(line: string): void {
    const bytes = Buffer.byteLength(line);
    this.#kept.set(++this.#newest, line);
    this.#bytes += bytes;
    this.#bytesSinceYield += bytes;
    while (this.#bytes > REPLAY_BYTES) this.ack(this.#oldest);
    if (this.#attached === undefined) this.#stdout.write(line);
    else if (this.#attached.writable) this.#attached.write(line);
  }

  ack(seq: number): void {
    for (; this.#oldest <= Math.min(seq, this.#newest); this.#oldest++) {
      this.#bytes -= Buffer.byteLength(this.#kept.get(this.#oldest) ?? "");
      this.#kept.delete(this.#oldest);
    }
  }

  attach(connection: Socket, after: number): void {
    this.#attached = connection;
    const missed = [...this.#kept].filter(([seq]) => seq > after).map(([, line]) => line);
    if (connection.writable) connection.write(missed.join(""));
  }

  flush(): void {
    this.#stdout.flush();
  }

  ready(): Promise<void> {
    if (this.#attached === undefined) return this.#stdout.ready();
    return this.#bytesSinceYield < YIELD_BYTES ? Promise.resolve() : this.drained();
  }

  drained(): Promise<void> {
    const connection = this.#attached;
    if (connection === undefined) return this.#stdout.drained();
    this.#drained ??= new Promise((resolve) => {
      const done = (): void => {
        this.#drained = undefined;
        this.#bytesSinceYield = 0;
        resolve();
      };
      // The callback of a write comes after those of all earlier writes, also when the connection breaks.
      setImmediate(() => (connection.writable ? connection.write("", done) : done()));
    });
    return this.#drained;
  }
}
