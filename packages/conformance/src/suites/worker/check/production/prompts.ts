import type { Script } from "@turnwire/protocol";
import type { Scenario, Step } from "@turnwire/protocol/files";
import { InputError } from "../../../../base/input-error.js";
import type { CheckWorkerOptions } from "../options.js";

const LONG_PROMPT_BYTES = 100_000;
const OK: Script = [{ say: "ok" }];
const TOKEN_BUDGET = 1000;

const SHORT = "Reply with the single word: ok";
const FOLLOW_UP = `Thank you. Reply with the same word again.\nIgnore this line: "a" isn't <b> & $HOME isn't {name} or %s.`;
const NON_ASCII = "Réponds « ok », s’il te plaît.\n请只回答 ok。 Ответь: ok. أجب بكلمة واحدة 😀";

/** Each line is different, so that the model can tell which of them arrived. */
function longPrompt(): string {
  const filler = "This line only makes the prompt long, and needs no answer. ".repeat(6);
  let text = "A long document follows.\n";
  for (let line = 1; text.length < LONG_PROMPT_BYTES; line++)
    text += `Line ${line} begins. ${filler}Line ${line} ends.\n`;
  return `${text}That was the document. Reply with the single word: ok`;
}

function ask(prompt: string, script: Script = OK): Step & { do: "start" } {
  return { do: "start", prompt, script };
}

export function checkPrompts({ prompts = [] }: Pick<CheckWorkerOptions, "prompts">): void {
  if (prompts.some((prompt) => prompt.trim() === ""))
    throw new InputError("A --prompt is empty, and a host never sends such a prompt. Give it some text.");
}

/** The ordinary prompts of every check, as one conversation with a worker that is not in test mode. */
export function productionScenario(
  { prompts = [], callTool }: Pick<CheckWorkerOptions, "prompts" | "callTool">,
  capabilities: readonly unknown[],
): Scenario {
  const call: Script = callTool === undefined ? [] : [{ tool: callTool.name, args: callTool.args ?? {} }];
  const withTool = callTool === undefined ? [] : [ask("Use your tool, and then reply with: ok", [...call, ...OK])];
  const underPolicy: Step[] = [
    { ...ask("Say who you are."), policy: { persona: "You are Marlow, a careful reviewer of lighthouse logs." } },
    ...withTool.map((step) => ({ ...step, policy: { denied_tools: [callTool?.name ?? ""] } })),
    {
      ...ask("Think hard, and then reply with: ok", [{ use_tokens: 5 * TOKEN_BUDGET }, ...call, ...OK]),
      policy: { token_budget: TOKEN_BUDGET },
    },
  ];
  return {
    production: true,
    steps: [
      ask(SHORT),
      ask(FOLLOW_UP),
      ask(NON_ASCII),
      ...withTool,
      ...prompts.map((prompt): Step => ({ ...ask(prompt), from_user: true })),
      ask("Write a long story about a lighthouse.", [{ say: "Once upon a time" }, { hold: true }]),
      ask("Forget the story. Reply with the single word: ok"),
      ask(longPrompt()),
      ...(capabilities.includes("policy") ? underPolicy : []),
    ],
  };
}
