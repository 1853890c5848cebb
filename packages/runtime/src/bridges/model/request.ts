import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3CallOptions, LanguageModelV3StreamResult } from "@ai-sdk/provider";
import type { Secrets } from "../../base/secrets.js";
import type { Tool } from "../../delegation/delegation.js";
import type { Turn } from "../../worker/turn.js";
import type { Conversation } from "./conversation.js";
import type { Endpoint } from "./endpoint.js";
import { isRejection, isTooLong, refusalOf, retryDelay } from "./failure.js";
import type { Settings } from "./options.js";
import { untilAborted } from "./until-aborted.js";

/** What the model calls of one turn share. */
export interface Context {
  turn: Turn;
  settings: Settings;
  endpoint: Endpoint;
  secrets: Secrets;
  conversation: Conversation;
  /** Those on offer. */
  tools: readonly Tool[];
}

/**
 * Sends the conversation until the model begins to answer. It calls the provider itself, since the turn runs the
 * tools and `streamText` alone would take more time than the whole bridge may.
 */
export async function request(context: Context, signal: AbortSignal): Promise<LanguageModelV3StreamResult> {
  const { turn, settings, endpoint, secrets, conversation } = context;
  for (let failures = 0; ; ) {
    try {
      const answer = endpoint.model.doStream({ ...callOptionsOf(context), abortSignal: signal });
      return await untilAborted(answer, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (isTooLong(error) && conversation.shorten()) continue;
      const ms = ++failures > settings.retries ? undefined : retryDelay(error, failures);
      if (ms === undefined) {
        if (isRejection(error)) conversation.withdraw();
        throw new Error(refusalOf(error, failures, endpoint.keyAdvice, secrets));
      }
      await turn.progress(`the model call failed, and is tried again in ${Math.round(ms)} ms`);
      await sleep(ms, undefined, { signal });
    }
  }
}

export function callOptionsOf({ turn, settings, conversation, tools }: Context): LanguageModelV3CallOptions {
  const { maxOutputTokens, temperature, providerOptions } = settings;
  const system = turn.policy.persona ?? settings.instructions;
  return {
    prompt: [...(system ? [{ role: "system", content: system } as const] : []), ...conversation.messages()],
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, inputSchema }) => ({ type: "function", name, description, inputSchema })),
    maxOutputTokens,
    temperature,
    providerOptions: providerOptions as LanguageModelV3CallOptions["providerOptions"],
  };
}
