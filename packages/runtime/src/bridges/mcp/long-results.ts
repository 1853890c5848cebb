import { createHash } from "node:crypto";
import type { Tool } from "@modelcontextprotocol/server";
import { HostError, quote } from "../../base/errors.js";

/** Clients close the connection at 10 MiB, and some refuse a result of more than 25,000 tokens long before that. */
const MAX_RESULT_UNITS = 80_000;
/** Cutting a shorter text would save less than it takes to describe the cut. */
const MIN_TEXT_UNITS = 200;
/** Past this, the texts that were cut longest ago are forgotten. */
const MAX_KEPT_UNITS = 64_000_000;

export const READ_RESULT: Tool = {
  name: "read_result",
  description: "Reads on in a text that was cut from an earlier result. Give the text_id and offset from its `cut`.",
  inputSchema: {
    type: "object",
    properties: { text_id: { type: "string" }, offset: { type: "integer", minimum: 0 } },
    required: ["text_id", "offset"],
  },
  annotations: { readOnlyHint: true },
};

/** Where a text was cut. */
interface Cut {
  /** A JSON Pointer into the result. */
  path: string;
  text: string;
  offset: number;
}

/** Keeps results within what a client takes, and keeps the texts that it cuts for `read_result`. */
export class LongResults {
  readonly #texts = new Map<string, string>();

  /** The result as JSON. If that is too long, its longest strings are cut and listed under `cut`. */
  fit(result: object): string {
    const whole = JSON.stringify(result);
    if (whole.length <= MAX_RESULT_UNITS) return whole;
    this.#forgetOldest();
    const plain: unknown = JSON.parse(whole);
    for (let units = MAX_RESULT_UNITS; units >= MIN_TEXT_UNITS; units = Math.floor(units * 0.8)) {
      const cuts: Cut[] = [];
      const shortened = cutStrings(plain, units, "", cuts) as object;
      if (JSON.stringify(shortened).length + cuts.length * MIN_TEXT_UNITS > MAX_RESULT_UNITS - MIN_TEXT_UNITS) continue;
      const cut = cuts.map(({ path, text, offset }) => ({ path, ...this.#keep(text, offset) }));
      return JSON.stringify({ ...shortened, cut, rest: "Call read_result for the rest of each text under cut." });
    }
    const rest = "This result has too many entries to send at once. Call read_result for its JSON.";
    return JSON.stringify({ cut: [{ path: "", ...this.#keep(whole, 0) }], rest });
  }

  /** One page of a text, as JSON. All pages but the last have a `next_offset`. */
  read({ text_id: id, offset }: Record<string, unknown>): string {
    const whole = this.#texts.get(String(id));
    if (whole === undefined) {
      const message = `This connection has no text ${quote(String(id))}. Call wait_for_task with task_ids to get an outcome again.`;
      throw new HostError("invalid_argument", message);
    }
    if (typeof offset !== "number" || !Number.isInteger(offset) || offset < 0 || offset > whole.length) {
      throw new HostError("invalid_argument", `The offset must be a whole number from 0 to ${whole.length}.`);
    }
    for (let units = MAX_RESULT_UNITS - MIN_TEXT_UNITS; ; units = Math.floor(units * 0.8)) {
      const text = headOf(whole.slice(offset), units);
      const end = offset + text.length;
      const page = JSON.stringify({ text, next_offset: end < whole.length ? end : undefined });
      if (page.length <= MAX_RESULT_UNITS) return page;
    }
  }

  #keep(text: string, offset: number): { text_id: string; offset: number; length: number } {
    const id = createHash("sha256").update(text).digest("hex").slice(0, 16);
    this.#texts.delete(id);
    this.#texts.set(id, text);
    return { text_id: id, offset, length: text.length };
  }

  #forgetOldest(): void {
    let units = 0;
    for (const [id, text] of [...this.#texts].reverse()) {
      if (units > MAX_KEPT_UNITS) this.#texts.delete(id);
      units += text.length;
    }
  }
}

function cutStrings(value: unknown, units: number, path: string, cuts: Cut[]): unknown {
  if (typeof value === "string" && value.length > units) {
    const head = headOf(value, units);
    cuts.push({ path, text: value, offset: head.length });
    return head;
  }
  if (typeof value !== "object" || value === null) return value;
  const below = (key: string | number, inner: unknown): unknown =>
    cutStrings(inner, units, `${path}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`, cuts);
  if (Array.isArray(value)) return value.map((inner, index) => below(index, inner));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, below(key, inner)]));
}

/** Returns the start of a text, without splitting a surrogate pair. */
function headOf(text: string, units: number): string {
  return text.slice(0, (text.codePointAt(units - 1) ?? 0) > 0xffff ? units - 1 : units);
}
