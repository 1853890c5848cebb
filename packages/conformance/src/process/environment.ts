import { isSecret, replaceUrlSecrets } from "../base/secrets/names.js";

/** What a worker gets in place of each of the user's secrets. */
const PLACEHOLDER_KEY = "turnwire-placeholder";

const MODEL_KEYS = [
  "OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
];
/** OpenAI's clients expect the version in the base URL. Those of Anthropic and Google add it themselves. */
const URLS_WITH_VERSION = ["OPENAI_BASE_URL", "OPENAI_API_BASE"];
const URLS_WITHOUT_VERSION = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"];

/** The names of this process's variables that hold a secret, and that a worker doesn't get. */
export function withheldNames(passed: readonly string[]): string[] {
  const inherited = withoutSecrets(passed);
  return Object.keys(process.env).filter((name) => inherited[name] !== process.env[name]);
}

/** This process's environment with a placeholder for each secret, but for those that are named in `passed`. */
export function withoutSecrets(passed: readonly string[]): NodeJS.ProcessEnv {
  const safe = (name: string, value = ""): string =>
    isSecret(name, value) ? PLACEHOLDER_KEY : replaceUrlSecrets(value, () => PLACEHOLDER_KEY);
  return Object.fromEntries(
    Object.entries(process.env).map(([name, value]) => [name, passed.includes(name) ? value : safe(name, value)]),
  );
}

/**
 * This process's environment as a worker inherits it: the usual model clients lead to the loopback model, and each
 * secret is a placeholder. A variable that is named in `passed` stays as it is here, set or not.
 */
export function safeEnvironment(modelUrl: string, passed: readonly string[]): NodeJS.ProcessEnv {
  const { env } = process;
  const { origin, hostname } = new URL(modelUrl);
  const each = (names: readonly string[], value: string): NodeJS.ProcessEnv =>
    Object.fromEntries(names.map((name) => [name, value]));
  const noProxy = env.no_proxy || env.NO_PROXY;
  return {
    ...withoutSecrets(passed),
    ...each(MODEL_KEYS, PLACEHOLDER_KEY),
    ...each(URLS_WITH_VERSION, modelUrl),
    ...each(URLS_WITHOUT_VERSION, origin),
    // A proxy on another machine can't reach the loopback model.
    ...each(["NO_PROXY", "no_proxy"], noProxy === "*" ? noProxy : [noProxy, hostname].filter(Boolean).join(",")),
    // The OpenAI Agents SDK sends its traces to OpenAI, whatever the base URL is.
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    ...Object.fromEntries(passed.map((name) => [name, env[name]])),
  };
}
