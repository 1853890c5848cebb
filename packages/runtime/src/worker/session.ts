import type { Socket } from "node:net";
import {
  type AgentExited,
  CAUSES,
  type CommandPayloads,
  type CommandType,
  type Counters,
  decode,
  type EventPayloads,
  type EventType,
  type Frame,
  type Message,
  ORIGINS,
  type TurnResult,
  type TurnStart,
  validate,
} from "@turnwire/protocol";
import { maskMessage } from "../base/mask-message.js";
import { Secrets } from "../base/secrets.js";
import { AgentState, type StateCell } from "./agent-state.js";
import type { EventSink } from "./event-stream.js";
import { Journal } from "./journal.js";
import { type Settings, timerDelay } from "./launch.js";
import { REPLAY_BYTES, ReplaySink } from "./replay-sink.js";
import { RunningTurn, type TurnPort } from "./running-turn.js";
import { timestamp } from "./timestamp.js";
import { withinTrace } from "./tracing.js";
import type { Handler, HandlerOptions } from "./turn.js";
import { viewOf } from "./turn-view.js";

/** How many pieces of output are written singly in one turn of the event loop. Later ones are written together. */
const UNBATCHED = 16;

/** What a session says of itself, and how it treats its handler. */
export interface SessionOptions extends HandlerOptions {
  version?: string;
  model?: string;
  cwd?: string;
  cleanupMs?: number;
  dedupe?: boolean;
  stateCell?: StateCell;
  without?: readonly string[];
  /** Default: those that the environment of this process or thread names. */
  secrets?: Secrets;
  /** Whether the worker has an event loop to itself, as a process or a thread does. */
  hasOwnLoop?: boolean;
  /** Called once agent.exited has been written to the sink. */
  onExit(): void;
}

/** The worker's side of the protocol. It knows nothing of processes or signals. */
export class Session implements TurnPort {
  readonly state: AgentState;
  readonly secrets: Secrets;
  readonly #settings: Settings;
  readonly #handler: Handler;
  readonly #sink: EventSink;
  readonly #replay: ReplaySink | undefined;
  readonly #options: SessionOptions;
  readonly #counters: Counters;
  readonly #journal: Journal;
  /** This prefix keeps ids unique across restarts. It need not be unguessable, and node:crypto is slow to load. */
  readonly #idPrefix = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
  #messages = 0;
  #turns = 0;
  #burst = 0;
  #turn: RunningTurn | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #stopping: AgentExited | undefined;
  #closed = false;

  constructor(settings: Settings, handler: Handler, sink: EventSink, options: SessionOptions) {
    this.#settings = settings;
    this.#handler = handler;
    this.#sink = sink;
    this.#replay = sink instanceof ReplaySink ? sink : undefined;
    this.#options = options;
    this.secrets = options.secrets ?? Secrets.fromEnvironment();
    this.#journal = new Journal(options.dedupe === false ? undefined : settings.state_dir);
    this.state = new AgentState(settings.state_dir, this.secrets, options.stateCell);
    this.#counters = { lifetime_turns: settings.lifetime_turns, current_run_turns: settings.current_run_turns };
  }

