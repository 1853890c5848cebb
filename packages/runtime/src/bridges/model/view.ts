// A conversation is a list of entries that only grows. A view says which of them the model is sent, and in what form.
import type { LanguageModelV3FilePart, LanguageModelV3Message, LanguageModelV3ToolResultPart } from "@ai-sdk/provider";

const INTERRUPTED = "[This turn ended before the answer was complete.]";
const NO_RESULT = "The turn ended before this call did. It may or may not have had its effect.";
const IMAGES = "[The images that those tools returned:]";
const SUMMARY = "[A summary of the conversation so far, in place of its messages:]";

/** One line of the stored conversation. It has either a message or a view. */
export interface ConversationEntry {
  /** A prompt, a steer, the answer of one model call, or the result of one tool call. */
  message?: LanguageModelV3Message;
  /** The images of a tool's result. Chat completions have no place for them in the result itself. */
  images?: LanguageModelV3FilePart[];
  /** Whether the message is a turn's prompt. */
  opens?: true;
  /** The id under which the host sent that prompt. */
  commandId?: string;
  /** The view from here on. Its positions count from this entry, so -1 is the entry before. */
  view?: View;
  /** Why the view changed, for a person who reads the file. */
  reason?: string;
}

/**
 * Says which entries are sent to the model, and how they are shortened. Its numbers are positions in the list of
 * entries.
 */
export interface View {
  /** The first entry that is sent. */
  from: number;
  /** What stands for the entries before that one. */
  summary?: string;
  /** Answers before this position are sent without their reasoning. */
  reasoningFrom: number;
  /** Tool calls before this position are sent without what the server attached to them. */
  attachedFrom: number;
  /** Tool results before this position are sent without their images. */
  imagesFrom?: number;
  /** The tool results of which only the first `length` characters are sent. */
  cuts: { at: number; length: number }[];
  /** The turns that are not sent, because the server would not take them. `end` is the position after the turn. */
  skips: { start: number; end: number }[];
  /** The masks that stand for a secret which was really in this conversation. */
  masks: string[];
}

export const WHOLE: View = { from: 0, reasoningFrom: 0, attachedFrom: 0, cuts: [], skips: [], masks: [] };

/** The same view with `by` added to each position, and without what it says about entries that are not sent. */
export function shifted(view: View, by: number): View {
  const { from, reasoningFrom, attachedFrom, imagesFrom, cuts, skips } = view;
  return {
    ...view,
    from: from + by,
    reasoningFrom: Math.max(from, reasoningFrom) + by,
    attachedFrom: Math.max(from, attachedFrom) + by,
    imagesFrom: imagesFrom === undefined ? undefined : Math.max(from, imagesFrom) + by,
    cuts: cuts.filter(({ at }) => at >= from).map(({ at, length }) => ({ at: at + by, length })),
    skips: skips.filter(({ end }) => end > from).map(({ start, end }) => ({ start: start + by, end: end + by })),
  };
}

/** A message in the form in which it is sent, and the entry that it came from. */
export interface SentMessage {
  at: number;
  opens: boolean;
  message: LanguageModelV3Message;
  images?: LanguageModelV3FilePart[];
}

export function shownIn(entries: readonly ConversationEntry[], view: View): SentMessage[] {
  const cuts = new Map(view.cuts.map(({ at, length }) => [at, length]));
  return entries.flatMap(({ message, images, opens = false }, at) => {
    if (message === undefined || at < view.from) return [];
    if (view.skips.some(({ start, end }) => at >= start && at < end)) return [];
    const shown = shortened(message, at < view.reasoningFrom, at < view.attachedFrom, cuts.get(at));
    return shown.content.length === 0
      ? []
      : { at, opens, message: shown, images: at < (view.imagesFrom ?? 0) ? undefined : images };
  });
}

function shortened(
  message: LanguageModelV3Message,
  dropsReasoning: boolean,
  dropsAttached: boolean,
  length: number | undefined,
): LanguageModelV3Message {
  if (message.role === "tool" && length !== undefined) {
    const content = (message.content as LanguageModelV3ToolResultPart[]).map(({ output, ...part }) => ({
      ...part,
      output:
        output.type === "text" || output.type === "error-text"
          ? { ...output, value: cutTo(length, output.value) }
          : output,
    }));
    return { ...message, content };
  }
  if (message.role !== "assistant" || !dropsReasoning) return message;
  const content = message.content
    .filter(({ type }) => type !== "reasoning")
    .map((part) => {
      const keeps = part.type === "tool-call" ? !dropsAttached : part.type !== "text";
      return keeps ? part : { ...part, providerOptions: undefined };
    });
  return { role: "assistant", content };
}

export function cutTo(length: number, text: string): string {
  if (text.length <= length) return text;
  // Half of a mask could not be put back.
  const start = text.slice(0, length).replace(/\[secret:[^\]\s]{0,200}$/, "");
  return `${start.toWellFormed()}\n[${text.length - start.length} more characters were cut.]`;
}

/** Messages that every API takes: each call has a result, and each turn but the last ends in an answer. */
export function messagesOf(shown: readonly SentMessage[], summary: string | undefined): LanguageModelV3Message[] {
  const messages: LanguageModelV3Message[] = [];
  if (summary !== undefined) {
    messages.push(userMessage([SUMMARY, summary]));
    // Some chat templates refuse two user messages in a row.
    if (shown[0]?.message.role === "user") messages.push(assistantMessage("Understood."));
  }
  let waiting: LanguageModelV3FilePart[] = [];
  // Nothing may come between the results of one answer's calls, so their images follow the last one.
  const addImages = (): void => {
    if (waiting.length > 0) messages.push({ role: "user", content: [{ type: "text", text: IMAGES }, ...waiting] });
    waiting = [];
  };
  for (const { opens, message, images = [] } of shown) {
    if (opens && messages.length > 0) {
      waiting = [];
      conclude(messages);
    }
    if (message.role === "tool") {
      addResults(messages, message.content as LanguageModelV3ToolResultPart[]);
      waiting.push(...images);
    } else {
      addImages();
      messages.push(message);
    }
  }
  addImages();
  return messages;
}

export function userMessage(texts: string[]): LanguageModelV3Message {
  return { role: "user", content: [{ type: "text", text: texts.join("\n\n") }] };
}

export function assistantMessage(text: string): LanguageModelV3Message {
  return { role: "assistant", content: [{ type: "text", text }] };
}

/** An answer that ended early, with the text that it had. */
export function cutShort(text: string): LanguageModelV3Message {
  return assistantMessage(`${text}\n\n${INTERRUPTED}`.trimStart());
}

/** Results are written as they come, and sent in the order of the calls, since some chat templates have no ids. */
function addResults(messages: LanguageModelV3Message[], results: LanguageModelV3ToolResultPart[]): void {
  const earlier = messages.at(-1)?.role === "tool" ? (messages.pop()?.content as typeof results) : [];
  const order = new Map(callsOf(messages.at(-1)).map(({ toolCallId }, at) => [toolCallId, at]));
  const place = ({ toolCallId }: LanguageModelV3ToolResultPart): number => order.get(toolCallId) ?? 0;
  messages.push({ role: "tool", content: [...earlier, ...results].sort((a, b) => place(a) - place(b)) });
}

/** The calls in a message that the worker runs. The server runs the others itself. */
export function callsOf(message: LanguageModelV3Message | undefined): { toolCallId: string; toolName: string }[] {
  if (message?.role !== "assistant") return [];
  return message.content.filter((part) => part.type === "tool-call").filter((call) => !call.providerExecuted);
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
