import { resolve } from "node:path";
import type { Abortable } from "../base/abortable.js";
import { abortable } from "../base/abortable.js";
import { attempt } from "../base/attempt.js";
import { HostError } from "../base/errors.js";
import { activeTrace } from "../base/open-telemetry.js";
import { SchemaSources } from "../base/schema-sources.js";
import { type JsonSchema, withParsedValue } from "../base/standard-schema.js";
import type { HostEvent, Outcome, TurnEntry } from "../base/values.js";
import { encodeAttachments } from "./attachments.js";
import type { Ask, Call, CallResults, Method } from "./calls.js";
import { createCoordinatorHandle } from "./coordinator.js";
import type { Agent, CancelOptions, EventOptions, Host, SendOptions, TurnHandle, TurnsOptions } from "./host.js";
import { ParsedOutcomes } from "./parsed-outcomes.js";
import { parseOutputSchema } from "./schemas.js";

/** Builds the public `Host` object from a host's calls. A host in this process shares its `sources`. */
export function createHostHandle(call: Call, close: Host["close"], sources: SchemaSources = new SchemaSources()): Host {
  const ask: Ask = (method, params, given) =>
    attempt(() => {
      if (given === undefined) return call(method, params);
      const { signal, ...options } = given;
      signal?.throwIfAborted();
      return call(method, Object.assign(options, params), signal);
    });
  const parsed = new ParsedOutcomes(ask, sources);
  return {
    async spawn(definition, options = {}) {
      // Store an absolute path, so that it means the same to a later host in another directory.
      const isCommand = typeof definition === "object" && definition !== null;
      const inline = isCommand ? definition : undefined;
      const schema = inline && schemaOf(inline, "spawn");
      const fixed = inline ? { ...inline, cwd: absolute(inline.cwd ?? "."), ...schema } : definition;
      const spawned = ask("spawn", { definition: fixed, cwd: absolute(options.cwd) }, options);
      const source = schema && { given: inline?.outputSchema, json: schema.outputSchema };
      const id = await (source ? sources.keep("", source, spawned, (agentId) => ({ agentId })) : spawned);
      return createAgentHandle(ask, parsed, id);
    },
    async get(id, options) {
      try {
        await ask("info", { agentId: id }, options);
        return createAgentHandle(ask, parsed, id);
      } catch (error) {
        if (error instanceof HostError && error.code === "unknown_agent") return undefined;
        throw error;
      }
    },
    list: (options) => ask("list", {}, options),
    usage: (options) => ask("usage", {}, options),
    stopSession: (session, options) => ask("stopSession", { session }, options),
    events: (options) => iterateEvents(ask, parsed, undefined, options),
    async coordinator(options) {
      const opened = await ask("coordinator", { cwd: absolute(options?.cwd) }, options);
      return createCoordinatorHandle(ask, options.id, opened, sources);
    },
    approvals: (options) => ask("approvals", {}, options),
    decide: async (approvalId, decision, options) => void (await ask("decide", { approvalId, decision }, options)),
    closeTopic: async (scope, options) => void (await ask("closeTopic", { ...scope }, options)),
    async prune({ onSkip, ...options } = {}) {
      const { removed, skipped } = await ask("prune", {}, options);
      if (!options.dryRun) sources.forget(removed);
      for (const agent of skipped) onSkip?.(agent);
      return removed;
    },
    checkInvariants: (options) => ask("checkInvariants", {}, options),
    close,
    [Symbol.asyncDispose ?? Symbol.for("nodejs.asyncDispose")]: () => close(),
  } as Host;
}

function createAgentHandle(ask: Ask, parsed: ParsedOutcomes, agentId: string): Agent {
  return {
    id: agentId,
    async send<Value>(prompt: string, options?: SendOptions<Value>) {
      const params = { agentId, prompt, trace: activeTrace() };
      const inputs = options && encodedInputs(options);
      let sent = ask("send", Object.assign(params, inputs), options);
      if (inputs?.outputSchema !== undefined) {
        const source = { given: options?.outputSchema, json: inputs.outputSchema };
        sent = parsed.sources.keep(agentId, source, sent, (commandId) => ({ agentId, commandId }));
      }
      const turn = new SentTurn<Value>(ask, parsed, agentId, await sent, options?.outputSchema);
      // Ask for the outcome at once, so that the handle has it even if the store drops it before the caller looks.
      void turn.result;
      return turn;
    },
    turn: (commandId) => new SentTurn(ask, parsed, agentId, commandId),
    steer: async (text, options) => void (await ask("steer", { agentId, text }, options)),
    cancel: async (options) => void (await ask("cancel", { agentId }, options)),
    stop: async (options) => void (await ask("stop", { agentId }, options)),
    settled: async (options) => parsed.ofSettled(agentId, await ask("settled", { agentId }, options)),
    info: (options) => ask("info", { agentId }, options),
    turns: (options) => iterateTurns(ask, parsed, agentId, options),
    events: (options) => iterateEvents(ask, parsed, agentId, options),
  };
}

