import { closeSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { devNull } from "node:os";
import type { Listener } from "../core/launcher.js";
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
  /** A file descriptor that is reserved until the first connection, so that other launches can't take the last one. */
  #spare: number | undefined;
  #failures = 0;
  #isReconnect: boolean;
  #closed = false;

  /** `isReconnect` says that an earlier host was connected. */
  constructor(path: string, reconnectMs: number, isReconnect: boolean, listener: Listener) {
    this.#path = path;
    // Counting tries, not time, leaves out any time in which the host itself was paused.
    this.#tries = Math.ceil(reconnectMs / RETRY_MS);
    this.#isReconnect = isReconnect;
    this.#listener = listener;
    this.#spare = isReconnect ? undefined : spareDescriptor();
  }

  /** Whether events may still be on their way. */
  get isOpen(): boolean {
    return this.#socket !== undefined && !this.#socket.connecting;
  }

  /** The size of the commands that wait for the worker to read. */
  get unread(): number {
    return this.#socket?.writableLength ?? 0;
  }

  /** Reads the remaining events without pacing. Call this when the worker has exited. */
  hurry(): void {
    this.#lines?.hurry();
  }

  open(): void {
    if (this.#closed || this.#socket !== undefined) return;
    this.#freeSpare();
    const socket = keepReading(new Socket()).connect(this.#path);
    const lines = new PacedLines(socket, (frames) => this.#listener.lines(frames));
    let isHostError = false;
    this.#lines = lines;
    this.#socket = socket;
    socket.on("connect", () => {
      this.#failures = 0;
      if (this.#isReconnect) this.#listener.reconnected();
    });
    socket.on("error", (error) => {
      isHostError = isOutOfDescriptors(error);
    });
    socket.on("close", () => {
      // A line that the close cut short is not passed on: it will be replayed whole.
      lines.flush(false);
      this.#socket = undefined;
      this.#isReconnect = true;
      if (this.#closed) return;
      if (!isHostError && ++this.#failures > this.#tries) this.#listener.unreachable();
      else this.#retry = setTimeout(() => this.open(), RETRY_MS);
    });
  }

  write(line: string): void {
    // What is written before a second connection is up is written again once it is.
    if (this.#socket?.writable && !(this.#isReconnect && this.#socket.connecting)) this.#socket.write(line);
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

/**
 * Makes a socket ignore write errors. Otherwise Node destroys it, and loses the last events of a worker that has just
 * exited.
 */
function keepReading(socket: Socket): Socket {
  const { _write: write, _writev: writev } = socket;
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, () => done());
  socket._writev = (chunks, done) => writev?.call(socket, chunks, () => done());
  return socket;
}
