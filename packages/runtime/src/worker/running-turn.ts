import {
  type Cause,
  type EventPayloads,
  type EventType,
  isCount,
  type RequestPayloads,
  type RequestReply,
  type RequestResults,
  type RequestType,
  type TurnPolicy,
  type TurnResult,
  type TurnSteer,
  type Usage,
} from "@turnwire/protocol";
import type { AgentState } from "./agent-state.js";
import { MAX_ERROR_BYTES } from "./describe.js";
import type { Settings } from "./launch.js";
import { OpenRequests, type RequestPort } from "./open-requests.js";
import { firstBytes, Output } from "./output.js";
import { MAX_VALUE_BYTES, valueOfAnswer } from "./returned-value.js";
import { type SteerAnswers, Steering } from "./steering.js";
import { ToolCalls } from "./tool-calls.js";
import type { Handler, Turn } from "./turn.js";
import { failureOf } from "./turn-failure.js";

/** A delta of this many UTF-16 units fits in a line even if each one is escaped. */
const MAX_DELTA_UNITS = 1024 * 1024;

/** The reply to each of these may change the turn's budget. */
const BUDGET_REQUESTS = ["task.spawn", "task.send", "usage.report"] as const;

/** The reason of every signal that is aborted by the end of its turn. Making one costs a stack trace. */
let over: DOMException | undefined;

/** What a turn needs of its session. */
export interface TurnPort extends SteerAnswers, RequestPort {
  state: AgentState;
  /** How long a canceled handler may clean up. */
  cleanupMs: number;
  progress<Type extends EventType>(type: Type, payload: EventPayloads[Type]): void;
  ready(): Promise<void>;
  /** Receives the turn's result. It is called exactly once. */
  ended(result: TurnResult): void;
}

/** Runs the handler for one prompt. Once the turn is over, nothing that the handler does reaches the host. */
export class RunningTurn {
  readonly id: string;
  readonly commandId: string;
  readonly #policy: TurnPolicy;
  readonly #port: TurnPort;
  readonly #output: Output;
  #abort: AbortController | undefined;
  /** Set once the turn is canceled or over. */
  #reason: DOMException | undefined;
  #steering: Steering | undefined;
  #requests: OpenRequests | undefined;
  #toolCalls: ToolCalls | undefined;
  #budget: number | undefined;
  #usage: Usage | undefined;
  #cause: Cause | undefined;
  #cleanup: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(id: string, commandId: string, settings: Settings, policy: TurnPolicy, port: TurnPort) {
    this.id = id;
    this.commandId = commandId;
    this.#policy = policy;
    this.#port = port;
    this.#output = new Output(settings.max_output_bytes, settings.max_output_lines);
    this.#budget = policy.token_budget;
    if (this.#budget !== undefined) this.#usage = { input_tokens: 0, output_tokens: 0 };
  }

