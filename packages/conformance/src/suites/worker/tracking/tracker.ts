import { remove } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import type { SeenIds } from "../../wire/seen-ids.js";
import type { AgentMemories } from "./agent-memory.js";
import type { OwedError, Stop } from "./entities.js";
import type { Emit } from "./facts.js";
import type { WorkerState } from "./state.js";

/** The ids of one kind that one process has used. */
export class UsedIds {
  readonly #table: SeenIds;
  readonly #scope: number;

  constructor(table: SeenIds, scope: number) {
    this.#table = table;
    this.#scope = scope;
  }

  find(id: string | undefined): { lineNumber: number; fingerprint: number } | undefined {
    return id ? this.#table.find(this.#scope, id) : undefined;
  }

  /** Records the id, and returns its earlier use if it had one. */
  use(id: string | undefined, line: Line, fingerprint = 0): { lineNumber: number; fingerprint: number } | undefined {
    const earlier = this.find(id);
    if (id && earlier === undefined) this.#table.add(this.#scope, id, line.number, fingerprint);
    return earlier;
  }
}

/** What the readers of commands, events and process records share. */
export interface Tracker {
  readonly state: WorkerState;
  readonly emit: Emit;
  readonly messageIds: UsedIds;
  readonly turnIds: UsedIds;
  /** Command ids that were admitted, or refused for max_turns. */
  readonly commandIds: UsedIds;
  readonly memories: AgentMemories;
}

/** The most stops of one kind that are tracked. A host that repeats a stop more often adds nothing. */
const MAX_STOPS = 16;

export function addStop({ state, emit }: Tracker, stop: Stop): void {
  if (state.stops.filter(({ kind }) => kind === stop.kind).length < MAX_STOPS) state.stops.push(stop);
  emit("stop", { stop });
}

/** Commands are read in order, so an answer to one shows that the worker got past all those before it. */
export function markAnswered(state: WorkerState, command: Line): void {
  if (command.number <= (state.lastAnswered?.number ?? 0)) return;
  state.lastAnswered = command;
  // A worker that answers on a later connection did not take the loss of the earlier one for the end.
  if (state.stopping)
    state.stops = state.stops.filter((stop) => stop.kind !== "disconnect" || stop.line.number > command.number);
}

/** Notes that the worker has sent an error that it owed. */
export function markErrorSent(state: WorkerState, answer: Line, owed: OwedError | undefined): void {
  if (owed === undefined) return;
  owed.answer = answer;
  remove(state.owedErrors, owed);
}
