// Text that has been streamed to the host can't be taken back. So when an overload interrupts an answer, the next
// attempt asks the model for the rest of it, and whatever the model repeats is dropped.
import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { MaskedStream, Secrets } from "../../base/secrets.js";
import { type AssistantMessage, textOf } from "./answer-parts.js";
import { assistantMessage, userMessage } from "./view.js";

const CONTINUE =
  "[A server error cut your answer off. Continue from its very last character. Repeat nothing, and don't mention this.]";
/** A shorter match between the earlier text and the start of its continuation may be chance. */
const MIN_REPEAT_UNITS = 12;

/** Takes the text of an answer as it comes. */
export type Say = (text: string) => Promise<void>;

/** The model was asked for the rest of its answer, and gave one that doesn't fit what has been streamed. */
export class Restarted extends Error {}

/** Streams the text of one answer, over all attempts at its model call, with its secrets masked. */
export class AnswerText {
  /** All text that has been passed on, before masking. */
  said = "";
  readonly #say: Say | undefined;
  readonly #secrets: Secrets;
  readonly #masked: MaskedStream;
  /** The start of this attempt's text, for as long as it may be a repetition. */
  #held: string | undefined;

  /** Without `say`, nothing is streamed, and each attempt starts afresh. */
  constructor(secrets: Secrets, say: Say | undefined) {
    this.#say = say;
    this.#secrets = secrets;
    this.#masked = secrets.stream();
  }

  /** Returns the messages that the attempt adds to the prompt. */
  beginAttempt(): LanguageModelV3Message[] {
    this.#held = this.said === "" ? undefined : "";
    if (this.said.trim() === "") return [];
    return [assistantMessage(this.#secrets.mask(this.said).toWellFormed()), userMessage([CONTINUE])];
  }

  async add(delta: string): Promise<void> {
    if (this.#held === undefined) return this.#pass(delta);
    this.#held += delta;
    if (!this.said.includes(this.#held)) await this.release();
  }

  /** Passes on the held text, without its repetition. It throws if the model has begun a different answer. */
  async release(): Promise<void> {
    const { said } = this;
    const held = this.#held;
    this.#held = undefined;
    if (!held) return;
    if (held.startsWith(said)) return this.#pass(held.slice(said.length));
    for (let length = Math.min(held.length, said.length); length >= MIN_REPEAT_UNITS; length--) {
      if (said.endsWith(held.slice(0, length))) return this.#pass(held.slice(length));
    }
    const opening = said.slice(0, MIN_REPEAT_UNITS);
    if (held.startsWith(opening)) throw new Restarted("after an overload, the model began again in other words");
    return this.#pass(held);
  }

  /** Ends the stream. Returns the last attempt's message, with the text of the earlier attempts in it. */
  end(message: AssistantMessage): AssistantMessage {
    void this.#say?.(this.#masked.end());
    if (this.#say === undefined || textOf(message) === this.said) return message;
    const content: AssistantMessage["content"] = message.content.filter(({ type }) => type !== "text");
    const afterReasoning = content.findIndex(({ type }) => type !== "reasoning");
    content.splice(afterReasoning === -1 ? content.length : afterReasoning, 0, { type: "text", text: this.said });
    return { ...message, content };
  }

  async #pass(text: string): Promise<void> {
    if (this.#say === undefined) return;
    this.said += text;
    await this.#say(this.#masked.add(text));
  }
}
