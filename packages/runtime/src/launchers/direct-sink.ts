import { encode, LineSplitter, type Message } from "@turnwire/protocol";
import { DecodedFrame, type ReadFrame } from "../base/decoded-frame.js";
import { detached } from "../base/detached.js";
import type { EventSink } from "../worker/event-stream.js";

/** Events are passed on in groups of about this size, and a handler that awaits yields after each. */
const GROUP_UNITS = 64 * 1024;
/** About the length of an envelope. */
const ENVELOPE_UNITS = 200;
const MADE_BY_SDK = new Set(["message.delta", "turn.result", "agent.idle", "agent.heartbeat", "agent.exited"]);
const READY = Promise.resolve();

/** The sinks that have had an event since the last tick. They share one callback. */
const dueSinks: DirectSink[] = [];

/** Receives the events that a sink passes on. */
export interface FrameReader {
  lines(frames: ReadFrame[]): void;
}

/** Takes the events of an in-process worker to its host, without JSON for those that every turn has. */
export class DirectSink implements EventSink {
  readonly #reader: FrameReader;
  #frames: ReadFrame[] = [];
  #units = 0;
  #unitsSinceYield = 0;

  constructor(reader: FrameReader) {
    this.#reader = reader;
  }

  send(message: Message): void {
    if (this.#frames.length === 0 && dueSinks.push(this) === 1) process.nextTick(passOnDue);
    const units = ENVELOPE_UNITS + this.#add(message);
    this.#units += units;
    this.#unitsSinceYield += units;
    // Nothing follows the end of a turn. If thousands end together, their messages need not wait in memory.
    if (this.#units >= GROUP_UNITS || message.type === "agent.idle") this.passOn();
  }

  /** A handler that blocks or crashes does the same to its host, so no event needs to go out before the next tick. */
  flush(): void {}

  passOn(): void {
    const frames = this.#frames;
    if (frames.length === 0) return;
    this.#frames = [];
    this.#units = 0;
    this.#reader.lines(frames);
  }

  ready(): Promise<void> {
    return this.#unitsSinceYield < GROUP_UNITS ? READY : this.drained();
  }

  drained(): Promise<void> {
    return new Promise((resolve) =>
      setImmediate(() => {
        this.#unitsSinceYield = 0;
        resolve();
      }),
    );
  }

  /** Returns the length of the message's text. */
  #add(message: Message): number {
    if (!isMadeBySdk(message)) {
      // This may hold a handler's own values, so it gets the copying and the limits of a real line.
      const line = encode(message);
      this.#frames.push(...new LineSplitter().push(Buffer.from(line)));
      return line.length;
    }
    const payload = message.payload as { delta?: string; output?: string; summary?: string };
    if (payload.delta !== undefined) payload.delta = detached(payload.delta);
    if (payload.output !== undefined) payload.output = detached(payload.output);
    if (payload.summary !== undefined) payload.summary = detached(payload.summary);
    this.#frames.push(new DecodedFrame(message));
    return (payload.delta ?? payload.output ?? "").length;
  }
}

function passOnDue(): void {
  for (const sink of dueSinks.splice(0)) sink.passOn();
}

/** Whether the SDK has made the whole payload and kept it within the limits, and the host only reads fields of it. */
function isMadeBySdk({ type, payload }: Message): boolean {
  if (type === "turn.started") return !(payload as { nested_turn?: boolean }).nested_turn;
  return MADE_BY_SDK.has(type);
}
