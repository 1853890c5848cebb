import { type Fields, fieldsOf, textOf } from "../../../base/json.js";

/** The kit's own conversations are far shorter, and nothing else is compared. */
const MAX_CHARACTERS = 1_000_000;

/** Whether an update carries a message of the user's or the agent's, whole or in part. */
export function isMessage({ sessionUpdate }: Fields): boolean {
  return /^(user|agent)_message(_chunk)?$/.test(textOf(sessionUpdate) ?? "");
}

/** The text in one content block, or in a list of them. */
export function textIn(content: unknown): string {
  return [content]
    .flat()
    .map((block) => textOf(fieldsOf(block).text) ?? "")
    .join("");
}

/** The text that a client would show for a series of updates. A chunk adds to its message, and a whole one replaces it. */
export class MessagesText {
  readonly #messages = new Map<unknown, string>();
  #characters = 0;

  push({ sessionUpdate, messageId, content }: Fields): void {
    const text = textIn(content);
    this.#characters += text.length + 1;
    if (content === undefined || this.#characters > MAX_CHARACTERS) return;
    const earlier = textOf(sessionUpdate)?.endsWith("_chunk") ? (this.#messages.get(messageId) ?? "") : "";
    this.#messages.set(messageId, earlier + text);
  }

  toString(): string {
    return [...this.#messages.values()].join("");
  }
}
