// Healthy work for a host, in which every outcome is checked.
import assert from "node:assert/strict";
import type { Agent, HostEvent, TurnHandle } from "@turnwire/runtime";

export const KINDS = ["handler", "thread", "stdio", "inbox"];

let sent = 0;

export async function succeeds(turn: TurnHandle, expected: string): Promise<void> {
  const { status, output, error } = await turn.result;
  assert.deepEqual({ status, output, error }, { status: "succeeded", output: expected, error: undefined });
}

/** One turn, whose text no other has. */
export async function echo(agent: Agent): Promise<void> {
  const text = `the answer to prompt ${++sent}`;
  await succeeds(await agent.send(`echo ${text}`), text);
}

/** A turn with a child of each of these kinds, each of which has two in-process children. */
export async function tree(agent: Agent, kinds: string[]): Promise<void> {
  const text = `leaf ${++sent}`;
  const turn = await agent.send(`tree ${kinds.join(",")} tree handler,handler echo ${text}`);
  await succeeds(turn, kinds.map(() => `${text}+${text}`).join("+"));
}

/** The first event that fits, from the start of the agent's log. */
export async function until(agent: Agent, fits: (event: HostEvent) => boolean): Promise<HostEvent> {
  for await (const event of agent.events()) if (fits(event)) return event;
  throw new Error("The log ended.");
}

/** Sends a prompt, and waits until its turn has said something or made a task. */
export async function begin(agent: Agent, prompt: string): Promise<TurnHandle> {
  const events = agent.events({ after: "now" });
  const turn = await agent.send(prompt);
  for await (const event of events) {
    if (event.type === "output" || event.type === "task.created") break;
    assert.notEqual(event.type, "turn.ended", JSON.stringify(event));
  }
  return turn;
}

/** Cancels a turn that holds, or whose children do. */
export async function cancel(agent: Agent, prompt = "hold"): Promise<void> {
  const turn = await begin(agent, prompt);
  await turn.cancel();
  assert.equal((await turn.result).status, "canceled");
}

/** Fails if the agent has had more than one worker, or its one has gone. */
export async function keptItsWorker(agent: Agent): Promise<void> {
  const states: string[] = [];
  for await (const event of agent.events({ follow: false })) if (event.type === "process") states.push(event.state);
  assert.deepEqual(states, ["pending", "starting", "alive"], `A healthy worker went through ${states.join(", ")}.`);
}

export function times<Value>(count: number, make: (index: number) => Promise<Value>): Promise<Value[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}
