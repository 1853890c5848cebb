import type { LanguageModelV3Message, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { AttachedFields } from "./attached-fields.js";

/** A server that never stops must not fill the memory. */
const MAX_ANSWER_UNITS = 64 * 1024 * 1024;

export type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;
export type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;
type Part = AssistantMessage["content"][number];
type Block = Extract<Part, { type: "text" | "reasoning" }>;

/** Puts an answer together from its stream. It keeps the order of the parts, which signed reasoning depends on. */
export class AnswerParts {
  finish: Finish | undefined;
  /** How many characters have come. */
  units = 0;
  readonly #parts: Part[] = [];
  readonly #blocks = new Map<string, Block>();
  readonly #attached = new AttachedFields();

  add(part: LanguageModelV3StreamPart): void {
    if (part.type === "error") throw part.error;
    if ("delta" in part) this.units += part.delta.length;
    if (this.units > MAX_ANSWER_UNITS) throw new Error("it has more than 64 Mi characters");
    const kind = /^(text|reasoning)-/.exec(part.type)?.[1] as Block["type"] | undefined;
    const providerOptions = "providerMetadata" in part ? part.providerMetadata : undefined;
    if (part.type === "finish") this.finish = part;
    else if (part.type === "raw") this.#attached.add(part.rawValue);
    else if (part.type === "tool-call") {
      const { type, toolCallId, toolName, input, providerExecuted } = part;
      this.#parts.push({ type, toolCallId, toolName, input, providerExecuted, providerOptions });
    } else if (part.type === "tool-result") {
      // The server has run this tool itself.
      const { type, toolCallId, toolName, result: value, isError } = part;
      const output = { type: isError ? "error-json" : "json", value } as const;
      this.#parts.push({ type, toolCallId, toolName, output, providerOptions });
    } else if (kind !== undefined && "id" in part && part.id !== undefined) {
      const block = this.#blockOf(kind, part.id);
      if ("delta" in part) block.text += part.delta;
      block.providerOptions = providerOptions ?? block.providerOptions;
    }
  }

  /** The answer so far. The input of each call is still the text that the model wrote. */
  message(): AssistantMessage {
    const content = this.#parts.map((part) => {
      const attached = part.type === "tool-call" ? this.#attached.ofCall(part.toolCallId) : undefined;
      return attached === undefined ? part : { ...part, providerOptions: { ...part.providerOptions, ...attached } };
    });
    return { role: "assistant", content, providerOptions: this.#attached.ofMessage() };
  }

  #blockOf(type: Block["type"], id: string): Block {
    const known = this.#blocks.get(`${type} ${id}`);
    if (known !== undefined) return known;
    const block: Block = { type, text: "" };
    this.#blocks.set(`${type} ${id}`, block);
    this.#parts.push(block);
    return block;
  }
}

export function textOf({ content }: AssistantMessage): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}
