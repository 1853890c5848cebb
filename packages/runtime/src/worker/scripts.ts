// Runs the conformance kit's scripts, which are prompts that tell a worker exactly what to do.
import { setTimeout as sleep } from "node:timers/promises";
import { parseScript, type ScriptStep } from "@turnwire/protocol";
import type { ApprovalRequest } from "../base/delegation-values.js";
import { Refusal } from "../base/refusal.js";
import { fromWire } from "../base/wire-keys.js";
import type { TaskOptions } from "../delegation/delegation.js";
import { timerDelay } from "./launch.js";
import type { Handler, Turn } from "./turn.js";

/** A handler that acts out the conformance kit's scripts, and gives any other prompt to `handler`. */
export function withScripts(handler: Handler): Handler {
  return (turn) => {
    const script = parseScript(turn.prompt);
    return script === undefined ? handler(turn) : runScript(script, turn);
  };
}

async function runScript(script: ScriptStep[], turn: Turn): Promise<unknown> {
  let value: unknown;
  for (const step of script) {
    turn.signal.throwIfAborted();
    if ("return_schema" in step) {
      value = turn.outputSchema;
      continue;
    }
    try {
      await runStep(step, turn);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!("tool" in step)) await turn.say(error.code);
    }
  }
  return value;
}

async function runStep(step: ScriptStep, turn: Turn): Promise<void> {
  const { signal } = turn;
  const pause = (ms: number): Promise<void> => sleep(timerDelay(ms), undefined, { signal });
  if ("say" in step) {
    for (let said = 0; said < (step.times ?? 1) && !signal.aborted; said++) await turn.say(step.say);
  } else if ("sleep" in step) {
    await pause(step.sleep);
  } else if ("hold" in step) {
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
  } else if ("await_steer" in step) {
    await turn.say((await turn.steering.next()) ?? "");
  } else if ("tool" in step) {
    const call = (): Promise<void> => turn.tool(step.tool, () => pause(step.ms ?? 0), { args: step.args });
    await Promise.all(Array.from({ length: step.times ?? 1 }, call));
  } else if ("use_tokens" in step) {
    turn.addUsage({ inputTokens: 0, outputTokens: step.use_tokens });
  } else if ("say_persona" in step) {
    await turn.say(turn.policy.persona ?? "");
  } else if ("spawn" in step) {
    const { agent, prompt, ...options } = fromWire<TaskOptions & { agent: string; prompt: string }>(step.spawn);
    await turn.say((await turn.spawn(agent, prompt, options)).id);
  } else if ("await_tasks" in step) {
    for (const { output } of (await turn.wait()).outcomes) await turn.say(output);
  } else if ("ask" in step) {
    await turn.say((await turn.ask(fromWire<ApprovalRequest>(step.ask))).action);
  } else if ("step" in step) {
    await turn.step("script", () => turn.say(step.step));
  } else if ("say_attachments" in step) {
    for (const { name, mediaType, data } of turn.attachments) {
      await turn.say(`${name} ${mediaType} ${Buffer.from(data).toString("hex")}\n`);
    }
  } else {
    throw new Error("fail" in step ? step.fail : "The script has a step that only the loopback model acts out.");
  }
}
