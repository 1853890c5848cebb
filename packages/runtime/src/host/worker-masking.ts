import { decode, type Frame, type Message } from "@turnwire/protocol";
import { DecodedFrame, type ReadFrame } from "../base/decoded-frame.js";
import { maskMessage } from "../base/mask-message.js";
import type { MaskedStream, Secrets } from "../base/secrets.js";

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
  readonly #deltas: MaskedStream;
  readonly #stderr: MaskedStream;
  readonly #strayLines: MaskedStream;
  #lastDelta: Message | undefined;
  #addedDeltas = 0;
  #pause: NodeJS.Timeout | undefined;

  constructor(secrets: Secrets, output: MaskedOutput) {
    this.#secrets = secrets;
    this.#output = output;
    this.#deltas = secrets.stream();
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
    // Text that was said before a step is not said again, so it must be stored with that step.
    if (message.type === "step.save") into.push(...this.#addedDelta(this.#deltas.release()));
    into.push(this.#maskMessage(frame, message));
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
