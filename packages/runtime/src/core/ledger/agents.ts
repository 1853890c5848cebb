import type { Limits } from "../../base/limits.js";
import { nextAlarm } from "../agent/alarms.js";
import { isActive, isLiveChild } from "../agent/scheduling.js";
import { type AgentSpec, type AgentState, newVolatileState, type Policy } from "../agent/state.js";
import { KeyedHeap } from "../scheduler/keyed-heap.js";
import { Scheduler } from "../scheduler/scheduler.js";
import type { StoreReader } from "../store.js";

/** The agents that are in memory, and the indexes over them. The rest are read from the store when they are named. */
export class Agents {
  readonly scheduler: Scheduler;
  /** The agents whose last steps may concern other agents. The next transaction reconciles each of them. */
  readonly dirty = new Set<string>();
  readonly #store: StoreReader;
  readonly #limits: Limits;
  readonly #policyOf: (spec: AgentSpec) => Policy;
  readonly #states = new Map<string, AgentState>();
  readonly #liveChildren = new Map<string, Set<string>>();
  readonly #withOpenRequests = new Map<string, AgentState>();
  readonly #alarms = new KeyedHeap();

  constructor(store: StoreReader, limits: Limits, policyOf: (spec: AgentSpec) => Policy) {
    this.#store = store;
    this.#limits = limits;
    this.#policyOf = policyOf;
    this.scheduler = new Scheduler(limits, (parent) => this.get(parent)?.policy.maxToolConcurrency);
  }

  inMemory(): ReadonlyMap<string, AgentState> {
    return this.#states;
  }

  get(id: string): AgentState | undefined {
    const state = this.#states.get(id);
    if (state !== undefined) return state;
    const stored = this.#store.agent(id);
    return stored && { policy: this.#policyOf(stored.spec), live: newVolatileState(), ...stored };
  }

  liveChildren(id: string): ReadonlySet<string> {
    return this.#liveChildren.get(id) ?? new Set();
  }

  /** The agent that has asked for this approval. */
  withApproval(approvalId: string): AgentState | undefined {
    for (const state of this.#withOpenRequests.values()) {
      if (state.record.tree?.requests?.open.some(({ approval }) => approval?.id === approvalId)) return state;
    }
    return undefined;
  }

  /** Replaces an agent's state and updates the indexes. Undefined takes the agent out of memory. */
  set(id: string, state: AgentState | undefined, now: number): void {
    const parent = (state ?? this.#states.get(id))?.spec.ancestors.at(-1);
    if (state === undefined) this.#states.delete(id);
    else this.#states.set(id, state);
    this.scheduler.update(id, state);
    if (state?.record.tree?.requests?.open.length) this.#withOpenRequests.set(id, state);
    else if (this.#withOpenRequests.size > 0) this.#withOpenRequests.delete(id);
    if (parent !== undefined) {
      const children = this.#liveChildren.get(parent) ?? new Set();
      if (state !== undefined && isLiveChild(state)) children.add(id);
      else children.delete(id);
      if (children.size > 0) this.#liveChildren.set(parent, children);
      else this.#liveChildren.delete(parent);
    }
    if (state === undefined) {
      this.#alarms.set(id, undefined);
      return;
    }
    const due = isAtRest(state) ? now + this.#limits.retainMs : nextAlarm(state);
    // Most steps move the alarm to a later time. It is cheaper to let it fire early, and find nothing to do.
    if (due < (this.#alarms.get(id) ?? Number.POSITIVE_INFINITY)) this.#alarms.set(id, due);
  }

  nextDue(): number | undefined {
    return this.#alarms.first()?.[1];
  }

  /** Returns the agents whose alarm is due. Each gets a new alarm when its state is next set. */
  takeDue(now: number): AgentState[] {
    const due: AgentState[] = [];
    for (let first = this.#alarms.first(); first !== undefined && first[1] <= now; first = this.#alarms.first()) {
      this.#alarms.set(first[0], undefined);
      const state = this.#states.get(first[0]);
      if (state !== undefined) due.push(state);
    }
    return due;
  }
}

/** Whether the agent can leave memory, because the store has all of its state. */
export function isAtRest(state: AgentState): boolean {
  return !isActive(state) && state.live.probe === undefined;
}
