// Servers of chat completions add fields of their own to an answer, such as a signature of the model's reasoning, and
// refuse a history that lacks them. The provider drops them, but sends whatever is under `openaiCompatible`.
import type { JSONObject, SharedV3ProviderOptions } from "@ai-sdk/provider";

/** Collects those fields from the raw chunks of one answer. */
export class AttachedFields {
  /** The extra fields of each tool call, by the call's index in the stream. */
  readonly #calls = new Map<unknown, { id: unknown; fields: JSONObject }>();
  readonly #reasoning: JSONObject[] = [];

  add(chunk: unknown): void {
    const { tool_calls: calls, reasoning_details: details } = Object(Object(chunk).choices?.[0]?.delta);
    for (const delta of Array.isArray(calls) ? calls : []) {
      const { index, id, type: _type, function: _function, ...fields } = Object(delta);
      const call = this.#calls.get(index ?? id) ?? { id, fields: {} };
      this.#calls.set(index ?? id, call);
      call.id ||= id;
      Object.assign(call.fields, withValues(fields));
    }
    for (const detail of Array.isArray(details) ? details : []) this.#addReasoning(withValues(Object(detail)));
  }

  ofCall(id: string): SharedV3ProviderOptions | undefined {
    const { fields = {} } = [...this.#calls.values()].find((call) => call.id === id) ?? {};
    return Object.keys(fields).length === 0 ? undefined : { openaiCompatible: fields };
  }

  ofMessage(): SharedV3ProviderOptions | undefined {
    return this.#reasoning.length === 0 ? undefined : { openaiCompatible: { reasoning_details: this.#reasoning } };
  }

  /** The text of one block comes in pieces, and its signature with the last. */
  #addReasoning(piece: JSONObject): void {
    const last = this.#reasoning.at(-1);
    if (last === undefined || last.type !== piece.type || last.index !== piece.index || "data" in piece) {
      this.#reasoning.push(piece);
      return;
    }
    for (const [key, value] of Object.entries(piece)) {
      last[key] = key === "text" || key === "summary" ? `${last[key] ?? ""}${value}` : value;
    }
  }
}

function withValues(fields: JSONObject): JSONObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
