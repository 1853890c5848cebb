import type { RequestReply, TaskOutcome, TaskWaited, TurnStart, TurnSteer } from "@turnwire/protocol";
import type { Work, WorkPort } from "./model-worker.js";
import type { World } from "./world.js";

/** The most that one model call uses. */
export const CALL_TOKENS = 40;

/** Who is told what a turn really does. */
export interface TreeWitness {
  took(outcomes: TaskOutcome[]): void;
  heard(message: string): void;
  sent(taskId: string, message: string): void;
  /** Of a call's tokens, `allowed` were within the budget that the turn had been told. */
  burned(tokens: number, allowed: number): void;
  /** The host has told a metered turn that its tree has no more tokens for it. */
  outOfTokens(): void;
  refused(code: string): void;
}

/** One turn of an agent that delegates at random, written from the specification. */
export class Delegator implements Work {
  readonly #world: World;
  readonly #port: WorkPort;
  readonly #witness: TreeWitness;
  readonly #start: TurnStart;
  readonly #open = new Map<string, { type: string; payload: object; go(result: never): void }>();
  readonly #seen = new Set<string>();
  readonly #tasks: string[] = [];
  #steers: (TurnSteer & { id: string })[] = [];
  #budget: number | undefined;
  #used = 0;
  #stepsLeft: number;

  constructor(world: World, port: WorkPort, witness: TreeWitness, start: TurnStart) {
    this.#world = world;
    this.#port = port;
    this.#witness = witness;
    this.#start = start;
    this.#budget = start.policy?.token_budget;
    this.#stepsLeft = world.below(start.outcomes ? 3 : 8);
    if (start.outcomes) witness.took(start.outcomes);
    else witness.heard(start.prompt);
    this.#next();
  }

  take(type: string, id: string, payload: object): void {
    if (type === "request.reply") this.#reply(payload as RequestReply);
    else if (this.#seen.has(id)) return;
    else if ((payload as TurnSteer).outcomes && [...this.#open.values()].some((open) => open.type === "task.wait"))
      this.#reject(id);
    else this.#steers.push({ id, ...(payload as TurnSteer) });
    this.#seen.add(id);
  }

  reconnected(): void {
    for (const [id, { type, payload }] of this.#open) this.#port.say(type, payload, id);
  }

  end(): object {
    for (const { id } of this.#steers.splice(0)) this.#reject(id);
    return { usage: { input_tokens: 0, output_tokens: this.#used } };
  }

  #next(): void {
    this.#port.later(this.#world.below(15), () => {
      const world = this.#world;
      if (this.#stepsLeft-- <= 0) return this.#port.end(world.chance(12) ? "failed" : "succeeded");
      const task_id = world.pick(this.#tasks) ?? "nobody";
      const nonce = `n${world.now}-${world.below(1e9)}`;
      const roll = world.below(100);
      if (roll < 40) this.#spawn(nonce);
      else if (roll < 58) this.#wait();
      else if (roll < 75) this.#callModel();
      else if (roll < 83)
        this.#ask("task.send", { task_id, text: nonce, usage: { input_tokens: 0, output_tokens: this.#used } }, () =>
          this.#witness.sent(task_id, nonce),
        );
      else if (roll < 87) this.#ask("task.cancel", { task_id });
      else if (roll < 90) this.#ask("task.list", {});
      else if (roll < 95) this.#ask("approval.request", { kind: "iteration_checkpoint" });
      else this.#plan();
    });
  }

  /** The prompt says what the child must be denied, as this turn knows it. */
  #spawn(nonce: string, step_id?: string): void {
    const world = this.#world;
    const { denied_tools: denied = [], disabled_tools: disabled = [] } = this.#start.policy ?? {};
    const more = world.chance(30) ? [`tool${world.below(9)}`] : [];
    const prompt = JSON.stringify({ nonce, denied: [...denied.filter((name) => !disabled.includes(name)), ...more] });
    const agent = step_id ? "a" : (world.pick(this.#start.delegates ?? [])?.name ?? "stranger");
    const token_budget = world.chance(25) ? 1 + world.below(300) : undefined;
    const usage = { input_tokens: 0, output_tokens: this.#used };
    const spawned = ({ task_id }: { task_id: string }): number => this.#tasks.push(task_id);
    this.#ask("task.spawn", { agent, prompt, denied_tools: more, token_budget, usage, step_id }, (result) => {
      spawned(result);
      if (step_id !== "first") return;
      this.#spawn(`${nonce}+`, "second");
      return "busy";
    });
  }

  #plan(): void {
    const steps = ["first", "second"].map((id, at) => ({
      id,
      description: id,
      agent_id: "a",
      depends_on: at ? ["first"] : [],
    }));
    this.#ask("approval.request", { kind: "plan_approval", steps }, () => {
      this.#spawn(`p${this.#world.now}-${this.#world.below(1e9)}`, "first");
      return "busy";
    });
  }

  #wait(): void {
    const world = this.#world;
    for (const { id, outcomes } of this.#steers) if (outcomes) this.#reject(id);
    this.#steers = this.#steers.filter(({ outcomes }) => !outcomes);
    const task_ids = world.chance(30) ? this.#tasks.filter(() => world.chance(60)) : undefined;
    const wait = { task_ids, any: world.chance(30), timeout_ms: world.chance(20) ? world.below(80) : undefined };
    this.#ask("task.wait", wait, ({ outcomes }: TaskWaited) => this.#witness.took(outcomes));
  }

  #callModel(): void {
    for (const { id, text, outcomes } of this.#steers.splice(0)) {
      this.#port.say("turn.steered", { command_id: id });
      if (outcomes) this.#witness.took(outcomes);
      else this.#witness.heard(text);
    }
    const tokens = 1 + this.#world.below(CALL_TOKENS);
    if (this.#start.policy?.token_ceiling !== undefined) {
      this.#report(tokens);
      return;
    }
    this.#witness.burned(tokens, Math.max(0, Math.min(tokens, (this.#budget ?? Infinity) - this.#used)));
    this.#used += tokens;
    this.#goOn();
  }

  /** A metered call is within the budget if the reply to its report says so. */
  #report(tokens: number): void {
    this.#witness.burned(tokens, 0);
    this.#used += tokens;
    this.#ask("usage.report", { usage: { input_tokens: 0, output_tokens: this.#used } }, () => {
      if (this.#used > (this.#budget ?? Infinity)) this.#witness.outOfTokens();
      else this.#witness.burned(0, tokens);
    });
  }

  #goOn(): void {
    if (this.#used > (this.#budget ?? Infinity)) this.#port.end("canceled", "budget");
    else this.#next();
  }

  #ask(type: string, payload: object, use: (result: never) => unknown = () => {}): void {
    const id = `r${this.#world.now}-${this.#world.below(1e9)}`;
    this.#open.set(id, { type, payload, go: (result) => use(result) === "busy" || this.#goOn() });
    this.#port.say(type, payload, id);
  }

  #reply({ request_id, result, error, token_budget }: RequestReply): void {
    const open = this.#open.get(request_id);
    if (open === undefined) return;
    this.#open.delete(request_id);
    this.#budget = token_budget ?? this.#budget;
    if ((result as TaskWaited | undefined)?.outcomes?.length) this.#port.say("request.ack", { request_id });
    if (error === undefined) open.go(result as never);
    else {
      this.#witness.refused(error.code);
      this.#goOn();
    }
  }

  #reject(id: string): void {
    this.#port.say("error", { code: "steer_rejected", message: "not taken", command_id: id });
  }
}
