import { Socket } from "node:net";
import { LineSplitter } from "@turnwire/protocol";
import type { Listener } from "./launcher.js";

const RETRY_MS = 25;

/** Keeps a connection to a worker's inbox. Half a line is never continued: the host writes all of it again. */
export class InboxClient {
  readonly #path: string;
  readonly #tries: number;
  readonly #listener: Listener;
  #socket: Socket | undefined;
  #retry: NodeJS.Timeout | undefined;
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
  }

  /** Whether events may still be on their way. */
  get isOpen(): boolean {
    return this.#socket !== undefined && !this.#socket.connecting;
  }

  open(): void {
    if (this.#closed || this.#socket !== undefined) return;
    const socket = keepReading(new Socket()).connect(this.#path);
    const splitter = new LineSplitter();
    this.#socket = socket;
    socket.on("connect", () => {
      this.#failures = 0;
      if (this.#again) this.#listener.reconnected();
    });
    // A line that the close cut short is not passed on: it will be replayed whole.
    socket.on("data", (chunk: Buffer) => this.#listener.lines(splitter.push(chunk)));
    socket.on("error", () => {});
    socket.on("close", () => {
      this.#socket = undefined;
      this.#again = true;
      if (this.#closed) return;
      if (++this.#failures > this.#tries) this.#listener.unreachable();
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
  }
}

/** Node destroys a socket when a write fails, with the last events of a worker that has just exited still in it. */
function keepReading(socket: Socket): Socket {
  const { _write: write, _writev: writev } = socket;
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, () => done());
  socket._writev = (chunks, done) => writev?.call(socket, chunks, () => done());
  return socket;
}
