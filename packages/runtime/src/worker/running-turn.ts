import type {
  Cause,
  EventPayloads,
  EventType,
  RequestPayloads,
  RequestReply,
  RequestResults,
  RequestType,
  Resume,
  StepsListed,
  TurnPolicy,
  TurnResult,
  TurnStart,
  TurnSteer,
  Usage,
} from "@turnwire/protocol";
import { attempt } from "../base/attempt.js";
import type { Secrets } from "../base/secrets.js";
import { fromWireUsage, sumOf, type TokenUsage, toWireUsage } from "../base/usage.js";
import type { AgentState } from "./agent-state.js";
import { MAX_ERROR_BYTES } from "./describe.js";
import { type Settings, timerDelay } from "./launch.js";
import { checkedUsage, ModelCalls } from "./model-calls.js";
import { OpenRequests } from "./open-requests.js";
import { firstBytes, Output, summaryOf, WORST_ESCAPE } from "./output.js";
import { MAX_VALUE_BYTES, valueOfAnswer } from "./returned-value.js";
import { Steering } from "./steering.js";
import { digest, Steps } from "./steps.js";
import { decodeStep, type StoredStep } from "./stored-step.js";
import { ToolCalls } from "./tool-calls.js";
import type { Handler, ModelCallOptions, StepContext, StepOptions, Turn } from "./turn.js";
import { failureOf } from "./turn-failure.js";

/** A delta of this many UTF-16 units fits in a line even if each one is escaped. */
const MAX_DELTA_UNITS = 1024 * 1024;

/** An answer this long is no longer a summing-up, and the result must still have room for the output. */
const MAX_ANSWER_BYTES = 1024 * 1024;

/** A turn that waits to retry reports progress this often, so that no host takes the wait for a stall. */
const RETRY_PROGRESS_MS = 1000;

/** A turn that waits while its handler has a timer looks this often whether that has fired. */
const TIMER_CHECK_MS = 1000;

/** The reply to each of these may change the turn's budget. */
const BUDGET_REQUESTS = ["task.spawn", "task.send", "usage.report"] as const;

const NO_POLICY: Readonly<TurnPolicy> = {};

/** The reason of every signal that is aborted by the end of its turn. Making one costs a stack trace. */
let over: DOMException | undefined;

/** What a turn needs of its session. */
export interface TurnPort {
  readonly state: AgentState;
  readonly secrets: Secrets;
  /** How long a canceled handler may clean up. */
  readonly cleanupMs: number;
  /** Returns the id of the message, which is new unless one is given. */
  send<Type extends EventType>(type: Type, payload: EventPayloads[Type], turnId?: string, id?: string): string;
  /** Writes what has been sent at once. */
  flush(): void;
  /** Settles when the host can take more. */
  ready(): Promise<void>;
  rejectSteer(commandId: string, why: string): void;
  /** How many timers keep the worker's event loop alive. It is 0 for a worker that shares its event loop. */
  countTimers(): number;
  /** Receives the turn's result. It is called exactly once. */
  endTurn(result: TurnResult & { command_id: string }): void;
}

