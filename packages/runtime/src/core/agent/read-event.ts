import {
  CAUSES,
  decode,
  type Frame,
  isCount,
  isRequestType,
  type Message,
  type RequestType,
  validate,
} from "@turnwire/protocol";
import type { ReadFrame } from "../../base/decoded-frame.js";
import { numberProblem } from "../../base/json-text.js";
import { type TokenUsage, tokensIn } from "../../base/usage.js";
import type { Outcome } from "../../base/values.js";
import { valueProblem } from "../../worker/returned-value.js";

const MAX_QUOTED_UNITS = 200;
/** These are kept in the agent's record, so a worker must not be able to make them large. */
const MAX_ID_UNITS = 1024;
const MAX_LABEL_UNITS = 200;
const MAX_STACK_UNITS = 8192;
const MAX_CAPABILITIES = 64;
/** What an event takes in memory besides its text. */
const EVENT_UNITS = 200;

/** The turn counters that a worker has reported. One that is not a valid count is left out. */
export interface ReadCounters {
  lifetime?: number;
  currentRun?: number;
}

/** A worker's result for a turn. It may have no output, if the worker has sent all of its text as deltas. */
export type ReadResult = Pick<Outcome, "status" | "error" | "cause" | "usage" | "value" | "answer"> & {
  output?: string;
  summary?: string;
  stack?: string;
};

/** A request. Unless it has a `problem`, its payload fits the schema of its kind. */
export interface ReadRequest {
  id: string;
  kind: RequestType;
  payload: object;
  problem?: string;
  size: number;
}

/** A worker's line, reduced to what the host acts on. */
export type WorkerEvent = { seq?: number } & (
  | { type: "ready"; counters: ReadCounters; capabilities: string[]; version?: string; model?: string }
  | { type: "heartbeat" | "exited" }
  | { type: "started"; turnId?: string; commandId?: string; counters: ReadCounters }
  | { type: "delta"; turnId?: string; text: string }
  | { type: "other"; turnId?: string; progress: boolean; message: Message; size: number }
  | { type: "result"; turnId?: string; commandId?: string; result: ReadResult }
  | { type: "duplicate"; turnId?: string; commandId?: string; result?: ReadResult }
  | { type: "rejected"; commandId?: string; reason?: string; text: string }
  | { type: "steered"; commandId?: string; refusal?: string }
  | { type: "idle"; turnId?: string; counters: ReadCounters }
  | { type: "request"; turnId?: string; request: ReadRequest }
  | { type: "acknowledged"; requestId?: string }
  | { type: "waiting"; turnId?: string; requestIds: string[] }
  | { type: "garbage"; text: string }
);

type Fields = Record<string, unknown>;

const PROGRESS = new Set([
  "turn.started",
  "turn.progress",
  "turn.retrying",
  "model.finished",
  "tool.started",
  "tool.finished",
]);
const STATUSES = ["succeeded", "failed", "canceled"] as const;

/**
 * Turns a worker's lines into events, and skips blank ones. It is lenient, so that one bad field doesn't lose a result.
 */
export function readEvents(frames: ReadFrame[]): WorkerEvent[] {
  const events: WorkerEvent[] = [];
  for (const frame of frames) {
    const decoded = frame.decoded ?? decode(frame);
    if (decoded.kind === "invalid") events.push(garbage(decoded.reason, frame));
    if (decoded.kind !== "message") continue;
    const event = readMessage(decoded.message, frame);
    if (isCount(decoded.message.seq)) event.seq = decoded.message.seq;
    events.push(event);
  }
  return events.some(({ type }) => type === "delta") ? joinDeltas(events) : events;
}

/** About the memory that events take, in UTF-16 units. */
export function unitsOf(events: WorkerEvent[]): number {
  let units = 0;
  for (const event of events) {
    units += EVENT_UNITS;
    if (event.type === "delta" || event.type === "rejected") units += event.text.length;
    else if (event.type === "other") units += event.size;
    else if (event.type === "request") units += event.request.size;
    else if (event.type === "result" || event.type === "duplicate") units += event.result?.output?.length ?? 0;
  }
  return units;
}

/** Makes one delta of each run of them, so that a stream costs the core little. One with a `seq` must be counted. */
function joinDeltas(events: WorkerEvent[]): WorkerEvent[] {
  const joined: WorkerEvent[] = [];
  let texts: string[] = [];
  for (const [index, event] of events.entries()) {
    const next = events[index + 1];
    const isDelta = event.type === "delta" && event.seq === undefined;
    if (isDelta && next?.type === "delta" && next.seq === undefined && next.turnId === event.turnId) {
      texts.push(event.text);
      continue;
    }
    if (isDelta && texts.length > 0) {
      event.text = texts.concat(event.text).join("");
      texts = [];
    }
    joined.push(event);
  }
  return joined;
}

