// What a provider is given for one model call.
import type { LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import type { Tool } from "../../delegation/delegation.js";
import type { TurnContext } from "./context.js";

const CACHE_POINT = { anthropic: { cacheControl: { type: "ephemeral" } } };

export function callOptionsOf(
  { settings, endpoint }: TurnContext,
  system: string,
  messages: LanguageModelV3Message[],
  tools: readonly Tool[],
): LanguageModelV3CallOptions {
  const { maxOutputTokens, temperature } = settings;
  const providerOptions = { ...settings.providerOptions } as NonNullable<LanguageModelV3CallOptions["providerOptions"]>;
  const isResponses = endpoint.model.provider === "openai.responses";
  // With `store: true` the history would only refer to items on the server, which expire.
  if (isResponses) providerOptions.openai = { store: false, ...providerOptions.openai };
  const offered = new Set(tools.map(({ name }) => name));
  const prompt = messages.map((message) => withValidCalls(message, offered));
  if (system !== "") prompt.unshift({ role: "system", content: system });
  const caches = settings.promptCaching && providerOptions.anthropic?.cacheControl === undefined;
  return {
    prompt: caches ? withCachePoints(prompt) : prompt,
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, inputSchema }) => ({
            type: "function",
            name,
            description,
            inputSchema,
            // The Responses API would otherwise make every optional field a required one.
            strict: isResponses ? false : undefined,
          })),
    maxOutputTokens,
    temperature,
    providerOptions,
  };
}

/** A model may call a tool under any name, but APIs take only some names in a history. */
function withValidCalls(message: LanguageModelV3Message, offered: Set<string>): LanguageModelV3Message {
  if (message.role === "system" || message.role === "user") return message;
  const content = message.content.map((part) => {
    if (!("toolName" in part) || offered.has(part.toolName)) return part;
    return { ...part, toolName: part.toolName.replace(/[^\w-]/g, "_").slice(0, 64) || "_" };
  });
  return { ...message, content } as LanguageModelV3Message;
}

/**
 * Marks where Anthropic's cache should end: after the system prompt, at the end, and where the previous request ended,
 * since the server looks back only 20 blocks for a hit. Other providers ignore the marks.
 */
function withCachePoints(prompt: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const lastTwo = prompt.filter(({ role }) => role === "user" || role === "tool").slice(-2);
  return prompt.map((message) =>
    message.role === "system" || lastTwo.includes(message) ? { ...message, providerOptions: CACHE_POINT } : message,
  );
}