  open(): this {
    const { version, model, cwd, resumable, attachments } = this.#options;
    const kept = [...(this.#journal.durable ? ["dedupe"] : []), ...(this.#replay ? ["replay"] : [])];
    this.send("agent.ready", {
      max_turns: this.#settings.max_turns,
      ...this.#counters,
      capabilities: [
        ...kept,
        ...["steer", "policy", "delegate", "approve", "meter", "typed"].filter((name) => this.#lists(name)),
        ...(resumable ? ["resume"] : []),
        ...(attachments ? ["attachments"] : []),
      ],
      replay_bytes: this.#replay && REPLAY_BYTES,
      version,
      model,
      cwd,
    });
    this.#heartbeat = setInterval(() => this.send("agent.heartbeat", {}), timerDelay(this.#settings.heartbeat_ms));
    return this;
  }

  /** `connection` is the inbox connection that brought the line. */
  receive(frame: Frame, connection?: Socket): void {
    if (this.#closed) return;
    const decoded = decode(frame);
    if (decoded.kind === "message") this.#dispatch(decoded.message, connection);
    else if (decoded.kind === "invalid") this.send("error", { message: `Not a message: ${decoded.reason}.` });
  }

  /** Call this when the host has made a new connection to the inbox. */
  reconnected(): void {
    this.#turn?.reconnected();
  }

  /** Falls silent at once and writes nothing more, as a killed process would. */
  abandon(): void {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    this.#turn?.abandon();
  }

  /** Cancels the running turn and then exits. If it is called again, the first reason stays. */
  stop(exit: AgentExited): void {
    if (this.#stopping !== undefined) return;
    this.#stopping = exit;
    if (this.#turn === undefined) this.#close(exit);
    else this.#turn.cancel(undefined);
  }

  get cleanupMs(): number {
    return this.#options.cleanupMs ?? 1000;
  }

  send<Type extends EventType>(type: Type, payload: EventPayloads[Type], turnId?: string, id?: string): string {
    this.#messages++;
    const message: Message & { message_id: string } = {
      version: 1,
      type,
      message_id: id ?? `${this.#idPrefix}-${this.#messages}`,
      agent_id: this.#settings.agent_id,
      timestamp: timestamp(),
      turn_id: turnId,
      seq: this.#replay && this.#messages,
      payload,
    };
    if (!this.#closed) this.#sink.send(message);
    return message.message_id;
  }

  flush(): void {
    this.#sink.flush();
  }

  /** A handler may block or die before the event loop turns, so only a burst waits to be written in batches. */
  ready(): Promise<void> {
    if (this.#burst === 0) setImmediate(() => this.#endBurst());
    if (++this.#burst <= UNBATCHED) this.#sink.flush();
    return this.#sink.ready();
  }

  rejectSteer(commandId: string, message: string): void {
    this.send("error", { message, code: "steer_rejected", command_id: commandId });
  }

  countTimers(): number {
    return this.#options.hasOwnLoop ? process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length : 0;
  }

  endTurn(result: TurnResult & { command_id: string }): void {
    this.#journal.settle(result.command_id, maskMessage(this.secrets, { payload: result }).payload);
    this.#settle(result);
  }

  #lists(capability: string): boolean {
    if (capability === "meter" && !this.#lists("policy")) return false;
    return !this.#options.without?.includes(capability);
  }

  #dispatch(message: Message, connection: Socket | undefined): void {
    const { type, payload } = message;
    const id = typeof message.message_id === "string" ? message.message_id : "";
    const target = !message.turn_id || message.turn_id === this.#turn?.id ? this.#turn : undefined;
    if (type === "turn.start") {
      this.#start(id, payload);
    } else if (type === "agent.ping") {
      this.send("agent.heartbeat", {});
    } else if (type === "turn.cancel") {
      this.#ifValid(type, payload, ({ cause }) => target?.cancel(known(CAUSES, cause)));
    } else if (type === "agent.shutdown") {
      this.#ifValid(type, payload, ({ origin }) => this.stop({ reason: "shutdown", origin: known(ORIGINS, origin) }));
    } else if (type === "turn.steer" && this.#lists("steer")) {
      const steer = validate(type, payload);
      if (!steer.ok) this.rejectSteer(id, `${type}: ${steer.message}.`);
      else if (id === "") this.rejectSteer(id, "A steer needs a message_id.");
      else if (target === undefined) this.rejectSteer(id, "That turn is not running.");
      else target.steer(id, steer.value);
    } else if (
      type === "request.reply" &&
      (this.#lists("meter") || this.#options.resumable || this.#lists("delegate") || this.#lists("approve"))
    ) {
      this.#ifValid(type, payload, (reply) => this.#turn?.reply(reply));
    } else if (type === "agent.ack" && this.#replay) {
      this.#ifValid(type, payload, ({ seq }) => this.#replay?.ack(seq));
    } else if (type === "agent.attach" && this.#replay && connection) {
      this.#ifValid(type, payload, ({ after }) => this.#replay?.attach(connection, after));
    } else {
      this.send("error", { message: `Unknown command ${JSON.stringify(type.slice(0, 100))}.` });
    }
  }

  #ifValid<Type extends CommandType>(
    type: Type,
    payload: unknown,
    handle: (valid: CommandPayloads[Type]) => void,
  ): void {
    const checked = validate(type, payload);
    if (checked.ok) handle(checked.value as CommandPayloads[Type]);
    else this.send("error", { message: `${type}: ${checked.message}.` });
  }

  #start(commandId: string, payload: unknown): void {
    const earlier = this.#journal.get(commandId);
    const resume = this.#options.resumable ? (payload as Partial<TurnStart> | null)?.resume : undefined;
    if (earlier !== undefined && !(resume && this.#journal.isInherited(commandId))) {
      if (this.#journal.durable) this.send("turn.duplicate", { command_id: commandId, ...earlier });
      return;
    }
    const start = validate("turn.start", payload);
    if (!start.ok) {
      this.#refuse(commandId, "invalid_payload", `turn.start: ${start.message}.`);
      return;
    }
    if (this.#turn !== undefined || this.#stopping !== undefined) {
      this.#refuse(commandId, "busy", "The worker is busy. Send the turn again after agent.idle.");
      return;
    }
    this.#journal.forget(start.value.settled ?? []);
    const turnId = `t-${this.#idPrefix}-${++this.#turns}`;
    const { max_turns: maxTurns } = this.#settings;
    const isResumed = Boolean(resume?.count);
    if (start.value.new_run && !isResumed) this.#counters.current_run_turns = 0;
    if (!isResumed && maxTurns > 0 && this.#counters.current_run_turns >= maxTurns) {
      const error = {
        code: "turn_rejected",
        message: `The run has used its ${maxTurns} turns. Send new_run to go on.`,
      };
      const result: TurnResult = { turn_id: turnId, command_id: commandId, status: "failed", error };
      // A host takes a result without usage to have spent the whole budget.
      if (start.value.policy?.token_budget !== undefined) result.usage = { input_tokens: 0, output_tokens: 0 };
      this.#journal.settle(commandId, result);
      this.#refuse(commandId, "max_turns", error.message);
      this.#settle(result);
    } else {
      start.value.resume = resume;
      this.#admit(turnId, commandId, start.value);
    }
  }

  #admit(turnId: string, commandId: string, start: TurnStart): void {
    let handler = withinTrace(this.#handler, start);
    try {
      this.#journal.admit(commandId, turnId);
    } catch (error) {
      const why = `The turn was not run, because it could not be written down: ${(error as Error).message}`;
      handler = () => Promise.reject(new Error(why));
    }
    const counters = this.#counters;
    if (!start.resume?.count) {
      counters.lifetime_turns = Math.min(counters.lifetime_turns + 1, Number.MAX_SAFE_INTEGER);
      counters.current_run_turns = Math.min(counters.current_run_turns + 1, Number.MAX_SAFE_INTEGER);
    }
    const { lifetime_turns, current_run_turns } = counters;
    const started = { turn_id: turnId, command_id: commandId, step: lifetime_turns, lifetime_turns, current_run_turns };
    this.send("turn.started", started, turnId);
    // The handler may compute for a long time before it first yields.
    this.#sink.flush();
    // The turn is registered before the handler's first await, so a cancel in the same write finds it.
    this.#turn = new RunningTurn(turnId, commandId, this.#settings, start, this);
    this.#turn.run(handler, viewOf(this.#turn, start, this.#settings, this.secrets, this.#options));
  }

  #endBurst(): void {
    this.#burst = 0;
  }

  #refuse(commandId: string, reason: "busy" | "max_turns" | "invalid_payload", message: string): void {
    this.send("error", { message, code: "turn_rejected", reason, command_id: commandId });
  }

  #settle(result: TurnResult): void {
    this.#turn = undefined;
    this.send("turn.result", result, result.turn_id);
    if (this.#stopping !== undefined) this.#close(this.#stopping);
    else this.send("agent.idle", { turn_id: result.turn_id, ...this.#counters }, result.turn_id);
    this.#sink.flush();
  }

  #close(exit: AgentExited): void {
    clearInterval(this.#heartbeat);
    this.send("agent.exited", exit);
    this.#closed = true;
    this.#journal.close();
    this.#options.onExit();
  }
}

function known<Name extends string>(names: readonly Name[], value: string | undefined): Name | undefined {
  return names.find((name) => name === value);
}
