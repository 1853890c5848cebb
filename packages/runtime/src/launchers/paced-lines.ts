import type { Readable } from "node:stream";
import { type Frame, LineSplitter } from "@turnwire/protocol";

/**
 * The most lines handled in one turn of the event loop. A read of 64 KiB holds fewer valid messages, so only a flood of
 * other lines is delayed.
 */
const LINES_AT_ONCE = 700;

/**
 * Reads a worker's lines, and spreads a flood of short ones over many turns of the event loop. Handling them all at
 * once would block the host for seconds. The host's clock leaves out such pauses, so no timeout would expire.
 */
export class PacedLines {
  readonly #stream: Readable;
  readonly #take: (frames: Frame[]) => void;
  readonly #splitter = new LineSplitter();
  #backlog: Frame[] = [];
  #next: NodeJS.Immediate | undefined;
  #held = false;
  #atOnce = LINES_AT_ONCE;

  constructor(stream: Readable, take: (frames: Frame[]) => void) {
    this.#stream = stream;
    this.#take = take;
    stream.on("data", (chunk: Buffer) => {
      const frames = this.#splitter.push(chunk);
      if (this.#next === undefined && frames.length <= this.#atOnce) {
        take(frames);
        return;
      }
      this.#backlog = this.#backlog.concat(frames);
      stream.pause();
      this.#next ??= setImmediate(() => this.#serve());
    });
  }

  /** Pauses or resumes reading. */
  hold(held: boolean): void {
    this.#held = held;
    if (held) this.#stream.pause();
    else if (this.#next === undefined) this.#stream.resume();
  }

  /** The worker has exited. What it left in the pipe is read at once, since that has a time limit. */
  hurry(): void {
    this.#atOnce = Number.POSITIVE_INFINITY;
    this.flush(false);
    this.hold(false);
  }

  /** Passes on all that has been read. `withRest` includes a last line that has no LF. */
  flush(withRest: boolean): void {
    clearImmediate(this.#next);
    this.#next = undefined;
    this.#take(this.#backlog.splice(0).concat(withRest ? this.#splitter.end() : []));
  }

  #serve(): void {
    const frames = this.#backlog.splice(0, LINES_AT_ONCE);
    this.#next = this.#backlog.length > 0 ? setImmediate(() => this.#serve()) : undefined;
    this.hold(this.#held);
    this.#take(frames);
  }
}