  /** The signal is created on first use, since creating and aborting one costs more than the rest of a short turn. */
  get signal(): AbortSignal {
    if (this.#abort === undefined) {
      this.#abort = new AbortController();
      if (this.#reason !== undefined) this.#abort.abort(this.#reason);
    }
    return this.#abort.signal;
  }

  /** Whether the turn reports its usage after each model call, and so gets replies. */
  get isMetered(): boolean {
    return this.#policy.token_ceiling !== undefined;
  }

  /** The steering queue is created on first use, since most turns are never steered. */
  get steering(): Steering {
    if (this.#steering === undefined) {
      this.#steering = new Steering(this.#port);
      if (this.#reason !== undefined) this.#steering.close();
    }
    return this.#steering;
  }

  get toolCalls(): ToolCalls {
    this.#toolCalls ??= new ToolCalls(this.#policy, this.signal, {
      started: (call) => void this.#tell("tool.started", call),
      finished: (call) => void this.#tell("tool.finished", call),
      budgetKnown: () => (this.#isPastBudget() ? this.#budgetKnown() : undefined),
    });
    return this.#toolCalls;
  }

  async run(handler: Handler, view: Turn): Promise<void> {
    try {
      const answer = await handler(view);
      // A returned string is sent in the same write as the result.
      if (typeof answer === "string" && this.#reason === undefined) this.#stream(answer);
      const value = valueOfAnswer(answer);
      if (this.#isPastBudget()) await this.#budgetKnown();
      this.#end({ status: "succeeded", value });
    } catch (error) {
      this.#end({ status: "failed", ...failureOf(error) });
    }
  }

  /**
   * Cancels the turn, unless it is canceled already. If the handler ignores its signal, the turn ends without it after
   * `cleanupMs`.
   */
  cancel(cause: Cause | undefined): void {
    if (this.#reason !== undefined) return;
    this.#cause = cause;
    this.#cleanup = setTimeout(() => this.#end({ status: "canceled" }), this.#port.cleanupMs);
    this.#close(Object.assign(new DOMException("The turn was canceled.", "AbortError"), { cause }));
  }

  /** Ends the turn at once, as the death of a process would. */
  abandon(): void {
    this.#ended = true;
    clearTimeout(this.#cleanup);
    over ??= new DOMException("The turn is over.", "AbortError");
    this.#close(over);
  }

  steer(id: string, { text, outcomes }: TurnSteer): void {
    this.steering.offer(id, text, outcomes !== undefined, this.#requests?.has("task.wait") ?? false);
  }

  async request<Type extends RequestType>(
    type: Type,
    payload: RequestPayloads[Type],
    signal: AbortSignal | undefined,
  ): Promise<RequestResults[Type]> {
    if (this.#isPastBudget()) await this.#budgetKnown();
    this.signal.throwIfAborted();
    this.#requests ??= new OpenRequests(this.#port);
    if (type === "task.wait" && !signal?.aborted) this.#steering?.withdrawNotices();
    const whole = type === "task.spawn" || type === "task.send" ? { ...payload, usage: this.#usage } : payload;
    return this.#requests.send(type, whole, signal) as Promise<RequestResults[Type]>;
  }

  reply(reply: RequestReply): void {
    if (!this.#requests?.isOpen(reply.request_id)) return;
    this.#budget = reply.token_budget ?? this.#budget;
    const report = this.#requests.payloadOf(reply.request_id, "usage.report");
    // A metered turn is past its budget only if the host, knowing what it had used, gave it no more.
    if (!this.isMetered) this.#keepTo(this.#budget, this.#usage);
    else if (report !== undefined) this.#keepTo(this.#budget, report.usage);
    this.#requests.reply(reply);
  }

  /** Sends the open requests again, since their replies may have been lost with the previous connection. */
  reconnected(): void {
    this.#requests?.sendAgain();
  }

  getState(): unknown {
    return this.#port.state.get();
  }

  setState(value: unknown): void {
    // A handler that was left behind must not overwrite what the next turn has stored.
    if (this.#ended) throw new Error("turn.state.set was called after the turn had ended.");
    this.#port.state.set(value);
  }

  say(text: string): Promise<void> {
    assertText("turn.say", text);
    if (this.#reason !== undefined) return yieldToEvents();
    this.#stream(text);
    return text === "" ? yieldToEvents() : this.#port.ready();
  }

  progress(activity: string): Promise<void> {
    assertText("turn.progress", activity);
    return this.#tell("turn.progress", { activity: firstBytes(activity, MAX_ERROR_BYTES) });
  }

  async beginModelCall(): Promise<void> {
    if (this.#requests !== undefined) await this.#budgetKnown();
    await this.#tell("turn.started", { nested_turn: true });
    this.signal.throwIfAborted();
  }

  addUsage(input: number, output: number): void {
    if (!isCount(input) || !isCount(output)) {
      throw new TypeError(`turn.addUsage takes whole numbers from 0 up, but got ${input} and ${output}.`);
    }
    this.#usage = {
      input_tokens: Math.min((this.#usage?.input_tokens ?? 0) + input, Number.MAX_SAFE_INTEGER),
      output_tokens: Math.min((this.#usage?.output_tokens ?? 0) + output, Number.MAX_SAFE_INTEGER),
    };
    const ceiling = this.#policy.token_ceiling;
    this.#keepTo(ceiling ?? this.#budget, this.#usage);
    if (ceiling === undefined || this.#reason !== undefined) return;
    this.#requests ??= new OpenRequests(this.#port);
    // Only the budget in the reply matters, and the result has the usage too.
    this.#requests.send("usage.report", { usage: this.#usage }, undefined).catch(() => {});
    void this.#port.ready();
  }

  tokensLeft(): number | undefined {
    return this.#budget === undefined ? undefined : Math.max(0, this.#budget - tokensOf(this.#usage));
  }

  #stream(text: string): void {
    this.#output.add(text);
    for (let start = 0; start < text.length; ) {
      let end = start + MAX_DELTA_UNITS;
      if ((text.charCodeAt(end) & 0xfc00) === 0xdc00) end--;
      this.#port.progress("message.delta", { delta: text.slice(start, end) });
      start = end;
    }
  }

  #isPastBudget(): boolean {
    return this.#budget !== undefined && tokensOf(this.#usage) > this.#budget;
  }

  #keepTo(budget: number | undefined, usage: Usage | undefined): void {
    if (budget !== undefined && tokensOf(usage) > budget) this.cancel("budget");
  }

  /** Waits for every reply that may change the budget, also if the caller of its request has stopped waiting. */
  async #budgetKnown(): Promise<void> {
    while (BUDGET_REQUESTS.some((type) => this.#requests?.has(type))) await this.#requests?.changed();
  }

  #tell<Type extends EventType>(type: Type, payload: EventPayloads[Type]): Promise<void> {
    if (this.#reason !== undefined) return yieldToEvents();
    this.#port.progress(type, payload);
    return this.#port.ready();
  }

  #close(reason: DOMException): void {
    this.#reason ??= reason;
    this.#steering?.close();
    this.#abort?.abort(this.#reason);
    this.#requests?.close(this.#reason);
  }

  #end(outcome: Pick<TurnResult, "status" | "error" | "stack" | "value">): void {
    if (this.#ended) return;
    const canceled = this.#reason !== undefined;
    this.abandon();
    const { output, summary } = this.#output.finish(outcome.value === undefined ? 0 : MAX_VALUE_BYTES);
    this.#port.ended({
      turn_id: this.id,
      command_id: this.commandId,
      status: canceled ? "canceled" : outcome.status,
      cause: this.#cause,
      error: canceled ? undefined : outcome.error,
      stack: canceled ? undefined : outcome.stack,
      output,
      value: canceled ? undefined : outcome.value,
      summary,
      usage: this.#usage,
    });
  }
}

function tokensOf(usage: Usage | undefined): number {
  return (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
}

/** A handler that loops on a promise that is already settled would starve the worker's timers and input. */
function yieldToEvents(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

function assertText(method: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`${method} takes a string, but got ${typeof value}.`);
}
