import { nestsTooDeep } from "./framing/decode.js";
import type { Script } from "./messages/script.js";
import { validate } from "./validation/validate.js";

const PREFIX = "turnwire:";
const ACTIONS = [
  "say",
  "sleep",
  "hold",
  "fail",
  "await_steer",
  "tool",
  "use_tokens",
  "say_persona",
  "spawn",
  "await_tasks",
  "ask",
  "step",
  "return_schema",
  "say_attachments",
  "token_limit",
  "refuse",
  "stream_error",
];

/** The prompt that asks a worker in test mode to act out these steps. */
export function formatScript(script: Script): string {
  return PREFIX + JSON.stringify(script);
}

/** The steps of a prompt, or undefined if it is not a script. */
export function parseScript(prompt: string): Script | undefined {
  // The line's nesting limit didn't cover the prompt, which is a string there. A script's arguments are later written
  // as JSON.
  if (!prompt.startsWith(PREFIX) || nestsTooDeep(prompt)) return undefined;
  try {
    const script = validate("script", JSON.parse(prompt.slice(PREFIX.length)));
    // The schema lets a step match one kind and carry another's key with any value.
    const single = (step: object): boolean => ACTIONS.filter((action) => action in step).length === 1;
    return script.ok && script.value.every(single) ? script.value : undefined;
  } catch {
    return undefined;
  }
}
