import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { Turn } from "./entities.js";

/** A host repeats only recent starts. Past these limits the judge knows nothing of an id, and blames nobody. */
const MAX_IDS = 64;
const MAX_AGENTS = 256;

/** What is compared of two results. A text counts by its size, which survives redaction. */
export type ResultOutline = Readonly<Record<string, string | number | undefined>>;

/** A command id that was admitted, or refused for max_turns. */
export interface UsedId {
  readonly kind: "used";
  /** The newest line that tells of it. */
  line: Line;
  turnId: string | undefined;
  outline?: ResultOutline;
  /** The turn with this id, until it has a result. It is kept past the end of the process only if it was cut short. */
  turn?: Turn | undefined;
  /** The turn was certainly cut short, so the worker can't have stored another result for it. */
  lost?: boolean;
  /** The host has listed the id as settled, so the worker may forget it. */
  settled?: boolean;
}

/** An id that is only `sent` has had no answer, so the worker may have written it down or not. */
export type KnownId = UsedId | { readonly kind: "sent" | "refused"; readonly line: Line };

/** What the processes of one agent with `dedupe` must remember between them. */
export class AgentMemory {
  /** Nothing has been dropped for lack of room. */
  whole = true;
  /** The newest start that listed ids as settled. */
  lastSettled: Line | undefined;
  readonly #ids = new Map<string, KnownId>();

  get(id: string): KnownId | undefined {
    return this.#ids.get(id);
  }

  used(id: string | undefined): UsedId | undefined {
    const known = this.#ids.get(id ?? "");
    return known?.kind === "used" ? known : undefined;
  }

  set(id: string, known: KnownId): void {
    if (id !== "" && setBounded(this.#ids, id, known, MAX_IDS)) this.whole = false;
  }
}

/** The memories of one transcript's agents. */
export class AgentMemories {
  readonly #agents = new Map<string, AgentMemory>();

  /** A launch with another directory starts with nothing. */
  of(agent: string | undefined, stateDir: string | undefined): AgentMemory {
    const key = JSON.stringify([agent, stateDir]);
    const memory = this.#agents.get(key) ?? new AgentMemory();
    setBounded(this.#agents, key, memory, MAX_AGENTS);
    return memory;
  }
}

/** Sets an entry, and says whether the oldest one was dropped to make room. */
function setBounded<Value>(map: Map<string, Value>, key: string, value: Value, limit: number): boolean {
  map.delete(key);
  return map.set(key, value).size > limit && map.delete(map.keys().next().value ?? "");
}

export function outlineOf(result: Fields): ResultOutline {
  const size = (text: unknown): number => Buffer.byteLength(textOf(text) ?? "");
  const count = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
  const [error, usage] = [fieldsOf(result.error), fieldsOf(result.usage)];
  return {
    status: textOf(result.status),
    output: size(result.output),
    summary: size(result.summary),
    cause: textOf(result.cause),
    "error.code": textOf(error.code),
    "error.message": size(error.message),
    "usage.input_tokens": count(usage.input_tokens),
    "usage.output_tokens": count(usage.output_tokens),
  };
}

export function isLost(outline: ResultOutline): boolean {
  return outline.status === "failed" && outline["error.code"] === "worker_lost";
}
