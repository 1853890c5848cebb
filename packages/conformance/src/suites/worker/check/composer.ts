import { isUtf8 } from "node:buffer";
import { formatScript, MAX_LINE_BYTES, type RequestReply, type Script } from "@turnwire/protocol";
import type { LineRecord, Step } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import { DELEGATE, REAL_TOOL, TOOL } from "../rules/delegation-steps.js";
import type { Request, StepRequest } from "../tracking/entities.js";
import { areaOf, dataCapabilityOf } from "../tracking/script-position.js";
import type { WorkerState } from "../tracking/state.js";
import type { Context } from "./context.js";
import { AGENT_ID } from "./launch.js";
import { OUTCOME, replyFor } from "./replies.js";

/** A worker that can't act out scripts may have a real model behind it, so it is asked for little. */
const PLAIN_PROMPT = "Reply with the single word: ok";

/** The steps that send a line. A reply may say which request it is `to`. */
export type LineStep = Step & {
  do: "start" | "resend" | "cancel" | "steer" | "reply" | "ack" | "attach" | "send" | "garbage";
  to?: Request | StepRequest;
};

/** A line that is ready to be written: its bytes, cut into writes, and what the transcript says of it. */
interface Composed {
  pieces: Buffer[];
  record: Omit<LineRecord, "at">;
}

type Sent = { message_id: string; payload?: unknown };

/** Turns steps into lines. */
export class Composer {
  readonly #scripts: Context["scripts"];
  #sent = 0;
  #starts: Sent[] = [];
  #steer: Sent | undefined;
  /** The newest resumable start, how often it was resumed, and the steps that the kit has stored for it. */
  #resumable: { start: Sent; count: number; steps: unknown[]; usage?: unknown } | undefined;
  #remembersStarts = false;

  constructor(scripts: Context["scripts"]) {
    this.#scripts = scripts;
  }

