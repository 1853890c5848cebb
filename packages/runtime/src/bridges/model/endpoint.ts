import type { LanguageModelV3 } from "@ai-sdk/provider";
import { HostError } from "../../api/errors.js";
import type { Secrets } from "../../base/secrets.js";
import { loadPeers } from "../peer.js";
import type { Settings } from "./options.js";

const APIS = {
  openai: { url: "https://api.openai.com/v1", urlEnv: "OPENAI_BASE_URL", keyEnv: "OPENAI_API_KEY" },
  anthropic: { url: "https://api.anthropic.com/v1", urlEnv: "ANTHROPIC_BASE_URL", keyEnv: "ANTHROPIC_API_KEY" },
};

/** A model, and what to tell its user when it refuses the key. */
export interface Endpoint {
  model: LanguageModelV3;
  keyAdvice: string;
  /** Why no call can succeed, if that is known beforehand. */
  fault?: string;
}

/** Loads the one provider that is needed, and adds the key to `secrets`. It sends nothing. */
export async function openEndpoint(settings: Settings, secrets: Secrets): Promise<Endpoint> {
  const { model, api = "openai", keyEnv = APIS[api].keyEnv } = settings;
  const key = process.env[keyEnv]?.trim() ?? "";
  secrets.add(keyEnv, key);
  if (typeof model !== "string") return { model: model as LanguageModelV3, keyAdvice: "Check the key." };

  const url = baseUrlOf(settings.baseUrl, api);
  const isDefault = url === APIS[api].url;
  const keyAdvice =
    key === ""
      ? `${keyEnv} is not set in the worker's environment. Give it with passEnv in the config, or --pass-env ${keyEnv}.`
      : `Check the key in ${keyEnv}.`;
  const endpoint = { model: await (api === "openai" ? chat : messages)(model, url, key), keyAdvice };
  if (/[^ -~]/.test(key)) return { ...endpoint, fault: `${keyEnv} has a character that no header can hold.` };
  return key === "" && (isDefault || settings.keyEnv !== undefined) ? { ...endpoint, fault: keyAdvice } : endpoint;
}

function baseUrlOf(given: string | undefined, api: keyof typeof APIS): string {
  const { env } = process;
  // A check with the loopback model must not reach one that costs money.
  const loopback = env.TURNWIRE_TEST === "1" ? env.TURNWIRE_MODEL_URL : undefined;
  const text = (given ?? loopback ?? env[APIS[api].urlEnv])?.trim() || APIS[api].url;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // Neither message repeats the URL, which may hold a key.
  if (url === undefined || !/^https?:$/.test(url.protocol)) {
    throw new HostError("invalid_argument", "The base URL must begin with http:// or https://.");
  }
  if (url.username + url.password + url.search + url.hash !== "") {
    throw new HostError(
      "invalid_argument",
      "The base URL can't have a user, a password or a query. Put the key in a variable.",
    );
  }
  const base = url.href.replace(/\/+$/, "");
  // Anthropic's own clients add /v1, so that is how such servers state their URLs.
  return api === "anthropic" && !base.endsWith("/v1") ? `${base}/v1` : base;
}

/** A redirect would take Anthropic's key header along to any server. Without one and a window, fetch copies no body. */
const direct: typeof fetch = (url, request) => fetch(url, { ...request, redirect: "error", window: null });

async function chat(model: string, baseURL: string, apiKey: string): Promise<LanguageModelV3> {
  const { createOpenAICompatible } = await loadPeers(
    "The model worker",
    { "@ai-sdk/openai-compatible": "2" },
    () => import("@ai-sdk/openai-compatible"),
  );
  // OpenAI's reasoning models refuse max_tokens, and other servers may know nothing else.
  const transformRequestBody =
    baseURL === APIS.openai.url
      ? ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({ ...body, max_completion_tokens: limit })
      : undefined;
  const options = { name: "openai", baseURL, apiKey, includeUsage: true, fetch: direct, transformRequestBody };
  return createOpenAICompatible(options)(model);
}

async function messages(model: string, baseURL: string, apiKey: string): Promise<LanguageModelV3> {
  const { createAnthropic } = await loadPeers(
    "The model worker",
    { "@ai-sdk/anthropic": "3" },
    () => import("@ai-sdk/anthropic"),
  );
  return createAnthropic({ baseURL, apiKey, fetch: direct })(model);
}
