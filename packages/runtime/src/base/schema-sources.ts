// Only a JSON Schema travels and is stored. This keeps the Standard Schemas that one process has given to one host, so
// that the process can apply them wherever it reads an outcome, and a host in that process before it stores one.
import { isStandard, type JsonSchema, type StandardSchema } from "./standard-schema.js";

/** The schemas of this many ended turns and tasks are kept. One that a caller builds for each send is not small. */
const MAX_KEPT = 1000;

/** What a schema binds: one turn, or without `commandId` each turn of the agent that has no schema of its own. */
export interface Bound {
  agentId: string;
  commandId?: string;
}

/** A schema that a caller has given. */
export interface Source extends Bound {
  json: JsonSchema;
  /** Absent if the caller gave a JSON Schema. */
  standard?: StandardSchema;
}

export class SchemaSources {
  readonly #sources = new Map<string, Source>();
  readonly #calls = new Map<string, Set<Promise<unknown>>>();
  readonly #isOpen: (bound: Bound) => boolean;

  /** The schemas for which `isOpen` holds are kept however many there are. */
  constructor(isOpen: (bound: Bound) => boolean = () => false) {
    this.#isOpen = isOpen;
  }

  /** Whether this process has given no Standard Schema, so that no outcome needs a look-up. */
  get isEmpty(): boolean {
    return this.#sources.size + this.#calls.size === 0;
  }

  /** Keeps the schema of a call to or by the agent `ownerId`, once the call's result has said what the schema binds. */
  keep<Result>(
    ownerId: string,
    { given, json }: { given: unknown; json: JsonSchema },
    call: Promise<Result>,
    boundOf: (result: Result) => Bound,
  ): Promise<Result> {
    const standard = isStandard(given) ? given : undefined;
    if (standard === undefined && this.isEmpty) return call;
    const calls = this.#calls.get(ownerId) ?? new Set();
    const kept = call
      .then((result) => {
        this.#add({ ...boundOf(result), json, standard });
        return result;
      })
      .finally(() => {
        calls.delete(kept);
        if (calls.size === 0) this.#calls.delete(ownerId);
      });
    this.#calls.set(ownerId, calls.add(kept));
    return kept;
  }

  /** Settles once the calls of these agents that are under way have been kept. Undefined if there are none. */
  pending(...ownerIds: string[]): Promise<unknown> | undefined {
    const calls = ownerIds.flatMap((id) => [...(this.#calls.get(id) ?? [])]);
    return calls.length === 0 ? undefined : Promise.allSettled(calls);
  }

  /** Returns the schema of a turn, or else that of its agent. */
  find({ agentId, commandId }: Bound): Source | undefined {
    return this.#sources.get(keyOf({ agentId, commandId })) ?? this.#sources.get(keyOf({ agentId }));
  }

  /** Drops the schemas of agents whose ids have become free. */
  forget(agentIds: readonly string[]): void {
    const ids = new Set(agentIds);
    for (const [key, { agentId }] of this.#sources) if (ids.has(agentId)) this.#sources.delete(key);
  }

  #add(source: Source): void {
    // Looking at two for each that is added lets the map shrink again after many were open at once.
    let looks = 2;
    for (const [key, oldest] of this.#sources) {
      if (this.#sources.size < MAX_KEPT || looks-- === 0) break;
      this.#sources.delete(key);
      if (this.#isOpen(oldest)) this.#sources.set(key, oldest);
    }
    this.#sources.set(keyOf(source), source);
  }
}

/** Each launch of a worker has its own settings object. */
const sourcesOfWorkers = new WeakMap<object, SchemaSources>();

/** Returns the schemas of the tasks that the worker with these settings has spawned. */
export function sourcesOfWorker(settings: object): SchemaSources {
  const sources = sourcesOfWorkers.get(settings) ?? new SchemaSources();
  sourcesOfWorkers.set(settings, sources);
  return sources;
}

/** Has a worker in the host's process keep its schemas where the host finds them. */
export function shareWithWorker(settings: object, sources: SchemaSources): void {
  sourcesOfWorkers.set(settings, sources);
}

/** No agent's id has a control character. */
function keyOf({ agentId, commandId = "" }: Bound): string {
  return `${agentId}\n${commandId}`;
}
