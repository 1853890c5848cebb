import type { Script } from "./messages/script.js";
import { validate } from "./validation/validate.js";

const PREFIX = "turnwire:";

/** The prompt that asks a worker in test mode to act out these steps. */
export function formatScript(script: Script): string {
  return PREFIX + JSON.stringify(script);
}

/** The steps of a prompt, or undefined if it is not a script. */
export function parseScript(prompt: string): Script | undefined {
  if (!prompt.startsWith(PREFIX)) return undefined;
  try {
    const script = validate("script", JSON.parse(prompt.slice(PREFIX.length)));
    return script.ok ? script.value : undefined;
  } catch {
    return undefined;
  }
}
