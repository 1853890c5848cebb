import { closeSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { devNull } from "node:os";
import type { Listener } from "./launcher.js";
import { PacedLines } from "./paced-lines.js";
import { isOutOfDescriptors } from "./start-failure.js";

const RETRY_MS = 25;

/** Keeps a connection to a worker's inbox. Half a line is never continued: the host writes all of it again. */
export class InboxClient {
  readonly #path: string;
  readonly #tries: number;
  readonly #listener: Listener;
  #socket: Socket | undefined;
  #lines: PacedLines | undefined;
  #retry: NodeJS.Timeout | undefined;
  /** Kept from the launch until the first connection, so that other launches can't take the last descriptor. */
  #spare: number | undefined;
  #failures = 0;
  #again: boolean;
  #closed = false;

  /** `again` says that an earlier host was connected. */
  constructor(path: string, reconnectMs: number, again: boolean, listener: Listener) {
    this.#path = path;
    // Counting tries, not time, leaves out any time in which the host itself was paused.
    this.#tries = Math.ceil(reconnectMs / RETRY_MS);
    this.#again = again;
    this.#listener = listener;
    this.#spare = again ? undefined : spareDescriptor();
  }

  /** Whether events may still be on their way. */
  get isOpen(): boolean {
    return this.#socket !== undefined && !this.#socket.connecting;
  }

  /** The size of the commands that wait for the worker to read. */
  get unread(): number {
    return this.#socket?.writableLength ?? 0;
  }

  /** The worker has exited. */
  hurry(): void {
    this.#lines?.hurry();
  }

  open(): void {
    if (this.#closed || this.#socket !== undefined) return;
    this.#freeSpare();
    const socket = keepReading(new Socket()).connect(this.#path);
    const lines = new PacedLines(socket, (frames) => this.#listener.lines(frames));
    let isOurFault = false;
    this.#lines = lines;
    this.#socket = socket;
    socket.on("connect", () => {
      this.#failures = 0;
      if (this.#again) this.#listener.reconnected();
    });
    socket.on("error", (error) => {
      isOurFault = isOutOfDescriptors(error);
    });
    socket.on("close", () => {
      // A line that the close cut short is not passed on: it will be replayed whole.
      lines.flush(false);
      this.#socket = undefined;
      this.#again = true;
      if (this.#closed) return;
      if (!isOurFault && ++this.#failures > this.#tries) this.#listener.unreachable();
      else this.#retry = setTimeout(() => this.open(), RETRY_MS);
    });
  }

  write(line: string): void {
    // What is written before a second connection is up is written again once it is.
    if (this.#socket?.writable && !(this.#again && this.#socket.connecting)) this.#socket.write(line);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#socket?.destroy();
    this.#freeSpare();
  }

  #freeSpare(): void {
    if (this.#spare !== undefined) closeSync(this.#spare);
    this.#spare = undefined;
  }
}

function spareDescriptor(): number | undefined {
  try {
    return openSync(devNull, "r");
  } catch {
    return undefined;
  }
}

/** Node destroys a socket when a write fails, with the last events of a worker that has just exited still in it. */
function keepReading(socket: Socket): Socket {
  const { _write: write, _writev: writev } = socket;
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, () => done());
  socket._writev = (chunks, done) => writev?.call(socket, chunks, () => done());
  return socket;
}
