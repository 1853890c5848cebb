import type { RequestReply, StepsListed, TurnStart } from "@turnwire/protocol";
import type { Work, WorkPort } from "./model-worker.js";
import type { World } from "./world.js";

/** Who is told what a resumable turn really does. */
export interface StepWitness {
  ran(step: string): void;
  /** The host has answered the step's save. */
  stored(step: string): void;
}

/**
 * A resumable turn, written from the specification. It says each word of its prompt in a step, in two pieces, and asks
 * for an approval before its second word.
 */
export class ResumableWork implements Work {
  readonly #world: World;
  readonly #port: WorkPort;
  readonly #witness: StepWitness;
  readonly #id: string;
  readonly #words: string[];
  readonly #open = new Map<string, { type: string; payload: object; go(result: object): void }>();
  #asked = 0;

  constructor(world: World, port: WorkPort, witness: StepWitness, { prompt, resume }: TurnStart) {
    if (resume === undefined) throw new Error("A worker that lists resume got a start without it.");
    this.#world = world;
    this.#port = port;
    this.#witness = witness;
    this.#id = resume.id;
    this.#words = prompt.split(/(?<= )/);
    this.#load(0, resume.steps);
  }

  take(_type: string, _id: string, payload: object): void {
    const { request_id: id, result, error } = payload as RequestReply;
    const open = this.#open.get(id);
    this.#open.delete(id);
    if (error === undefined) open?.go(result ?? {});
    else if (error.code !== "turn_ended") throw new Error(error.message);
  }

  reconnected(): void {
    for (const [id, { type, payload }] of this.#open) this.#port.say(type, payload, id);
  }

  end(): object {
    return { output: undefined };
  }

  #load(from: number, count: number): void {
    if (from === count) return void this.#next(count);
    this.#ask("step.list", { from }, (result) => {
      const { steps } = result as StepsListed;
      const expected = this.#words.slice(from, count);
      if (steps.length === 0 || steps.some((word, at) => word !== expected[at]))
        throw new Error(`Wrong steps: ${steps}`);
      this.#load(from + steps.length, count);
    });
  }

  #next(index: number): void {
    if (index !== 1) return void this.#step(index);
    const id = `${this.#id}/approval`;
    this.#ask("approval.request", { kind: "iteration_checkpoint", summary: this.#id }, () => this.#step(index), id);
    this.#port.say("turn.waiting", { request_ids: [id] });
  }

  #step(index: number): void {
    const word = this.#words[index];
    if (word === undefined) return void this.#port.end("succeeded");
    const step = `${this.#id}/${index}`;
    this.#witness.ran(step);
    this.#port.say("message.delta", { delta: word.slice(0, 2) });
    this.#port.later(this.#world.below(25), () => {
      this.#port.say("message.delta", { delta: word.slice(2) });
      this.#ask("step.save", { index, value: word }, () => {
        this.#witness.stored(step);
        this.#next(index + 1);
      });
    });
  }

  #ask(type: string, payload: object, go: (result: object) => void, id = `r${this.#world.now}-${++this.#asked}`): void {
    this.#open.set(id, { type, payload, go });
    this.#port.say(type, payload, id);
  }
}
