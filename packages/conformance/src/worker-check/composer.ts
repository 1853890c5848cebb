import { isUtf8 } from "node:buffer";
import { formatScript, MAX_LINE_BYTES } from "@turnwire/protocol";
import type { LineRecord, Step } from "@turnwire/protocol/files";
import type { WorkerState } from "../judge/state.js";

/** A worker that can't act out scripts may have a paid model behind it, so it is asked for little. */
const PLAIN_PROMPT = "Reply with the single word: ok";

/** The steps that send a line. */
export type LineStep = Step & { do: "start" | "resend" | "cancel" | "send" | "garbage" };

/** A line that is ready to be written: its bytes, cut into writes, and what the transcript says of it. */
export interface Composed {
  pieces: Buffer[];
  record: Omit<LineRecord, "at">;
}

/** Turns steps into lines. */
export class Composer {
  readonly #agentId: string;
  readonly #scripts: boolean;
  #sent = 0;
  #starts: object[] = [];

  constructor(agentId: string, scripts: boolean) {
    this.#agentId = agentId;
    this.#scripts = scripts;
  }

  /** Only a worker with `dedupe` remembers a start from before its restart. */
  forgetStarts(): void {
    this.#starts = [];
  }

  /** Returns undefined for a step that has nothing to refer to. */
  compose(step: LineStep, state: WorkerState): Composed | undefined {
    const text = this.#text(step, state);
    if (text === undefined) return undefined;
    const line = `${step.quirk === "bom" ? "\ufeff" : ""}${text}${step.quirk === "crlf" ? "\r" : ""}`;
    const written = Buffer.from(line, step.do === "garbage" && step.latin1 ? "latin1" : "utf8");
    const body = Buffer.concat([written, Buffer.alloc(Math.max(0, (step.pad ?? 0) - written.length), " ")]);
    const bytes = step.quirk === "no-lf" ? body : Buffer.concat([body, Buffer.from("\n")]);

    const cuts = (step.cuts ?? [])
      .map((back) => bytes.length - Math.floor(back))
      .filter((at) => at > 0 && at < bytes.length);
    const edges = [...new Set([0, ...cuts, bytes.length])].sort((a, b) => a - b);
    const record: Composed["record"] = { from: "host", line: written.toString() };
    // Padding is white space, so the line means the same without it.
    if (body.length > written.length) record.bytes = body.length;
    if (body.length > MAX_LINE_BYTES) record.fault = "too-long";
    else if (!isUtf8(written)) record.fault = "not-utf8";
    if (cuts.length > 0) record.split = true;
    if (step.quirk === "no-lf") record.unterminated = true;
    return { pieces: edges.slice(1).map((end, index) => bytes.subarray(edges[index], end)), record };
  }

  #text(step: LineStep, state: WorkerState): string | undefined {
    if (step.do === "garbage") return step.text.repeat(step.times ?? 1);
    const message = this.#message(step, state);
    // Not `encode`: a worker has to cope with a host that leaves U+2028 raw.
    return message && JSON.stringify(message);
  }

  #message(step: Exclude<LineStep, { do: "garbage" }>, state: WorkerState): object | undefined {
    switch (step.do) {
      case "start": {
        const prompt = this.#scripts ? formatScript(step.script) : PLAIN_PROMPT;
        const message = this.#envelope(step, "turn.start", { prompt, new_run: step.new_run });
        this.#starts.push(message);
        return message;
      }
      case "resend":
        return this.#starts.at(-1 - Math.min(step.back ?? 0, this.#starts.length - 1));
      case "cancel": {
        const turnId =
          step.turn === "stale" ? (state.ended.at(-1)?.id ?? "no-such-turn") : step.turn && state.running?.id;
        return this.#envelope(step, "turn.cancel", { cause: step.cause }, turnId);
      }
      case "send":
        return {
          ...this.#envelope(step, step.type, step.payload === undefined ? {} : step.payload),
          version: step.version ?? 1,
        };
    }
  }

  #envelope(step: LineStep, type: string, payload: unknown, turnId?: string): object {
    const extra = step.extra ? { x_future: { since: 2, values: [1, "two", null] } } : {};
    return {
      version: 1,
      type,
      message_id: `c${++this.#sent}`,
      agent_id: this.#agentId,
      timestamp: new Date().toISOString(),
      turn_id: turnId,
      ...extra,
      payload:
        step.extra && typeof payload === "object" && !Array.isArray(payload) ? { ...extra, ...payload } : payload,
    };
  }
}
