import {
  type AgentExited,
  CAUSES,
  type Counters,
  decode,
  type EventPayloads,
  type EventType,
  encode,
  type Frame,
  type Message,
  ORIGINS,
  type TurnResult,
  validate,
} from "@turnwire/protocol";
import { type Settings, timerDelay } from "./launch.js";
import { RunningTurn } from "./running-turn.js";
import type { Handler } from "./turn.js";

/** Where a session's lines go. */
export interface EventSink {
  write(line: string): void;
  flush(): void;
  /** Settles when the reader can take more. */
  ready(): Promise<void>;
}

/** The worker's side of the core protocol. It knows nothing of processes, signals or transports. */
export class Session {
  /** Settles once agent.exited has been written to the sink. */
  readonly exited: Promise<void>;
  readonly #settings: Settings;
  readonly #handler: Handler;
  readonly #sink: EventSink;
  readonly #cleanupMs: number;
  readonly #counters: Counters;
  readonly #usedCommandIds = new Set<string>();
  /** Keeps ids apart across restarts. It need not be unguessable, and node:crypto is slow to load. */
  readonly #idPrefix = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
  #messages = 0;
  #turns = 0;
  #turn: RunningTurn | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #stopping: AgentExited | undefined;
  #closed = false;
  #onExited: () => void = () => {};

  constructor(settings: Settings, handler: Handler, sink: EventSink, cleanupMs: number) {
    this.#settings = settings;
    this.#handler = handler;
    this.#sink = sink;
    this.#cleanupMs = cleanupMs;
    this.#counters = { lifetime_turns: settings.lifetime_turns, current_run_turns: settings.current_run_turns };
    this.exited = new Promise((resolve) => {
      this.#onExited = resolve;
    });
  }

  open(about: { version?: string; model?: string; cwd?: string }): void {
    this.#send("agent.ready", { ...this.#counters, max_turns: this.#settings.max_turns, ...about });
    this.#heartbeat = setInterval(() => this.beat(), timerDelay(this.#settings.heartbeat_ms));
  }

  beat(): void {
    this.#send("agent.heartbeat", {});
  }

  receive(frame: Frame): void {
    const decoded = decode(frame);
    if (decoded.kind === "message") this.#dispatch(decoded.message);
    else if (decoded.kind === "invalid") this.#send("error", { message: `Not a message: ${decoded.reason}.` });
  }

  /** The first reason wins. */
  stop(exit: AgentExited): void {
    if (this.#stopping !== undefined) return;
    this.#stopping = exit;
    if (this.#turn === undefined) this.#close(exit);
    else this.#turn.cancel(undefined, this.#cleanupMs);
  }

  #dispatch(message: Message): void {
    const { type } = message;
    if (type === "turn.start") {
      this.#start(message);
    } else if (type === "agent.ping") {
      this.beat();
    } else if (type === "turn.cancel") {
      const cancel = validate(type, message.payload);
      if (!cancel.ok) this.#send("error", { message: `${type}: ${cancel.message}.` });
      else if (!message.turn_id || message.turn_id === this.#turn?.id) {
        this.#turn?.cancel(known(CAUSES, cancel.value.cause), this.#cleanupMs);
      }
    } else if (type === "agent.shutdown") {
      const shutdown = validate(type, message.payload);
      if (shutdown.ok) this.stop({ reason: "shutdown", origin: known(ORIGINS, shutdown.value.origin) });
      else this.#send("error", { message: `${type}: ${shutdown.message}.` });
    } else {
      this.#send("error", { message: `Unknown command ${JSON.stringify(type.slice(0, 100))}.` });
    }
  }

  #start(message: Message): void {
    const commandId = typeof message.message_id === "string" ? message.message_id : "";
    if (this.#usedCommandIds.has(commandId)) return;
    const start = validate("turn.start", message.payload);
    if (!start.ok) {
      this.#refuse(commandId, "invalid_payload", `turn.start: ${start.message}.`);
      return;
    }
    if (this.#turn !== undefined || this.#stopping !== undefined) {
      this.#refuse(commandId, "busy", "The worker is busy. Send the turn again after agent.idle.");
      return;
    }
    if (commandId !== "") this.#usedCommandIds.add(commandId);
    const turnId = `t-${this.#idPrefix}-${++this.#turns}`;
    const { max_turns: maxTurns } = this.#settings;
    if (start.value.new_run) this.#counters.current_run_turns = 0;
    if (maxTurns > 0 && this.#counters.current_run_turns >= maxTurns) {
      const error = {
        code: "turn_rejected",
        message: `The run has used its ${maxTurns} turns. Send new_run to go on.`,
      };
      this.#refuse(commandId, "max_turns", error.message);
      this.#settle({ turn_id: turnId, command_id: commandId, status: "failed", error });
    } else {
      this.#admit(turnId, commandId, start.value.prompt);
    }
  }

  #admit(turnId: string, commandId: string, prompt: string): void {
    const counters = this.#counters;
    counters.lifetime_turns = Math.min(counters.lifetime_turns + 1, Number.MAX_SAFE_INTEGER);
    counters.current_run_turns = Math.min(counters.current_run_turns + 1, Number.MAX_SAFE_INTEGER);
    // The turn is registered before the handler's first await, so a cancel in the same write finds it.
    this.#turn = new RunningTurn(turnId, commandId, this.#settings, {
      progress: (type, payload) => this.#send(type, payload, turnId),
      ready: () => this.#sink.ready(),
      ended: (result) => this.#settle(result),
    });
    const started = { turn_id: turnId, command_id: commandId, step: counters.lifetime_turns, ...counters };
    this.#send("turn.started", started, turnId);
    // The handler may compute for a long time before it first yields.
    this.#sink.flush();
    void this.#turn.run(this.#handler, prompt);
  }

  #refuse(commandId: string, reason: "busy" | "max_turns" | "invalid_payload", message: string): void {
    this.#send("error", { message, code: "turn_rejected", reason, command_id: commandId });
  }

  #settle(result: TurnResult): void {
    this.#turn = undefined;
    this.#send("turn.result", result, result.turn_id);
    if (this.#stopping !== undefined) this.#close(this.#stopping);
    else this.#send("agent.idle", { turn_id: result.turn_id, ...this.#counters }, result.turn_id);
  }

  #close(exit: AgentExited): void {
    clearInterval(this.#heartbeat);
    this.#send("agent.exited", exit);
    this.#closed = true;
    this.#onExited();
  }

  #send<Type extends EventType>(type: Type, payload: EventPayloads[Type], turnId?: string): void {
    if (this.#closed) return;
    this.#sink.write(
      encode({
        version: 1,
        type,
        message_id: `${this.#idPrefix}-${++this.#messages}`,
        agent_id: this.#settings.agent_id,
        timestamp: new Date().toISOString(),
        turn_id: turnId,
        payload,
      }),
    );
  }
}

function known<Name extends string>(names: readonly Name[], value: string | undefined): Name | undefined {
  return names.find((name) => name === value);
}
