import { randomUUID } from "node:crypto";
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { InputError } from "../../../base/input-error.js";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { ERROR_CODES, failure, type Id, type Message, parseLine, result } from "../../acp/messages.js";
import type { AgentIo } from "./agent-io.js";
import { Connection } from "./connection.js";
import { type Ending, Turn, textChunk } from "./turn.js";

const LOGIN = { id: "login", name: "Log in", description: "It succeeds at once." };

/** Keeps each session's updates, so that another process can load it. */
export interface SessionStore {
  create(sessionId: string): void;
  append(sessionId: string, update: object): void;
  /** Returns undefined for a session that the store doesn't have. */
  read(sessionId: string): object[] | undefined;
}

/** What a scripted agent does. */
export interface AgentBehavior {
  /** Acts out one turn. Without an ending, the stop reason is `end_turn`. */
  act(turn: Turn): Promise<Ending | undefined>;
  /** Runs before each request is handled. */
  beforeRequest?(method: string): Promise<void>;
  /** The version of turnwire, for `agentInfo`. */
  version: string;
  /** Default: 1. */
  protocolVersion?: number | undefined;
  /** With a store, the agent offers `session/load`, `session/resume` and `session/close`. */
  store?: SessionStore | undefined;
  /** The agent opens no session until the client has called `authenticate`. */
  login?: boolean | undefined;
}

interface Session {
  /** It aborts the turns that have been asked for so far. */
  cancel: AbortController;
  /** It settles when those turns have ended. */
  idle: Promise<unknown>;
}

class RequestError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** An agent for version 1 of ACP that has no model. Its owner gives it the client's lines, and decides what it does. */
export class ScriptedAgent {
  readonly #connection: Connection;
  readonly #behavior: AgentBehavior;
  readonly #sessions = new Map<string, Session>();
  readonly #handling = new Set<Promise<void>>();
  #loggedIn: boolean;

  constructor(io: AgentIo, behavior: AgentBehavior) {
    this.#connection = new Connection(io);
    this.#behavior = behavior;
    this.#loggedIn = !behavior.login;
  }

