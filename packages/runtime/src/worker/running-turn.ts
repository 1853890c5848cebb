import { type Cause, type EventPayloads, isCount, type TurnResult, type Usage } from "@turnwire/protocol";
import type { AgentState } from "./agent-state.js";
import type { Settings } from "./launch.js";
import { firstBytes, Output } from "./output.js";
import { type SteerAnswers, Steering } from "./steering.js";
import type { Handler, Turn } from "./turn.js";

/** A delta of this many UTF-16 units fits in a line even if each one is escaped. */
const MAX_DELTA_UNITS = 1024 * 1024;
const MAX_ERROR_BYTES = 8192;

/** The reason of every signal that is aborted by the end of its turn. Making one costs a stack trace. */
let over: DOMException | undefined;

/** What a turn needs of its session. */
export interface TurnPort extends SteerAnswers {
  state: AgentState;
  progress<Type extends "message.delta" | "turn.progress">(type: Type, payload: EventPayloads[Type]): void;
  ready(): Promise<void>;
  /** Called exactly once. */
  ended(result: TurnResult): void;
}

/** Runs the handler for one prompt, and fences it off from the wire once the turn is over. */
export class RunningTurn {
  readonly id: string;
  readonly #commandId: string;
  readonly #settings: Settings;
  readonly #port: TurnPort;
  readonly #output: Output;
  readonly #abort = new AbortController();
  #steering: Steering | undefined;
  #usage: Usage | undefined;
  #cause: Cause | undefined;
  #cleanup: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(id: string, commandId: string, settings: Settings, port: TurnPort) {
    this.id = id;
    this.#commandId = commandId;
    this.#settings = settings;
    this.#port = port;
    this.#output = new Output(settings.max_output_bytes, settings.max_output_lines);
  }

  /** Made on demand, since most turns are never steered. */
  get steering(): Steering {
    if (this.#steering === undefined) {
      this.#steering = new Steering(this.#port);
      if (this.#abort.signal.aborted) this.#steering.close();
    }
    return this.#steering;
  }

  async run(handler: Handler, prompt: string): Promise<void> {
    const turn: Turn = {
      id: this.id,
      commandId: this.#commandId,
      agentId: this.#settings.agent_id,
      prompt,
      config: this.#settings.config,
      stateDir: this.#settings.state_dir,
      signal: this.#abort.signal,
      say: (text) => this.#say(text),
      progress: (activity) => this.#progress(activity),
      addUsage: (usage) => this.#addUsage(usage.inputTokens, usage.outputTokens),
      steering: { take: () => this.steering.take(), next: () => this.steering.next() },
      state: { get: () => this.#port.state.get(), set: (value) => this.#setState(value) },
    };
    try {
      const answer = await handler(turn);
      if (typeof answer === "string") void this.#say(answer);
      this.#end({ status: "succeeded" });
    } catch (error) {
      this.#end({ status: "failed", error: { code: "turn_failed", message: describe(error) } });
    }
  }

  /** The first cause wins. A handler that ignores its signal is left behind after `cleanupMs`. */
  cancel(cause: Cause | undefined, cleanupMs: number): void {
    if (this.#abort.signal.aborted) return;
    this.#cause = cause;
    this.#cleanup = setTimeout(() => this.#end({ status: "canceled" }), cleanupMs);
    this.#steering?.close();
    this.#abort.abort();
  }

  #setState(value: unknown): void {
    // A handler that was left behind must not overwrite what the next turn has stored.
    if (this.#ended) throw new Error("turn.state.set was called after the turn had ended.");
    this.#port.state.set(value);
  }

  /** Ends the turn at once, as the death of a process would. */
  abandon(): void {
    this.#ended = true;
    clearTimeout(this.#cleanup);
    this.#steering?.close();
    over ??= new DOMException("The turn is over.", "AbortError");
    this.#abort.abort(over);
  }

  #say(text: string): Promise<void> {
    assertText("turn.say", text);
    if (this.#abort.signal.aborted) return yieldToEvents();
    this.#output.add(text);
    for (let start = 0; start < text.length; ) {
      let end = start + MAX_DELTA_UNITS;
      if ((text.charCodeAt(end) & 0xfc00) === 0xdc00) end--;
      this.#port.progress("message.delta", { delta: text.slice(start, end) });
      start = end;
    }
    return text === "" ? yieldToEvents() : this.#port.ready();
  }

  #progress(activity: string): Promise<void> {
    assertText("turn.progress", activity);
    if (this.#abort.signal.aborted) return yieldToEvents();
    this.#port.progress("turn.progress", { activity: firstBytes(activity, MAX_ERROR_BYTES) });
    return this.#port.ready();
  }

  #addUsage(input: number, output: number): void {
    if (!isCount(input) || !isCount(output)) {
      throw new TypeError(`turn.addUsage takes whole numbers from 0 up, but got ${input} and ${output}.`);
    }
    this.#usage = {
      input_tokens: (this.#usage?.input_tokens ?? 0) + input,
      output_tokens: (this.#usage?.output_tokens ?? 0) + output,
    };
  }

  #end(outcome: Pick<TurnResult, "status" | "error">): void {
    if (this.#ended) return;
    const canceled = this.#abort.signal.aborted;
    this.abandon();
    this.#port.ended({
      turn_id: this.id,
      command_id: this.#commandId,
      ...(canceled ? { status: "canceled", cause: this.#cause } : outcome),
      ...this.#output.finish(),
      usage: this.#usage,
    });
  }
}

/** A handler that loops on a promise that is already settled would starve the worker's timers and input. */
function yieldToEvents(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

function assertText(method: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`${method} takes a string, but got ${typeof value}.`);
}

function describe(error: unknown): string {
  try {
    // Some clients throw a plain object that has a message.
    const { message } = Object(error) as { message?: unknown };
    return firstBytes(typeof message === "string" && message !== "" ? message : String(error), MAX_ERROR_BYTES);
  } catch {
    return "The handler threw a value that has no text.";
  }
}
