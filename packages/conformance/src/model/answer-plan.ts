import type { Script, ScriptStep, Usage } from "@turnwire/protocol";
import { fieldsOf } from "../base/json.js";
import type { Finish } from "./apis/api.js";
import type { Conversation } from "./conversation.js";

/** The loopback model counts no tokens, but agents expect a count, so it reports a fixed one. */
const USUAL: Usage = { input_tokens: 10, output_tokens: 5 };

/** The delegation tool by which a model asks for each kind of approval, if there is one. */
const ASKING_TOOLS = new Map<unknown, string>([
  ["plan_approval", "approve_plan"],
  ["user_question", "ask_user_question"],
]);

/** The calls that end an answer. */
interface Calls {
  readonly name: string;
  readonly args: object;
  readonly times: number;
  /** The call is the answer that the request demanded, and no step of the script. */
  readonly endsTurn?: boolean;
}

/** The part of a script that one model call acts out: up to and including its next step that calls a tool. */
export interface AnswerPlan {
  /** The steps that decide what the model says, how long it takes, and whether it holds or fails. */
  readonly steps: Script;
  readonly calls: Calls | undefined;
  readonly finish: Finish;
  readonly usage: Usage;
}

export function planAnswer({ script = [{ say: "ok" }], rounds, instructions, tools }: Conversation): AnswerPlan {
  const steps: Script = [];
  let calls: Calls | undefined;
  let finish: Finish = "complete";
  let tokens = 0;
  let round = 0;
  for (const step of script) {
    const made = callsOf(step, tools);
    if (round < rounds) round += made === undefined ? 0 : 1;
    else if (made !== undefined) calls = made;
    else if ("use_tokens" in step) tokens += step.use_tokens;
    else if ("say_persona" in step) steps.push({ say: instructions });
    else if ("await_steer" in step) steps.push({ hold: true });
    else if ("token_limit" in step) finish = "token-limit";
    else if ("refuse" in step) {
      steps.push({ say: step.refuse });
      finish = "refusal";
    } else if (["say", "sleep", "hold", "fail", "stream_error"].some((action) => action in step)) steps.push(step);
    if (calls !== undefined || finish !== "complete") break;
  }
  // A script that counts its tokens is charged for nothing else, so that it can meet a budget exactly.
  const counts = script.some((step) => "use_tokens" in step);
  return { steps, calls, finish, usage: counts ? { input_tokens: 0, output_tokens: tokens } : USUAL };
}

/**
 * Returns the tool calls for a step. A `tool` step calls its tool even if the agent doesn't offer it, as a real model
 * may. A `spawn`, `await_tasks` or `ask` step calls its delegation tool only if the agent offers that.
 */
function callsOf(step: ScriptStep, offered: readonly string[]): Calls | undefined {
  const once = (name: string | undefined, args: object): Calls | undefined =>
    name !== undefined && offered.includes(name) ? { name, args, times: 1 } : undefined;
  if ("tool" in step)
    return step.times === 0 ? undefined : { name: step.tool, args: step.args ?? {}, times: step.times ?? 1 };
  if ("spawn" in step) return once("create_task", step.spawn);
  if ("await_tasks" in step) return once("wait_for_task", {});
  if (!("ask" in step)) return undefined;
  const { kind, question_id: _, ...args } = fieldsOf(step.ask);
  return once(ASKING_TOOLS.get(kind), args);
}