function readMessage(message: Message, frame: Frame): WorkerEvent {
  const payload = fieldsOf(message.payload);
  const turnId = id(payload.turn_id) || id(message.turn_id) || undefined;
  const commandId = id(payload.command_id);
  switch (message.type) {
    case "message.delta":
      if (typeof payload.delta === "string") return { type: "delta", turnId, text: payload.delta };
      return garbage("its delta is not a string", frame);
    case "agent.ready": {
      const listed = Array.isArray(payload.capabilities) ? payload.capabilities.slice(0, MAX_CAPABILITIES) : [];
      const capabilities = listed.flatMap((name) => id(name) ?? []);
      const [version, model] = [payload.version, payload.model].map(labelOf);
      return { type: "ready", counters: counters(payload), capabilities, version, model };
    }
    case "agent.heartbeat":
      return { type: "heartbeat" };
    case "agent.exited":
      return { type: "exited" };
    case "agent.idle":
      return { type: "idle", turnId, counters: counters(payload) };
    case "turn.started":
      if (payload.nested_turn === true) break;
      return { type: "started", turnId, commandId, counters: counters(payload) };
    case "turn.result": {
      const result = readResult(payload, frame);
      return result ? { type: "result", turnId, commandId, result } : garbage("its status is unknown", frame);
    }
    case "turn.duplicate":
      return { type: "duplicate", turnId, commandId, result: readResult(fieldsOf(payload.result), frame) };
    case "turn.steered":
      return { type: "steered", commandId };
    case "turn.waiting": {
      const waiting = validate("turn.waiting", payload);
      return waiting.ok
        ? { type: "waiting", turnId, requestIds: waiting.value.request_ids }
        : garbage(waiting.message, frame);
    }
    case "request.ack":
      return { type: "acknowledged", requestId: id(payload.request_id) };
    case "error": {
      const why = text(payload.message) ?? "The worker gave no reason.";
      if (payload.code === "steer_rejected") return { type: "steered", commandId, refusal: why };
      if (payload.code === "turn_rejected")
        return { type: "rejected", commandId, reason: id(payload.reason), text: why };
    }
  }
  if (isRequestType(message.type)) return readRequest(message, message.type, frame);
  // A nested turn may have an id of its own.
  const within = message.type === "turn.started" ? undefined : turnId;
  return { type: "other", turnId: within, progress: PROGRESS.has(message.type), message, size: frame.text.length };
}

function readRequest(message: Message, kind: RequestType, frame: Frame): WorkerEvent {
  const requestId = text(message.message_id);
  if (!requestId || requestId.length > MAX_ID_UNITS) {
    return garbage(`a request needs a message_id, of ${MAX_ID_UNITS} characters at most`, frame);
  }
  const payload = message.payload ?? {};
  const checked = validate(kind, payload);
  const problem = checked.ok ? undefined : checked.message;
  const request = { id: requestId, kind, payload: fieldsOf(payload), problem, size: frame.text.length };
  return { type: "request", turnId: id(message.turn_id) || undefined, request };
}

function readResult(payload: Fields, frame: Frame): ReadResult | undefined {
  const status = STATUSES.find((known) => known === payload.status);
  if (status === undefined) return undefined;
  const result: ReadResult = { status, output: text(payload.output), summary: text(payload.summary) };
  if (typeof payload.answer === "string") result.answer = payload.answer;
  const error = fieldsOf(payload.error);
  if (status === "failed") {
    const message = text(error.message) ?? text(payload.error) ?? "The worker gave no reason.";
    result.error = { code: id(error.code) || "turn_failed", message };
    if (typeof payload.stack === "string") result.stack = payload.stack.slice(0, MAX_STACK_UNITS);
  }
  if (status === "succeeded" && payload.value !== undefined) {
    const problem = valueProblem(payload.value) ?? numberProblem(frame.text);
    if (problem === undefined) result.value = payload.value;
    else Object.assign(result, { status: "failed", error: { code: "invalid_value", message: problem } });
  }
  if (status === "canceled") result.cause = CAUSES.find((known) => known === payload.cause);
  const usage = readUsage(payload.usage);
  if (usage !== undefined) result.usage = usage;
  return result;
}

export function readUsage(value: unknown): TokenUsage | undefined {
  if (value === undefined) return undefined;
  const usage = fieldsOf(value);
  if (!isCount(usage.input_tokens) || !isCount(usage.output_tokens)) return undefined;
  return tokensIn({
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cachedTokens: isCount(usage.cached_tokens) ? usage.cached_tokens : 0,
    reasoningTokens: isCount(usage.reasoning_tokens) ? usage.reasoning_tokens : 0,
  });
}

/** A worker's text, cut to the size in which it is kept for display. */
export function labelOf(value: unknown): string | undefined {
  return text(value)?.slice(0, MAX_LABEL_UNITS).toWellFormed() || undefined;
}

function counters({ lifetime_turns: lifetime, current_run_turns: currentRun }: Fields): ReadCounters {
  return {
    lifetime: isCount(lifetime) ? lifetime : undefined,
    currentRun: isCount(currentRun) ? currentRun : undefined,
  };
}

function garbage(reason: string, frame: Frame): WorkerEvent {
  return { type: "garbage", text: `${JSON.stringify(frame.text.slice(0, MAX_QUOTED_UNITS))} (${reason})` };
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function id(value: unknown): string | undefined {
  return text(value)?.slice(0, MAX_ID_UNITS);
}