  receive(line: string): void {
    if (line.trim() === "") return;
    const parsed = parseLine(line);
    const [message] = parsed?.messages ?? [];
    if (parsed === undefined)
      void this.#connection.send(failure(null, ERROR_CODES.parseError, "The line is not JSON."));
    else if (parsed.batch || message === undefined || message.kind === "invalid")
      void this.#connection.send(
        failure(null, ERROR_CODES.invalidRequest, "The line is not one JSON-RPC 2.0 message."),
      );
    else this.#take(message);
  }

  /** Cancels every turn, and resolves once each request has been answered. */
  async close(): Promise<void> {
    for (const session of this.#sessions.values()) session.cancel.abort();
    await Promise.all(this.#handling);
    await this.#connection.flush();
  }

  #take(message: Exclude<Message, { kind: "invalid" }>): void {
    if (message.kind === "response") {
      this.#connection.answered(message.id, message.error ? { error: message.error } : { result: message.result });
    } else if (message.kind === "request") {
      const handled = this.#respond(message.id, message.method, fieldsOf(message.params));
      this.#handling.add(handled);
      void handled.then(() => this.#handling.delete(handled));
    } else if (message.method === "session/cancel") {
      const session = this.#sessions.get(textOf(fieldsOf(message.params).sessionId) ?? "");
      session?.cancel.abort();
      if (session !== undefined) session.cancel = new AbortController();
    }
  }

  async #respond(id: Id, method: string, params: Fields): Promise<void> {
    let line: string;
    try {
      // A prompt is taken at once, so that a cancel in the same write finds it.
      if (method !== "session/prompt") await this.#behavior.beforeRequest?.(method);
      line = result(id, await this.#handle(method, params));
    } catch (error) {
      const usual = error instanceof InputError ? ERROR_CODES.invalidParams : ERROR_CODES.internalError;
      line = failure(id, error instanceof RequestError ? error.code : usual, (error as Error).message);
    }
    await this.#connection.send(line);
  }

  #handle(method: string, params: Fields): object | Promise<object> {
    const { store } = this.#behavior;
    if (method === "initialize") return this.#initialize(params);
    if (method === "authenticate") return this.#authenticate(params);
    if (method === "session/new") return this.#create(params);
    if (method === "session/prompt") return this.#prompt(params);
    if (store !== undefined && method === "session/load") return this.#reopen(store, params, true);
    if (store !== undefined && method === "session/resume") return this.#reopen(store, params, false);
    if (store !== undefined && method === "session/close") return this.#closeSession(params);
    throw new RequestError(ERROR_CODES.methodNotFound, "Method not found");
  }

  #initialize(params: Fields): object {
    if (!Number.isInteger(params.protocolVersion))
      throw new RequestError(ERROR_CODES.invalidParams, "protocolVersion must be a whole number.");
    const { protocolVersion = 1, version, store, login } = this.#behavior;
    return {
      protocolVersion,
      agentCapabilities: store ? { loadSession: true, sessionCapabilities: { resume: {}, close: {} } } : {},
      authMethods: login ? [LOGIN] : [],
      agentInfo: { name: "turnwire", version },
    };
  }

  #authenticate({ methodId }: Fields): object {
    if (!this.#behavior.login || methodId !== LOGIN.id)
      throw new RequestError(ERROR_CODES.invalidParams, "methodId must be the id of one of the agent's authMethods.");
    this.#loggedIn = true;
    return {};
  }

  #create(params: Fields): object {
    this.#checkSetup(params);
    const sessionId = randomUUID();
    this.#behavior.store?.create(sessionId);
    this.#open(sessionId);
    return { sessionId };
  }

  async #reopen(store: SessionStore, params: Fields, replays: boolean): Promise<object> {
    this.#checkSetup(params);
    const sessionId = textOf(params.sessionId) ?? "";
    const updates = store.read(sessionId);
    if (updates === undefined) throw new RequestError(ERROR_CODES.notFound, "Session not found");
    for (const update of replays ? updates : []) await this.#connection.notify("session/update", { sessionId, update });
    if (!this.#sessions.has(sessionId)) this.#open(sessionId);
    return {};
  }

  async #closeSession(params: Fields): Promise<object> {
    const { sessionId, session } = this.#sessionOf(params);
    this.#sessions.delete(sessionId);
    session.cancel.abort();
    await session.idle;
    // The canceled prompts are answered first.
    await nextTurnOfLoop();
    return {};
  }

  /** A prompt that comes during a turn waits for that turn to end. */
  async #prompt(params: Fields): Promise<object> {
    const { sessionId, session } = this.#sessionOf(params);
    if (!Array.isArray(params.prompt))
      throw new RequestError(ERROR_CODES.invalidParams, "prompt must be a list of content blocks.");
    const prompt = params.prompt.map((block) => textOf(fieldsOf(block).text) ?? "").join("");
    const { signal } = session.cancel;
    const remember = (update: object): void => this.#behavior.store?.append(sessionId, update);
    const acted = session.idle.then(async () => {
      await nextTurnOfLoop();
      remember(textChunk("user_message_chunk", prompt));
      return this.#behavior.act(new Turn(this.#connection, { sessionId, prompt, signal }, remember));
    });
    session.idle = acted.catch(() => {}).then(() => nextTurnOfLoop());
    const ending = await acted;
    if (signal.aborted) return { stopReason: "cancelled" };
    if (ending !== undefined && "error" in ending) throw new RequestError(ERROR_CODES.internalError, ending.error);
    return ending ?? { stopReason: "end_turn" };
  }

  #checkSetup({ cwd }: Fields): void {
    if (!this.#loggedIn) throw new RequestError(ERROR_CODES.authRequired, "Authentication required");
    if (typeof cwd !== "string") throw new RequestError(ERROR_CODES.invalidParams, "cwd must be a path.");
  }

  #open(sessionId: string): void {
    this.#sessions.set(sessionId, { cancel: new AbortController(), idle: Promise.resolve() });
  }

  #sessionOf(params: Fields): { sessionId: string; session: Session } {
    const sessionId = textOf(params.sessionId) ?? "";
    const session = this.#sessions.get(sessionId);
    if (session === undefined) throw new RequestError(ERROR_CODES.notFound, "Session not found");
    return { sessionId, session };
  }
}
