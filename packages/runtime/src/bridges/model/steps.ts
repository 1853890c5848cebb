import type { StepOptions } from "../../worker/turn.js";
import type { TurnContext } from "./context.js";

/**
 * Runs work that adds to the conversation as a step of the turn. The step stores the entries that were added since the
 * step before, and a resumed turn builds its part of the conversation from those. So it needs no file of an earlier
 * worker, which may have been on another machine.
 */
export async function conversationStep<Value>(
  { turn, conversation }: TurnContext,
  name: string,
  work: () => Value | Promise<Value>,
  options?: StepOptions,
): Promise<Value> {
  let hasRun = false;
  const run = async () => {
    hasRun = true;
    const value = await work();
    return { value, entries: conversation.takeNew() };
  };
  const { value, entries } = await turn.step(name, run, options);
  if (!hasRun) conversation.restore(entries);
  return value;
}