  /** Call it when a process is ready. Only one with `dedupe` remembers a start from before its restart. */
  beginLaunch({ memory }: WorkerState): void {
    if (!this.#remembersStarts || memory === undefined) this.#starts = [];
    this.#remembersStarts = memory !== undefined;
    this.#steer = undefined;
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
    // This doesn't use `encode`, because a worker has to cope with a host that leaves U+2028 unescaped.
    return message && JSON.stringify(message);
  }

  #message(step: Exclude<LineStep, { do: "garbage" }>, state: WorkerState): object | undefined {
    switch (step.do) {
      case "start": {
        const settled = step.settles ? this.#takeSettled(state) : undefined;
        const { script, policy, notice } = this.#withRealTool(step, state);
        const coordinates = script.some(
          (one) => areaOf(one) === "delegate" || ("tool" in one && one.tool === REAL_TOOL),
        );
        const payload = {
          prompt: step.prompt ?? this.#prompt(script),
          new_run: step.new_run,
          settled,
          policy,
          delegates: coordinates || notice ? [{ name: DELEGATE, allow_persona: true }] : undefined,
          outcomes: notice ? [OUTCOME] : undefined,
          output_schema: step.output_schema,
          attachments: step.attachments,
          resume: step.resumable ? { id: `${AGENT_ID}-${this.#sent + 1}`, count: 0, steps: 0 } : undefined,
        };
        const message = this.#envelope(step, "turn.start", payload);
        this.#starts.push(message);
        if (step.resumable) this.#resumable = { start: message, count: 0, steps: [] };
        return message;
      }
      case "resend":
        if (step.resume) return this.#resumed(state);
        return this.#starts.at(-1 - Math.min(step.back ?? 0, this.#starts.length - 1));
      case "cancel":
        return this.#envelope(step, "turn.cancel", { cause: step.cause }, turnNamed(step.turn, state));
      case "steer":
        if (!step.again || this.#steer === undefined) {
          const payload = { text: step.text, outcomes: step.notice ? [OUTCOME] : undefined };
          this.#steer = this.#envelope(step, "turn.steer", payload, turnNamed(step.turn, state));
        }
        return this.#steer;
      case "reply": {
        const { to } = step;
        const reply = to !== undefined && "streamedUnits" in to ? this.#stepReply(to) : replyFor(step, state, to);
        return reply && this.#envelope(step, "request.reply", reply);
      }
      case "ack":
      case "attach": {
        if (state.sequence === undefined) return undefined;
        const stored = Math.max(state.sequence.acked, state.sequence.highest - (step.back ?? 0));
        return this.#envelope(step, `agent.${step.do}`, step.do === "ack" ? { seq: stored } : { after: stored });
      }
      case "send": {
        const payload = step.payload === undefined ? {} : step.payload;
        const message = { ...this.#envelope(step, step.type, payload), version: step.version ?? 1 };
        // Keep this invalid start for a later resend, which shows whether a worker with `dedupe` has remembered it.
        if (step.type === "turn.start" && message.version === 1 && state.memory !== undefined)
          this.#starts.push(message);
        return message;
      }
    }
  }

  /** Only a new process can resume a turn. */
  #resumed({ turnCount, pending }: WorkerState): Sent | undefined {
    if (this.#resumable === undefined || turnCount + pending.length > 0) return undefined;
    const { start, steps, usage } = this.#resumable;
    const payload = fieldsOf(start.payload);
    const resume = { ...fieldsOf(payload.resume), count: ++this.#resumable.count, steps: steps.length, usage };
    return { ...start, payload: { ...payload, resume } };
  }

  /** A list has one step, so that a worker has to ask again for the rest. */
  #stepReply({ id, type, index = 0, value, usage }: StepRequest): RequestReply {
    const steps = this.#resumable?.steps ?? [];
    if (type === "step.list") return { request_id: id, result: { steps: steps.slice(index, index + 1) } };
    if (index === steps.length) steps.push(value);
    if (this.#resumable !== undefined && usage !== undefined) this.#resumable.usage = usage;
    return { request_id: id, result: {} };
  }

  #withRealTool(step: Step & { do: "start" }, state: WorkerState): Step & { do: "start" } {
    if (this.#scripts !== "model" || !state.capabilities.includes("delegate")) return step;
    return JSON.parse(JSON.stringify(step), (_, value) => (value === TOOL ? REAL_TOOL : value));
  }

  #prompt(script: Script): string {
    if (this.#scripts === "none") return PLAIN_PROMPT;
    // A model never sees a steer in the middle of its answer, so all that it can do is keep the turn running.
    const held = (step: Script[number]): Script[number] => ("await_steer" in step ? { hold: true } : step);
    return formatScript(
      this.#scripts === "model" ? script.filter((step) => !dataCapabilityOf(step)).map(held) : script,
    );
  }

  /** Picks the start to list as settled, and forgets it, because a host never sends a settled start again. */
  #takeSettled(state: WorkerState): string[] | undefined {
    const id = state.ended.at(-1)?.start?.id;
    this.#starts = this.#starts.filter(({ message_id }) => message_id !== id);
    return id ? [id] : undefined;
  }

  #envelope(step: LineStep, type: string, payload: unknown, turnId?: string): Sent & Record<string, unknown> {
    const extra = step.extra ? { x_future: { since: 2, values: [1, "two", null] } } : {};
    return {
      version: 1,
      type,
      message_id: `c${++this.#sent}`,
      agent_id: AGENT_ID,
      timestamp: new Date().toISOString(),
      turn_id: turnId,
      ...extra,
      payload:
        step.extra && typeof payload === "object" && !Array.isArray(payload) ? { ...extra, ...payload } : payload,
    };
  }
}

function turnNamed(turn: "running" | "stale" | undefined, state: WorkerState): string | undefined {
  return turn === "stale" ? (state.ended.at(-1)?.id ?? "no-such-turn") : turn && state.running?.id;
}
