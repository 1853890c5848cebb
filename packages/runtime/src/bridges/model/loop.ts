// The agent loop of the model worker: model calls and tool calls in turn.
import { jsonIn } from "../../base/json-text.js";
import type { Answer } from "./answer.js";
import { textOf } from "./answer-parts.js";
import type { TurnContext } from "./context.js";
import { sendConversation } from "./repair.js";
import { conversationStep } from "./steps.js";
import { keepWithinLimit } from "./summary.js";
import { type ModelToolCall, parseCalls, runCalls } from "./tool-round.js";
import type { ToolOffer } from "./toolbox.js";
import { correctionOf } from "./typed-answer.js";
import { cutShort, userMessage } from "./view.js";

/** What the loop needs to know of one model call. It is the value of that call's step. */
interface Round {
  calls: ModelToolCall[];
  isPaused: boolean;
  text: string;
}

/**
 * Calls the model, and runs the tools that it asks for, until it has answered and no steer is waiting. `nextOffer`
 * gives the tools for each later model call. Resolves to the turn's value, if it has an output schema.
 */
export async function runLoop(
  context: TurnContext,
  firstOffer: ToolOffer,
  nextOffer: () => Promise<ToolOffer>,
): Promise<unknown> {
  const { turn, settings, endpoint } = context;
  const { outputSchema } = turn;
  let offer = firstOffer;
  let additions: string[] = [];
  let lastCharacter = "";
  let answer = "";
  let isCorrected = false;
  for (let made = 1; ; made++) {
    const needsTools = offer.own.length + turn.delegates.length > 0 && !endpoint.mixesToolsAndSchema;
    const isStructured = outputSchema !== undefined && (isCorrected || !needsTools);
    const { calls, isPaused, text } = await conversationStep(context, "model call", async () => {
      if (made === 1) await keepWithinLimit(context);
      if (additions.length > 0) context.conversation.add(userMessage(additions));
      return callModel(context, offer, isStructured, lastCharacter);
    });
    lastCharacter = text.slice(-1) || lastCharacter;
    answer += text;
    await runCalls(context, offer, calls);
    const isAnswered = calls.length === 0 && !isPaused;
    const isLast = made === settings.maxCalls;
    if (isLast && !isAnswered) {
      throw new Error(
        `The turn made ${made} model calls and has not finished. Send a follow-up, or raise --max-calls.`,
      );
    }
    // A paused answer must go back with nothing after it.
    additions = isPaused || isLast ? [] : turn.steering.take();
    if (isAnswered && additions.length === 0) {
      const correction = isCorrected || isLast ? undefined : outputSchema && correctionOf(outputSchema, answer);
      if (correction === undefined) return conclude(context, answer);
      additions = [correction];
      isCorrected = true;
    }
    if (!isPaused) answer = "";
    // A server that has gone in the middle of a turn fails only the calls to its own tools.
    offer = await nextOffer().catch(() => offer);
  }
}

/** `lastCharacter` is the end of what the turn has said so far. */
async function callModel(
  context: TurnContext,
  offer: ToolOffer,
  isStructured: boolean,
  lastCharacter: string,
): Promise<Round> {
  const { turn } = context;
  let text = "";
  const answer = await sendConversation(context, offer.tools, isStructured, (piece) => {
    if (piece === "") return Promise.resolve();
    // Each answer is a text of its own, and "I'll look.It is in a.ts" would run two together.
    const gap = text === "" && /[.:!?。}]$/.test(lastCharacter) && /^\S/.test(piece) ? "\n\n" : "";
    text += piece;
    return turn.say(gap + piece);
  });
  const calls = keep(context, answer);
  turn.signal.throwIfAborted();
  return { calls, isPaused: answer.ending.kind === "paused", text };
}

/** Marks the final answer, and returns its value. The host fails the turn if that doesn't fit. */
function conclude({ turn }: TurnContext, answer: string): unknown {
  // Under a schema even an empty answer is marked, or the host would read the value from the narration.
  if (answer.trim() !== "" || turn.outputSchema !== undefined) turn.setAnswer(answer);
  const value = turn.outputSchema && jsonIn(answer)?.value;
  // A string that a handler returns would be said again. The host reads it from the answer.
  return typeof value === "string" ? undefined : value;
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
