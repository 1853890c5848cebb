// The agent loop of the model worker: model calls and tool calls in turn.
import type { Answer } from "./answer.js";
import { textOf } from "./answer-parts.js";
import type { TurnContext } from "./context.js";
import { sendConversation } from "./repair.js";
import { keepWithinLimit } from "./summary.js";
import { type ModelToolCall, parseCalls, runCalls } from "./tool-round.js";
import type { ToolOffer } from "./toolbox.js";
import { cutShort, userMessage } from "./view.js";

/**
 * Calls the model, and runs the tools that it asks for, until it has answered and no steer is waiting. `nextOffer`
 * gives the tools for each later model call.
 */
export async function runLoop(
  context: TurnContext,
  firstOffer: ToolOffer,
  nextOffer: () => Promise<ToolOffer>,
): Promise<void> {
  const { turn, settings, conversation } = context;
  const steer = (): boolean => {
    const texts = turn.steering.take();
    if (texts.length > 0) conversation.add(userMessage(texts));
    return texts.length > 0;
  };
  await keepWithinLimit(context);
  let offer = firstOffer;
  let ending = "";
  for (let made = 1; ; made++) {
    await turn.beginModelCall();
    let first = true;
    const answer = await sendConversation(context, offer.tools, (text) => {
      if (text === "") return Promise.resolve();
      // Each answer is a text of its own, and "I'll look.It is in a.ts" would run two together.
      const gap = first && /[.:!?。]$/.test(ending) && /^\S/.test(text) ? "\n\n" : "";
      [first, ending] = [false, text.slice(-1)];
      return turn.say(gap + text);
    });
    const calls = keep(context, answer);
    turn.signal.throwIfAborted();
    await runCalls(context, offer, calls);
    const isPaused = answer.ending.kind === "paused";
    const isAnswered = calls.length === 0 && !isPaused;
    if (made === settings.maxCalls) {
      if (isAnswered) return;
      throw new Error(
        `The turn made ${made} model calls and has not finished. Send a follow-up, or raise --max-calls.`,
      );
    }
    // A paused answer must go back with nothing after it.
    if (!isPaused && !steer() && isAnswered) return;
    // A server that has gone in the middle of a turn fails only the calls to its own tools.
    offer = await nextOffer().catch(() => offer);
  }
}

/**
 * Adds an answer to the conversation, and returns its tool calls. For a faulty answer it stores only the text, and
 * throws.
 */
function keep(context: TurnContext, { message, ending }: Answer): ModelToolCall[] {
  const { conversation, secrets, turn } = context;
  let parts: typeof message.content;
  try {
    if ("fault" in ending) throw new Error(secrets.mask(ending.fault));
    parts = parseCalls(context, message.content);
  } catch (error) {
    conversation.add(cutShort(secrets.maskCut(textOf(message))));
    if (ending.kind === "filtered") {
      // The filter would stop every later turn that sent this one along.
      conversation.withdraw(ending.fault);
      void turn.progress("this turn was stopped by a filter, so later turns don't send it to the model");
    }
    throw error;
  }
  // Anthropic refuses a blank text, and every API an empty message.
  const content = parts.filter((part) => part.type !== "text" || part.text.trim() !== "");
  if (ending.kind === "finished" && content.every(({ type }) => type === "reasoning")) {
    content.push({ type: "text", text: "[No answer.]" });
  }
  conversation.add({ ...message, content });
  return content.filter((part) => part.type === "tool-call").filter((call) => !call.providerExecuted);
}
