import { setTimeout as sleep } from "node:timers/promises";
import { parseScript, type Script } from "@turnwire/protocol";
import { timerDelay } from "./launch.js";
import type { Handler, Turn } from "./turn.js";

/** A handler that acts out the conformance kit's scripts, and gives any other prompt to `handler`. */
export function withScripts(handler: Handler): Handler {
  return (turn) => {
    const script = parseScript(turn.prompt);
    return script === undefined ? handler(turn) : actOut(script, turn);
  };
}

async function actOut(script: Script, turn: Turn): Promise<void> {
  const { signal } = turn;
  for (const step of script) {
    signal.throwIfAborted();
    if ("say" in step) {
      for (let said = 0; said < (step.times ?? 1) && !signal.aborted; said++) await turn.say(step.say);
    } else if ("sleep" in step) {
      await sleep(timerDelay(step.sleep), undefined, { signal });
    } else if ("hold" in step) {
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
    } else if ("await_steer" in step) {
      await turn.say((await turn.steering.next()) ?? "");
    } else {
      throw new Error(step.fail);
    }
  }
}