/** Runs the handler for one prompt. Once the turn is over, nothing that the handler does reaches the host. */
export class RunningTurn {
  readonly id: string;
  readonly commandId: string;
  readonly #policy: Readonly<TurnPolicy>;
  readonly #port: TurnPort;
  readonly #output: Output;
  readonly #settings: Settings;
  /** Present if the turn is resumable. */
  readonly #resume: Resume | undefined;
  /** A turn that is not resumable has steps only once its handler runs one. */
  #steps: Steps | undefined;
  #answer: string | undefined;
  /** What the handler has returned, if no delta has carried it. */
  #unstreamed: string | undefined;
  #waitCheck: NodeJS.Immediate | undefined;
  #timerCheck: NodeJS.Timeout | undefined;
  readonly #timersAtStart: number;
  #abort: AbortController | undefined;
  /** Set once the turn is canceled or over. */
  #reason: DOMException | undefined;
  #steering: Steering | undefined;
  #requests: OpenRequests | undefined;
  #toolCalls: ToolCalls | undefined;
  #modelCalls: ModelCalls | undefined;
  #budget: number | undefined;
  #usage: Usage | undefined;
  #cause: Cause | undefined;
  #cleanup: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(
    id: string,
    commandId: string,
    settings: Settings,
    { policy = NO_POLICY, resume }: TurnStart,
    port: TurnPort,
  ) {
    this.id = id;
    this.commandId = commandId;
    this.#policy = policy;
    this.#port = port;
    this.#output = new Output(settings.max_output_bytes, settings.max_output_lines);
    this.#budget = policy.token_budget;
    if (this.#budget !== undefined) this.#usage = { input_tokens: 0, output_tokens: 0 };
    this.#usage = resume?.usage ?? this.#usage;
    this.#settings = settings;
    this.#resume = resume;
    this.#timersAtStart = resume === undefined ? 0 : port.countTimers();
    if (resume !== undefined) this.#steps = this.#newSteps(resume.id);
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
      this.#steering = new Steering({
        taken: (id) => this.#emit("turn.steered", { command_id: id }),
        rejected: (id, why) => this.#port.rejectSteer(id, why),
      });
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

  /** Only the handler keeps the view, so the prompt and the attachments are freed once it has no more use for them. */
  run(handler: Handler, view: Turn): void {
    const start = (): unknown => handler(view);
    const answer = this.#resume === undefined ? attempt(start) : this.#restore(this.#resume).then(start);
    void this.#endWith(answer, view.outputSchema);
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

  takeSteers(): string[] {
    const steps = this.#storedSteps;
    if (steps === undefined) return this.steering.take();
    const isRepeated = steps.isRepeated("steering");
    const { stored, save } = steps.steering();
    return stored?.map(({ text }) => text) ?? (isRepeated ? [] : this.steering.take(save));
  }

  nextSteer(): Promise<string | undefined> {
    const call = this.#storedSteps?.steering();
    if (call?.stored !== undefined) return call.reached().then(() => call.stored?.[0]?.text);
    return this.steering.next(call?.save).finally(() => this.#checkWaiting());
  }

  async step<Value>(
    name: string,
    run: (step: StepContext) => Value | Promise<Value>,
    options?: StepOptions,
  ): Promise<Value> {
    if (typeof name !== "string" || typeof run !== "function") {
      throw new TypeError("turn.step takes the step's name, and a function that runs it.");
    }
    this.#steps ??= this.#newSteps(`${this.#settings.agent_id}-${this.id}`);
    try {
      return (await this.#steps.run(name, run, options)) as Value;
    } finally {
      this.#checkWaiting();
    }
  }

  /** In a resumable turn, each request is a step, and the step's key is its id. So the host acts on it only once. */
  async request<Type extends RequestType>(
    type: Type,
    payload: RequestPayloads[Type],
    signal: AbortSignal | undefined,
  ): Promise<RequestResults[Type]> {
    const send = (step?: StepContext): Promise<RequestResults[Type]> =>
      this.#send(type, payload, signal, step?.idempotencyKey) as Promise<RequestResults[Type]>;
    if (this.#resume === undefined) return send();
    return this.step(`${type} ${digest(JSON.stringify(payload)).slice(0, 12)}`, send);
  }

  reply(reply: RequestReply): void {
    this.#checkWaiting();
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
    this.#checkWaiting();
  }

  getState(): unknown {
    return this.#port.state.get();
  }

  setState(value: unknown): void {
    // A handler that was left behind must not overwrite what the next turn has stored.
    if (this.#ended) throw new Error("turn.state.set was called after the turn had ended.");
    this.#port.state.set(value, this.#resume?.id);
    this.#storedSteps?.noteStateChange();
  }

  setAnswer(text: string): void {
    assertText("turn.setAnswer", text);
    this.#answer = text;
    this.#storedSteps?.noteAnswer(text);
  }

  say(text: string): Promise<void> {
    assertText("turn.say", text);
    if (this.#reason !== undefined) return yieldToEvents();
    const steps = this.#storedSteps;
    if (steps === undefined) this.#stream(text);
    const isSent = steps?.say(text) ?? text !== "";
    this.#checkWaiting();
    return isSent ? this.#port.ready() : yieldToEvents();
  }

  progress(activity: string): Promise<void> {
    assertText("turn.progress", activity);
    return this.#tell("turn.progress", { activity: firstBytes(activity, MAX_ERROR_BYTES) });
  }

  async modelCall<Value>(run: () => Value | Promise<Value>, options?: ModelCallOptions): Promise<Value> {
    if (typeof run !== "function") throw new TypeError("turn.modelCall takes a function that calls the model.");
    return this.#openModelCalls.run((id) => this.beginModelCall(options, id), run);
  }

  /** Resolves to false if an earlier worker of the turn has told the host of this call. */
  async beginModelCall({ model, provider }: ModelCallOptions = {}, id?: string): Promise<boolean> {
    if ([model, provider].some((name) => name !== undefined && typeof name !== "string")) {
      throw new TypeError("The model and the provider of a model call must be strings.");
    }
    if (this.#requests !== undefined) await this.#budgetKnown();
    const isNew = !this.#storedSteps?.isRepeated("progress");
    if (isNew) await this.#tellAgain("turn.started", { nested_turn: true, call_id: id, model, provider });
    this.signal.throwIfAborted();
    return isNew;
  }

  addUsage(given: TokenUsage): void {
    const usage = checkedUsage(given);
    const report = this.#storedSteps?.usageReport(JSON.stringify(usage));
    if (this.#storedSteps !== undefined && report === undefined) return;
    this.#usage = toWireUsage(sumOf(this.#usage && fromWireUsage(this.#usage), usage));
    // The save comes first. Otherwise the host could have the tokens of a call that a resumed turn would add again.
    if (this.#reason === undefined) report?.save();
    this.#openModelCalls.add(usage);
    this.#accountForUsage();
  }

  async waitToRetry(reason: string, delayMs: number): Promise<void> {
    assertText("turn.waitToRetry", reason);
    if (!(Number.isFinite(delayMs) && delayMs >= 0)) {
      throw new TypeError(`turn.waitToRetry takes a reason and the milliseconds to wait, but got ${delayMs}.`);
    }
    const { setTimeout: sleep } = await import("node:timers/promises");
    const delay = timerDelay(Math.ceil(delayMs));
    await this.#tellAgain("turn.retrying", { message: firstBytes(reason, MAX_ERROR_BYTES), delay_ms: delay });
    const timer = setInterval(() => this.#tellAgain("turn.progress", {}), RETRY_PROGRESS_MS);
    try {
      await sleep(delay, undefined, { signal: this.signal });
    } catch {
      throw this.#reason;
    } finally {
      clearInterval(timer);
    }
  }

  tokensLeft(): number | undefined {
    if (this.#budget === undefined) return undefined;
    const left = Math.max(0, this.#budget - tokensOf(this.#usage));
    return this.#storedSteps?.tokensLeft(left) ?? left;
  }

  /** The steps, if the host stores them. */
  get #storedSteps(): Steps | undefined {
    return this.#resume && this.#steps;
  }

  get #openRequests(): OpenRequests {
    this.#requests ??= new OpenRequests({
      request: (type, payload, id) => this.#port.send(type, payload, this.id, id),
      acknowledge: (id) => {
        this.#emit("request.ack", { request_id: id });
        this.#port.flush();
      },
    });
    return this.#requests;
  }

  get #openModelCalls(): ModelCalls {
    this.#modelCalls ??= new ModelCalls((call) => {
      // A canceled turn still tells of tokens. A call that the cancel has cut off stays open, as its tokens are unknown.
      if (this.#ended || (this.#reason !== undefined && call.usage === undefined)) return;
      this.#emit("model.finished", call);
      this.#checkWaiting();
      void this.#port.ready();
    });
    return this.#modelCalls;
  }

  async #endWith(returned: Promise<unknown>, outputSchema: Turn["outputSchema"]): Promise<void> {
    try {
      const answer = await returned;
      this.#storedSteps?.complete();
      if (typeof answer === "string" && this.#reason === undefined) this.#takeReturnedText(answer);
      const value = valueOfAnswer(answer, outputSchema);
      if (this.#isPastBudget()) await this.#budgetKnown();
      this.#end({ status: "succeeded", value });
    } catch (error) {
      this.#end({ status: "failed", ...failureOf(error) });
    }
  }

  #newSteps(id: string): Steps {
    return new Steps(id, {
      throwIfOver: () => this.#throwIfOver(),
      save:
        this.#resume &&
        ((index, value, provisional) => {
          const save = { index, value, provisional: provisional || undefined, usage: this.#usage };
          return this.#openRequests.send("step.save", save, undefined);
        }),
      stream: (text) => {
        if (this.#reason === undefined) this.#stream(text);
      },
      setAnswer: (text) => this.setAnswer(text),
      getState: () => this.getState(),
      setState: (value) => this.#port.state.set(value, id),
      fail: (error) => {
        if (this.#reason === undefined) this.#end({ status: "failed", ...failureOf(error) });
      },
    });
  }

  /** Reads what earlier workers of this turn have stored. */
  async #restore({ id, steps: count }: Resume): Promise<void> {
    const entries: StoredStep[] = [];
    while (entries.length < count) {
      this.#throwIfOver();
      const { steps } = (await this.#openRequests.send(
        "step.list",
        { from: entries.length },
        undefined,
      )) as StepsListed;
      if (steps.length === 0) throw new Error(`The host has only ${entries.length} of the turn's ${count} steps.`);
      for (const value of steps) entries.push(decodeStep(value, this.#port.secrets));
    }
    this.#throwIfOver();
    this.#port.state.rollBack(id);
    this.#steps?.restore(entries);
    const steers = entries.flatMap((entry) => entry.steers ?? []);
    if (steers.length > 0) this.steering.confirm(steers);
    if (this.#isPastBudget()) this.#accountForUsage();
  }

  #emit<Type extends EventType>(type: Type, payload: EventPayloads[Type]): void {
    this.#port.send(type, payload, this.id);
  }

  #throwIfOver(): void {
    if (this.#reason !== undefined) throw this.#reason;
  }

  async #send(type: RequestType, payload: object, given: AbortSignal | undefined, id?: string): Promise<object> {
    if (this.#isPastBudget()) await this.#budgetKnown();
    this.#throwIfOver();
    // The end of the turn settles its requests anyway.
    const signal = given === this.#abort?.signal ? undefined : given;
    if (type === "task.wait" && !signal?.aborted) this.#steering?.withdrawNotices();
    const whole = type === "task.spawn" || type === "task.send" ? { ...payload, usage: this.#usage } : payload;
    this.#checkWaiting();
    return this.#openRequests.send(type, whole, signal, id);
  }

  /** Tells the host, once the handler has come to rest, if all that it does is wait for a person or for tasks. */
  #checkWaiting(): void {
    if (this.#resume === undefined) return;
    this.#waitCheck ??= setImmediate(() => {
      this.#waitCheck = undefined;
      const ids = this.#requests?.longWaits() ?? [];
      if (ids.length === 0 || ids.length !== this.#steps?.open || this.#steering?.hasReader) return;
      // A timer of the handler's, such as a limit on this wait, would be lost with the worker.
      if (this.#port.countTimers() > this.#timersAtStart) this.#checkWaitingLater();
      else this.#emit("turn.waiting", { request_ids: ids });
    });
  }

  #checkWaitingLater(): void {
    this.#timerCheck ??= setTimeout(() => this.#checkWaiting(), TIMER_CHECK_MS).unref();
    this.#timerCheck.refresh();
  }

  /** Cancels a turn that is past its budget, or reports the usage of a metered one. */
  #accountForUsage(): void {
    const ceiling = this.#policy.token_ceiling;
    this.#keepTo(ceiling ?? this.#budget, this.#usage);
    if (ceiling === undefined || this.#reason !== undefined) return;
    // Only the budget in the reply matters, and the result has the usage too.
    this.#openRequests.send("usage.report", { usage: this.#usage }, undefined).catch(() => {});
    void this.#port.ready();
  }

  /** A text that is all of the turn's output needs no delta, unless the result turns out to have no room for it. */
  #takeReturnedText(text: string): void {
    if (this.#resume !== undefined || !this.#output.isEmpty) {
      this.#stream(text);
      return;
    }
    this.#output.add(text);
    this.#unstreamed = text;
  }

  #stream(text: string): void {
    this.#output.add(text);
    this.#sendDeltas((this.#unstreamed ?? "") + text);
    this.#unstreamed = undefined;
  }

  #sendDeltas(text: string): void {
    for (let start = 0; start < text.length; ) {
      let end = start + MAX_DELTA_UNITS;
      if ((text.charCodeAt(end) & 0xfc00) === 0xdc00) end--;
      this.#emit("message.delta", { delta: text.slice(start, end) });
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
    const isRepeated = this.#reason === undefined && this.#storedSteps?.isRepeated("progress");
    return isRepeated ? Promise.resolve() : this.#tellAgain(type, payload);
  }

  /** Sends an event, even if an earlier worker of the turn has sent it too. */
  #tellAgain<Type extends EventType>(type: Type, payload: EventPayloads[Type]): Promise<void> {
    if (this.#reason !== undefined) return yieldToEvents();
    this.#emit(type, payload);
    this.#checkWaiting();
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
    const answer = canceled || outcome.status !== "succeeded" ? undefined : this.#cutAnswer();
    const besideBytes = (outcome.value === undefined ? 0 : MAX_VALUE_BYTES) + (answer?.length ?? 0) * WORST_ESCAPE;
    const { output, summary } = this.#output.finish(besideBytes);
    if (this.#unstreamed !== undefined && this.#unstreamed !== output) this.#sendDeltas(this.#unstreamed);
    // A host takes the output for the answer, and the output of a resumed turn may be longer than this worker knows.
    const hasAnswer = answer !== undefined && (answer !== output || Boolean(this.#resume?.count));
    this.#port.endTurn({
      turn_id: this.id,
      command_id: this.commandId,
      status: canceled ? "canceled" : outcome.status,
      cause: this.#cause,
      error: canceled ? undefined : outcome.error,
      stack: canceled ? undefined : outcome.stack,
      output,
      value: canceled ? undefined : outcome.value,
      answer: hasAnswer ? answer : undefined,
      summary: hasAnswer ? summaryOf(this.#answer?.toWellFormed() ?? "") : summary,
      usage: this.#usage,
    });
  }

  #cutAnswer(): string | undefined {
    if (this.#answer === undefined) return undefined;
    const { max_output_bytes: maxBytes, max_output_lines: maxLines } = this.#settings;
    const text = new Output(Math.min(maxBytes, MAX_ANSWER_BYTES), maxLines);
    text.add(this.#answer);
    return text.finish().output;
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
