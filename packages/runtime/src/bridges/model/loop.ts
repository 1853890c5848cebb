import type { LanguageModelV3Message } from "@ai-sdk/provider";
import { type Answer, getAnswer } from "./answer.js";
import { cutShort, userMessage } from "./conversation.js";
import type { Context } from "./request.js";
import { type Call, parseCalls, runCalls } from "./tool-round.js";
import type { OwnTool } from "./toolbox.js";

/** Calls the model, and runs the tools that it asks for, until it has answered and no steer is waiting. */
export async function runLoop(context: Context, own: readonly OwnTool[]): Promise<void> {
  const { turn, settings, conversation } = context;
  const steer = (): boolean => {
    const texts = turn.steering.take();
    if (texts.length > 0) conversation.add(userMessage(texts));
    return texts.length > 0;
  };
  let ending = "";
  for (let made = 1; ; made++) {
    await turn.beginModelCall();
    let first = true;
    const answer = await getAnswer(context, (text) => {
      if (text === "") return Promise.resolve();
      // Each answer is a text of its own, and "I'll look.It is in a.ts" would run two together.
      const gap = first && /[.:!?。]$/.test(ending) && /^\S/.test(text) ? "\n\n" : "";
      [first, ending] = [false, text.slice(-1)];
      return turn.say(gap + text);
    });
    const calls = keep(context, answer);
    turn.signal.throwIfAborted();
    await runCalls(context, own, calls);
    if (made === settings.maxCalls) {
      if (calls.length === 0) return;
      throw new Error(
        `The turn made ${made} model calls and has not finished. Send a follow-up, or raise --max-calls.`,
      );
    }
    if (!steer() && calls.length === 0) return;
  }
}

/** Adds an answer to the conversation, and returns its calls. Of one that is at fault it keeps the text, and throws. */
function keep(context: Context, { blocks, calls, fault }: Answer): Call[] {
  const { conversation } = context;
  let parsed: Call[];
  try {
    if (fault !== undefined) throw new Error(fault);
    parsed = parseCalls(context, calls);
  } catch (error) {
    const text = blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("");
    // A stream may end in the middle of a secret.
    const masked = context.secrets.stream();
    conversation.add(cutShort(masked.add(text) + masked.end()));
    throw error;
  }
  // Anthropic refuses a blank text, and every API an empty message.
  const content = [...blocks.filter(({ type, text }) => type === "reasoning" || text.trim() !== ""), ...parsed];
  const silent = content.every(({ type }) => type === "reasoning");
  const message: LanguageModelV3Message = {
    role: "assistant",
    content: silent ? [...content, { type: "text", text: "[No answer.]" }] : content,
  };
  conversation.add(message);
  return parsed;
}
