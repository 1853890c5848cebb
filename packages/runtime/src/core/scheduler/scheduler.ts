import type { Limits } from "../../base/limits.js";
import { canSuspend } from "../agent/resume-state.js";
import { canDeliver, queuePositionOf } from "../agent/scheduling.js";
import type { AgentState } from "../agent/state.js";
import { KeyedHeap } from "./keyed-heap.js";

/** The next thing to do for some agent. */
export interface Move {
  id: string;
  type: "grant" | "launch" | "deliver" | "evict";
}

interface Siblings {
  /** How many slots the children of this parent may hold together. */
  slots: number;
  holders: Set<string>;
  parked: Map<string, number>;
}

/** Decides which agents get a slot (maxRunning) and which get a worker (maxWorkers), from the agents' states alone. */
export class Scheduler {
  /** Agents that hold a slot. */
  readonly holders = new Set<string>();
  /** Agents whose worker may exist. */
  readonly workers = new Set<string>();
  readonly #limits: Limits;
  readonly #waiting = new KeyedHeap();
  readonly #parentOf = new Map<string, string>();
  /** For each parent, its children that hold a slot, and those that were passed over because of them. */
  readonly #siblings = new Map<string, Siblings>();
  readonly #concurrencyOf: (parent: string) => number | undefined;
  readonly #deliverable = new Set<string>();
  readonly #needRoom = new Set<string>();
  readonly #leaving = new Set<string>();
  /**
   * Workers that wait in the middle of a turn. They don't count towards maxWorkers, or waiting parents could fill it.
   */
  readonly #yielded = new Set<string>();
  /** The workers of resumable turns that only wait, longest waiting first. There may be maxWorkers of these too. */
  readonly #suspendable = new Set<string>();
  /**
   * The workers that can be evicted, longest unused first: those with nothing to do, and then those with queued turns.
   */
  readonly #unused = new Set<string>();
  readonly #withQueuedTurns = new Set<string>();

  /** `concurrencyOf` gives a parent's own limit on its children's slots, if it has one. */
  constructor(limits: Limits, concurrencyOf: (parent: string) => number | undefined) {
    this.#concurrencyOf = concurrencyOf;
    this.#limits = limits;
  }

  get hasRoom(): boolean {
    return this.#occupied + this.#needRoom.size < this.#limits.maxWorkers;
  }

  get #occupied(): number {
    return this.workers.size - this.#yielded.size;
  }

  /** `state` is undefined for an agent that is no longer there. */
  update(id: string, state: AgentState | undefined): void {
    const slot = state?.live.slot ?? false;
    const launch = state?.record.launch;
    const position = state && queuePositionOf(state);
    const yielded = launch !== undefined && state?.record.delivery?.yielded === true;
    const spare = launch !== undefined && launch.leaving === undefined && !slot && !yielded;
    include(this.holders, id, slot);
    include(this.workers, id, launch !== undefined);
    include(this.#leaving, id, launch?.leaving !== undefined && !yielded);
    include(this.#yielded, id, yielded);
    include(this.#suspendable, id, state !== undefined && canSuspend(state));
    include(this.#needRoom, id, slot && launch === undefined);
    include(this.#deliverable, id, state !== undefined && canDeliver(state));
    include(this.#unused, id, spare && state?.queue.length === 0);
    include(this.#withQueuedTurns, id, spare && state?.queue.length !== 0);
    this.#waiting.set(id, position);
    const parent = state?.spec.ancestors.at(-1) ?? this.#parentOf.get(id);
    if (parent !== undefined) this.#updateSiblings(id, parent, slot, position);
  }

  /** The caller makes the move, and calls `update`, before it asks again. */
  next(): Move | undefined {
    const { maxRunning, maxWorkers } = this.#limits;
    for (const id of this.#deliverable) return { id, type: "deliver" };
    if (this.#suspendable.size > maxWorkers) for (const id of this.#suspendable) return { id, type: "evict" };
    if (this.#occupied < maxWorkers) for (const id of this.#needRoom) return { id, type: "launch" };
    // Slots are granted before any eviction, so that a worker that is about to get a slot is not evicted.
    const waiting = this.holders.size < maxRunning ? this.#nextWaiting() : undefined;
    if (waiting !== undefined) return { id: waiting, type: "grant" };
    if (this.#needRoom.size === 0 || this.#occupied - this.#leaving.size + this.#needRoom.size <= maxWorkers) return;
    for (const spare of [this.#unused, this.#withQueuedTurns]) for (const id of spare) return { id, type: "evict" };
    return undefined;
  }

  #nextWaiting(): string | undefined {
    for (let first = this.#waiting.first(); first !== undefined; first = this.#waiting.first()) {
      const [id, position] = first;
      const siblings = this.#siblings.get(this.#parentOf.get(id) ?? "");
      if (siblings === undefined || siblings.holders.size < siblings.slots) return id;
      siblings.parked.set(id, position);
      this.#waiting.set(id, undefined);
    }
    return undefined;
  }

  #newSiblings(parent: string): Siblings {
    const { maxRunningPerParent } = this.#limits;
    const slots = Math.min(maxRunningPerParent, this.#concurrencyOf(parent) ?? maxRunningPerParent);
    return { slots, holders: new Set(), parked: new Map() };
  }

  #updateSiblings(id: string, parent: string, slot: boolean, position: number | undefined): void {
    if (slot || position !== undefined) this.#parentOf.set(id, parent);
    else this.#parentOf.delete(id);
    const siblings = this.#siblings.get(parent) ?? (slot ? this.#newSiblings(parent) : undefined);
    if (siblings === undefined) return;
    siblings.parked.delete(id);
    include(siblings.holders, id, slot);
    if (siblings.holders.size < siblings.slots) {
      for (const [sibling, place] of siblings.parked) this.#waiting.set(sibling, place);
      siblings.parked.clear();
    }
    if (siblings.holders.size > 0) this.#siblings.set(parent, siblings);
    else this.#siblings.delete(parent);
  }
}

function include(set: Set<string>, id: string, included: boolean): void {
  if (included) set.add(id);
  else if (set.size > 0) set.delete(id);
}