/**
 * The handle of a turn. It is a class because a host may have thousands, and an object literal with a getter uses much
 * more memory.
 */
class SentTurn<Value> implements TurnHandle<Value> {
  readonly agentId: string;
  readonly commandId: string;
  readonly #ask: Ask;
  readonly #parsed: ParsedOutcomes;
  readonly #schema: unknown;
  #result: Promise<Outcome<Value>> | undefined;

  constructor(ask: Ask, parsed: ParsedOutcomes, agentId: string, commandId: string, schema?: unknown) {
    this.#schema = schema;
    this.#ask = ask;
    this.#parsed = parsed;
    this.agentId = agentId;
    this.commandId = commandId;
  }

  get result(): Promise<Outcome<Value>> {
    this.#result ??= ignoreUnhandled(this.#outcome());
    return this.#result;
  }

  wait(options?: Abortable): Promise<Outcome<Value>> {
    return this.#result ? abortable(this.#result, options?.signal) : this.#outcome(options);
  }

  async cancel(options?: CancelOptions): Promise<void> {
    await this.#call("cancel", options);
  }

  #outcome(options?: Abortable): Promise<Outcome<Value>> {
    const stored = this.#call("outcome", options) as Promise<Outcome<Value>>;
    if (this.#schema !== undefined) return stored.then((outcome) => withParsedValue(outcome, this.#schema));
    if (this.#parsed.sources.isEmpty) return stored;
    return stored.then((outcome) => this.#parsed.ofTurn(this.agentId, this.commandId, outcome));
  }

  #call<Name extends Method>(method: Name, options?: Abortable): Promise<CallResults[Name]> {
    return this.#ask(method, { agentId: this.agentId, commandId: this.commandId }, options);
  }
}

/**
 * Iterates over the event log. Each page is read only when the listener wants it, so a slow listener costs the host
 * nothing.
 */
function iterateEvents(
  ask: Ask,
  parsed: ParsedOutcomes,
  agentId: string | undefined,
  options: EventOptions = {},
): AsyncIterable<HostEvent> {
  // "Now" is the time of this call, and not of the first iteration.
  const now = options.after === "now" ? ignoreUnhandled(ask("events", { agentId, follow: false }, options)) : undefined;
  return {
    async *[Symbol.asyncIterator]() {
      let after = (await now)?.cursor ?? options.after;
      let end = Number.POSITIVE_INFINITY;
      do {
        const page = await ask("events", { agentId, after }, options).catch((error: unknown) => {
          // A followed log ends with its host. A listener in the background must not take the process down for that.
          if (options.follow === false || !(error instanceof HostError && error.code === "host_closed")) throw error;
        });
        if (page === undefined) return;
        if (options.follow === false || page.events.length === 0) end = Math.min(end, page.newest);
        yield* parsed.sources.isEmpty ? page.events : parsed.events(page.events);
        after = page.cursor;
      } while (after < end);
    },
  };
}

function iterateTurns(
  ask: Ask,
  parsed: ParsedOutcomes,
  agentId: string,
  options: TurnsOptions = {},
): AsyncIterable<TurnEntry> {
  return {
    async *[Symbol.asyncIterator]() {
      const rest = { ...options };
      do {
        const page = await ask("turns", { agentId }, rest);
        const last = page.at(-1);
        if (last === undefined) return;
        rest[rest.newestFirst ? "before" : "after"] = last.cursor;
        if (rest.limit !== undefined) rest.limit -= page.length;
        yield* parsed.sources.isEmpty ? page : parsed.entries(page);
      } while (rest.limit !== 0);
    },
  };
}

/** Keeps a rejection from ending the process when nobody awaits the promise. */
function ignoreUnhandled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

/** Converts an output schema before the call, because a Standard Schema can't travel over the control socket. */
function schemaOf(
  { outputSchema }: { outputSchema?: unknown },
  call: string,
): { outputSchema: JsonSchema } | undefined {
  return outputSchema === undefined
    ? undefined
    : { outputSchema: parseOutputSchema(outputSchema, `${call}: outputSchema`) };
}

/** The options of a send that travel in another form than the caller's. */
function encodedInputs(options: SendOptions<unknown>): { outputSchema?: JsonSchema } {
  const files = options.attachments && { attachments: encodeAttachments(options.attachments) };
  return { ...schemaOf(options, "send"), ...files };
}

function absolute(path: string | undefined): string | undefined {
  return typeof path === "string" && path !== "" ? resolve(path) : path;
}
