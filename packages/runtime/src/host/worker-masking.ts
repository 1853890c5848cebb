import { decode, type Frame, type Message } from "@turnwire/protocol";
import { DecodedFrame, type ReadFrame } from "../base/decoded-frame.js";
import { describeHeldText, HELD_TEXT_FIELD, restoreHeldText } from "../base/held-text.js";
import { maskMessage } from "../base/mask-message.js";
import type { HoldingStream, MaskedStream, Secrets } from "../base/secrets.js";

/** How long the last few characters of a text wait for the piece that shows whether they begin a secret. */
const PAUSE_MS = 100;

/** Where masked output goes. */
export interface MaskedOutput {
  lines(frames: ReadFrame[]): void;
  stderr(text: string): void;
}

/** Masks all that one launch of a worker says, before a host or a node does anything else with it. */
export class WorkerMasking {
  readonly #secrets: Secrets;
  readonly #output: MaskedOutput;
  readonly #side: "host" | "node";
  readonly #deltas: HoldingStream;
  readonly #stderr: MaskedStream;
  readonly #strayLines: MaskedStream;
  #lastDelta: Message | undefined;
  /** The held text of a turn that is being resumed, until the worker has acknowledged that turn. */
  #resumed: { commandId: unknown; text: string; released: number } | undefined;
  #addedDeltas = 0;
  #pause: NodeJS.Timeout | undefined;

  /** On a fleet, a worker's text passes the node's masker and then the host's. `side` keeps their held texts apart. */
  constructor(secrets: Secrets, output: MaskedOutput, side: "host" | "node" = "host") {
    this.#side = side;
    this.#secrets = secrets;
    this.#output = output;
    this.#deltas = secrets.stream() as HoldingStream;
    this.#stderr = secrets.stream();
    this.#strayLines = secrets.stream();
  }

  lines(frames: Frame[]): void {
    if (this.#secrets.isEmpty) {
      this.#output.lines(frames);
      return;
    }
    const masked: ReadFrame[] = [];
    for (const frame of frames) this.#maskFrame(frame, masked);
    this.#output.lines(masked);
    this.#releaseAfterPause();
  }

  stderr(piece: string): void {
    this.#tellStderr(this.#stderr.add(piece));
    this.#releaseAfterPause();
  }

  /** Call it with each line that is written to the worker. */
  noteCommand(line: string): void {
    const decoded = line.includes(HELD_TEXT_FIELD) ? decode({ text: line.slice(0, -1) }) : undefined;
    if (decoded?.kind !== "message" || decoded.message.type !== "turn.start") return;
    const described = Object(decoded.message.payload).resume?.[HELD_TEXT_FIELD]?.[this.#side];
    const held = restoreHeldText(described, this.#secrets);
    this.#resumed = held && { commandId: decoded.message.message_id, ...held };
  }

  mask(text: string): string {
    return this.#secrets.mask(text);
  }

  /** The worker has gone, so whatever was waiting for its next piece goes out. */
  end(): void {
    clearTimeout(this.#pause);
    this.#tellDelta(this.#deltas.end());
    this.#tellStderr(this.#stderr.end());
  }

  #maskFrame(frame: ReadFrame, into: ReadFrame[]): void {
    const decoded = frame.decoded ?? decode(frame);
    if (decoded.kind !== "message") {
      // A line that is no message may end in the first half of a secret that was wrapped over two lines. The mask is
      // then written when the second half arrives.
      const text = this.#strayLines.add(`${frame.text}\n`) + this.#strayLines.release();
      into.push({ text: text.replaceAll("\n", ""), fault: frame.fault });
      return;
    }
    const { message } = decoded;
    const payload = message.payload as { delta?: unknown; status?: unknown } | null | undefined;
    if (message.type === "message.delta" && typeof payload?.delta === "string") {
      this.#lastDelta = message;
      let delta = this.#deltas.add(payload.delta);
      // The masker holds back characters that may begin a secret. Release them now if the event has a `seq`: the host
      // acknowledges such an event, so after a crash the worker would not send it again, and they would be lost.
      if (message.seq !== undefined) delta += this.#deltas.release();
      const isSame = delta === payload.delta;
      payload.delta = delta;
      into.push(isSame ? { text: frame.text, decoded } : new DecodedFrame(message));
      return;
    }
    if (message.type === "turn.result") {
      into.push(...this.#addedDelta(this.#deltas.end(payload?.status === "succeeded")));
    }
    const held = message.type === "step.save" ? this.#deltas.held() : undefined;
    if (held === undefined) {
      into.push(this.#maskMessage(frame, message));
    } else {
      const masked = maskMessage(this.#secrets, message);
      const save = Object(masked.payload);
      save[HELD_TEXT_FIELD] = { ...save[HELD_TEXT_FIELD], [this.#side]: describeHeldText(held, this.#secrets) };
      into.push(new DecodedFrame(masked));
    }
    if (message.type === "turn.started") into.push(...this.#resumeText(message));
  }

  /** Gives the masker the text that it was holding when the turn's last step was stored. */
  #resumeText(started: Message): ReadFrame[] {
    const resumed = this.#resumed;
    if (resumed === undefined || Object(started.payload).command_id !== resumed.commandId) return [];
    this.#resumed = undefined;
    this.#lastDelta = { ...started, type: "message.delta" };
    this.#deltas.add(resumed.text.slice(0, resumed.released));
    this.#deltas.release();
    return this.#addedDelta(this.#deltas.add(resumed.text.slice(resumed.released)));
  }

  #maskMessage(frame: Frame, message: Message): ReadFrame {
    const masked = maskMessage(this.#secrets, message);
    return masked === message ? { text: frame.text, decoded: { kind: "message", message } } : new DecodedFrame(masked);
  }

  #addedDelta(delta: string): ReadFrame[] {
    if (delta === "" || this.#lastDelta === undefined) return [];
    const id = `${this.#lastDelta.message_id}-rest-${++this.#addedDeltas}`;
    return [new DecodedFrame({ ...this.#lastDelta, message_id: id, seq: undefined, payload: { delta } })];
  }

  #releaseAfterPause(): void {
    if (!this.#deltas.isHolding() && !this.#stderr.isHolding()) return;
    this.#pause ??= setTimeout(() => {
      this.#tellDelta(this.#deltas.release());
      this.#tellStderr(this.#stderr.release());
    }, PAUSE_MS).unref();
    this.#pause.refresh();
  }

  #tellDelta(text: string): void {
    if (text !== "") this.#output.lines(this.#addedDelta(text));
  }

  #tellStderr(text: string): void {
    if (text !== "") this.#output.stderr(text);
  }
}
