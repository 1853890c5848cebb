// What the SDK keeps in a step. The host doesn't read it, and a later release of the SDK must be able to.
import { MAX_STEP_BYTES } from "@turnwire/protocol";
import { quote } from "../base/errors.js";
import { MAX_DEPTH, nestsTooDeep } from "../base/nesting.js";
import { Refusal } from "../base/refusal.js";
import { escapeMasks, type Secrets, unescapeMasks } from "../base/secrets.js";
import { describe } from "./describe.js";
import type { Steer } from "./steering.js";
import type { Piece } from "./step-text.js";

/** The reply to a request holds a task's value a few levels down. */
const MAX_STEP_DEPTH = MAX_DEPTH + 10;

/** An error keeps its small fields, such as an HTTP status, because a handler may choose its next step by them. */
const MAX_ERROR_FIELDS = 32;
const MAX_FIELD_UNITS = 200;

/** How often the handler has made each kind of call outside any step. A resumed turn skips that many of each. */
export type CallCounts = Partial<Record<"say" | "progress" | "usage" | "steering" | "tokensLeft", number>>;

/** One entry in a turn's list of steps. */
export interface StoredStep {
  /** Identifies the call. An entry without a key only stores `counts` and the turn's usage. */
  key?: string;
  /** Only on a step. */
  name?: string;
  /** The key of the step around this one. */
  parent?: string;
  /** No other step of that parent was open at the same time, so the handler must reach this one before any later one. */
  alone?: boolean;
  value?: unknown;
  error?: { name: string; message: string; code?: string; fields?: object };
  /** The steers that the call took. */
  steers?: Steer[];
  /** The agent's state after the step, if the step has set it. */
  state?: { value: unknown };
  /** The turn's answer, if the step has set it. */
  answer?: string;
  counts: CallCounts;
  /** Each change in what `tokensLeft` has returned since the entry before, with the number of that call. */
  tokensLeft?: [call: number, tokens: number][];
  /** Only on a provisional save: what the worker has sent since its last save, and whether this is its first. */
  said?: { pieces: Piece[]; isFirst: boolean };
}

/** A step that can't be stored, or that must not run. */
export class StepError extends Error {
  override readonly name = "StepError";
  readonly code: "invalid_step" | "step_interrupted" | "step_mismatch";

  constructor(code: StepError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** Returns a step's value as a resumed turn will get it. It throws if JSON would change the value. */
export function copyOfValue(name: string, value: unknown): unknown {
  try {
    if (value === undefined) return undefined;
    if (nestsTooDeep(value, MAX_STEP_DEPTH)) throw new TypeError("It nests too deep, or contains itself.");
    const json = JSON.stringify(value, refuseOtherThanJson);
    if (Buffer.byteLength(json) > MAX_STEP_BYTES) throw tooLarge(name);
    return JSON.parse(json);
  } catch (error) {
    if (error instanceof StepError) throw error;
    throw new StepError("invalid_step", `The value of the step ${quote(name)} is not JSON. ${describe(error)}`);
  }
}

/** Returns the value for a step.save. The host masks its secrets, and `decodeStep` puts them back. */
export function encodeStep(name: string, step: StoredStep): unknown {
  const json = escapeMasks(JSON.stringify(step));
  if (Buffer.byteLength(json) > MAX_STEP_BYTES) throw tooLarge(name);
  return JSON.parse(json);
}

export function decodeStep(value: unknown, secrets: Secrets): StoredStep {
  const step = JSON.parse(unescapeMasks(secrets.unmaskJson(JSON.stringify(value))));
  if (typeof step?.counts === "object") return step;
  throw new StepError(
    "step_mismatch",
    "The turn can't be resumed, because another kind of worker has stored its steps.",
  );
}

export function storedError(thrown: unknown): StoredStep["error"] {
  const { name, code } = Object(thrown) as { name?: unknown; code?: unknown };
  const text = (field: unknown): string | undefined => (typeof field === "string" ? field : undefined);
  const fields = Object.entries(thrown instanceof Error ? thrown : {}).filter(([, field]) => isSmallValue(field));
  return {
    name: text(name) ?? "Error",
    message: describe(thrown),
    code: text(code),
    fields: fields.length > 0 ? Object.fromEntries(fields.slice(0, MAX_ERROR_FIELDS)) : undefined,
  };
}

export function restoredError({ name, message, code, fields }: NonNullable<StoredStep["error"]>): Error {
  if (name === "Refusal" && code !== undefined) return new Refusal(code, message);
  return Object.assign(new Error(message), fields, { name }, code !== undefined && { code });
}

function isSmallValue(value: unknown): boolean {
  if (typeof value === "string") return value.length <= MAX_FIELD_UNITS;
  return typeof value === "boolean" || Number.isFinite(value);
}

function tooLarge(name: string): StepError {
  const fix = "Put the bulk in a file, and return its path.";
  return new StepError("invalid_step", `The step ${quote(name)} has more than 8 MiB as JSON. ${fix}`);
}

function refuseOtherThanJson(this: Record<string, unknown>, key: string, item: unknown): unknown {
  const original = this[key];
  const kind = Object.prototype.toString.call(original).slice("[object ".length, -1);
  if (kind === "Number" && !Number.isFinite(original)) throw new TypeError(`It holds ${original}.`);
  if (["Object", "Array", "String", "Number", "Boolean", "Null", "Undefined"].includes(kind)) return item;
  throw new TypeError(`It holds a ${kind}. Use plain objects, arrays, strings and numbers.`);
}
