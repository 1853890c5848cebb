import type { LanguageModelV3Message, LanguageModelV3ToolResultPart } from "@ai-sdk/provider";
import type { Secrets } from "../../base/secrets.js";
import type { Archive, Line } from "./archive.js";

const INTERRUPTED = "[This turn ended before the answer was complete.]";
const NO_RESULT = "The turn ended before this call did. It may or may not have had its effect.";
/** Dropping more than is needed keeps the start the same for a while, and so the server's prompt cache warm. */
const AFTER_TRIMMING = 0.75;

/** One line of the archive. */
interface Entry {
  /** Whether it is a turn's prompt. */
  opens?: true;
  message: LanguageModelV3Message;
}

/** One turn's messages, and the lines that they came from. */
interface Exchange {
  messages: LanguageModelV3Message[];
  lines: Line[];
}

/** An agent's turns so far and the running one. Each message is written down as it is added. */
export class Conversation {
  readonly #archive: Archive;
  readonly #secrets: Secrets;
  readonly #exchanges: Exchange[] = [];
  /** How many of the oldest are left out. They are dropped only once the model has answered without them. */
  #skipped = 0;

  constructor(archive: Archive, secrets: Secrets, prompt: string, maxHistory: number) {
    this.#archive = archive;
    this.#secrets = secrets;
    for (const line of archive.read()) this.#take(line);
    for (const { messages } of this.#exchanges) conclude(messages);

    const sizes = this.#exchanges.map(({ lines }) => lines.reduce((sum, line) => sum + line.text.length, 0));
    let size = sizes.reduce((sum, each) => sum + each, 0);
    const room = size > maxHistory ? maxHistory * AFTER_TRIMMING : maxHistory;
    while (size > room && this.#skipped < sizes.length - (maxHistory > 0 ? 1 : 0)) size -= sizes[this.#skipped++] ?? 0;
    this.#write({ opens: true, message: userMessage([prompt]) });
  }

  messages(): LanguageModelV3Message[] {
    return this.#exchanges.slice(this.#skipped).flatMap(({ messages }) => messages);
  }

  add(message: LanguageModelV3Message): void {
    if (message.role === "assistant" && this.#skipped > 0) this.#drop(0, this.#skipped);
    this.#write({ message });
  }

  /** Leaves out the older half of the earlier turns. False if there are none. */
  shorten(): boolean {
    const earlier = this.#exchanges.length - 1 - this.#skipped;
    this.#skipped += Math.ceil(earlier / 2);
    return earlier > 0;
  }

  /** Forgets the running turn if it has had no answer. A prompt that the server rejects would fail every later turn. */
  withdraw(): void {
    if (!this.#exchanges.at(-1)?.messages.some(({ role }) => role === "assistant")) this.#drop(-1, 1);
  }

  #drop(start: number, count: number): void {
    this.#exchanges.splice(start, count);
    this.#skipped = 0;
    this.#archive.replace(this.#exchanges.flatMap(({ lines }) => lines));
  }

  #write(entry: Entry): void {
    const text = this.#secrets.json(entry);
    // So the model sees in this turn what it will see in the next, and no secret.
    const line = { text, value: JSON.parse(text) };
    this.#archive.append(line);
    this.#take(line);
  }

  #take(line: Line): void {
    const { opens, message } = line.value as Entry;
    if (opens) this.#exchanges.push({ messages: [], lines: [] });
    const { messages = [], lines = [] } = this.#exchanges.at(-1) ?? {};
    lines.push(line);
    if (message.role === "tool") addResults(messages, message.content as LanguageModelV3ToolResultPart[]);
    else messages.push(message);
  }
}

export function userMessage(texts: string[]): LanguageModelV3Message {
  return { role: "user", content: [{ type: "text", text: texts.join("\n\n") }] };
}

/** Results are written as they come, and sent in the order of the calls, since some chat templates have no ids. */
function addResults(messages: LanguageModelV3Message[], results: LanguageModelV3ToolResultPart[]): void {
  const earlier = messages.at(-1)?.role === "tool" ? (messages.pop()?.content as typeof results) : [];
  const order = new Map(callsOf(messages.at(-1)).map(({ toolCallId }, at) => [toolCallId, at]));
  const place = ({ toolCallId }: LanguageModelV3ToolResultPart): number => order.get(toolCallId) ?? 0;
  messages.push({ role: "tool", content: [...earlier, ...results].sort((a, b) => place(a) - place(b)) });
}

function callsOf(message: LanguageModelV3Message | undefined): { toolCallId: string; toolName: string }[] {
  return message?.role === "assistant" ? message.content.filter((part) => part.type === "tool-call") : [];
}

/** APIs refuse a call without a result, and a model would take up a prompt that was canceled before its answer. */
function conclude(messages: LanguageModelV3Message[]): void {
  const last = messages.at(-1);
  const results = last?.role === "tool" ? (last.content as LanguageModelV3ToolResultPart[]) : [];
  const answered = new Set(results.map(({ toolCallId }) => toolCallId));
  const open = callsOf(last?.role === "tool" ? messages.at(-2) : last).filter((call) => !answered.has(call.toolCallId));
  const output = { type: "error-text", value: NO_RESULT } as const;
  const missing = open.map(
    ({ toolCallId, toolName }) => ({ type: "tool-result", toolCallId, toolName, output }) as const,
  );
  if (missing.length > 0) addResults(messages, missing);
  if (messages.at(-1)?.role !== "assistant") messages.push(cutShort(""));
}

/** An answer that ended early, with the text that it had. */
export function cutShort(text: string): LanguageModelV3Message {
  return { role: "assistant", content: [{ type: "text", text: `${text}\n\n${INTERRUPTED}`.trimStart() }] };
}
