import type { Answer, Message, Query } from "./apis/api.js";

const MAX_STORED = 256;

/** The conversations that an agent can continue by the id of their last answer, as in OpenAI's Responses API. */
export class StoredAnswers {
  readonly #conversations = new Map<string, readonly Message[]>();

  /** All the messages of a request. An id that is not stored counts as an empty conversation. */
  messagesOf({ continues, messages }: Query): readonly Message[] {
    return [...(this.#conversations.get(continues ?? "") ?? []), ...messages];
  }

  /** Only the current prompt matters to a later request, and only while its tools are being called. */
  store(id: string, messages: readonly Message[], { calls }: Answer): void {
    if (calls.length === 0) return;
    const answer: Message = { role: "assistant", text: "", calls: calls.map((call) => call.id) };
    this.#conversations.set(id, [...messages.filter(({ role }) => role !== "system"), answer]);
    const [oldest = id] = this.#conversations.keys();
    if (this.#conversations.size > MAX_STORED) this.#conversations.delete(oldest);
  }
}
