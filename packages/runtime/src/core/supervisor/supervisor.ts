import { isRefusal } from "../../base/errors.js";
import type { Limits } from "../../base/limits.js";
import type { Draft } from "../agent/draft.js";
import type { Input } from "../agent/effects.js";
import type { AgentSpec, AgentState, Policy } from "../agent/state.js";
import { textLimit } from "../agent/turn-text.js";
import { Agents, isAtRest } from "../ledger/agents.js";
import { find } from "../ledger/context.js";
import { type AgentEffect, type Clock, type Committed, Ledger } from "../ledger/ledger.js";
import type { Store, StoreReader } from "../store.js";
import { inheritedDenies } from "../tree/bounds.js";
import { reconcile } from "../tree/reconcile.js";

const LOG_PAGE = 1000;

/** What a supervisor is made of. */
export interface SupervisorDependencies {
  store: Store;
  clock: Clock;
  limits: Limits;
  policyOf(spec: AgentSpec): Policy;
  /** Does the work. It must not call the supervisor before it returns. */
  perform(work: AgentEffect): void;
}

/** A caller's wish. `decide` runs inside a transaction, and refuses by throwing before it has changed anything. */
export interface Request<Value> {
  decide(supervisor: Supervisor): Value;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

/** All agents' machines, with no timer, promise or process of its own. The shell and the simulation both drive it. */
export class Supervisor {
  readonly agents: Agents;
  readonly ledger: Ledger;
  readonly parts: SupervisorDependencies;
  #requests: Request<unknown>[] = [];
  #closing = false;

  constructor(parts: SupervisorDependencies) {
    this.parts = parts;
    this.agents = new Agents(parts.store, parts.limits, parts.policyOf);
    this.ledger = new Ledger(this.agents, parts.store, parts.clock);
  }

  /** Takes up where the last host on this store left off. */
  recover(): void {
    const { store } = this.parts;
    const states = store.agentIds({ active: true }).flatMap((id) => this.agents.get(id) ?? []);
    const said = states.map((state) => readStreamedText(store, state));
    for (const [index, state] of states.entries()) this.apply(state, { type: "recover", said: said[index] ?? "" });
  }

  /** The request is decided and answered by the next `flush`. */
  submit<Value>(request: Request<Value>): void {
    this.#requests.push(request);
  }

  apply(state: AgentState, input: Input): void {
    for (const work of this.ledger.apply(state, input)) this.parts.perform(work);
  }

  /** A step that the tree decides for one agent. */
  amend(id: string, change: (draft: Draft) => unknown): void {
    this.apply(find(this, id), { type: "amend", change });
  }

  /** A fact about one launch. One about a launch that is over is dropped. */
  observe(id: string, epoch: number, input: Input): void {
    const state = this.agents.inMemory().get(id);
    if (state?.record.launch !== undefined && state.record.epoch === epoch) this.apply(state, input);
  }

  /** Reads the policies of a tree again, as a new host would. Nothing that is stored changes. */
  renewPolicies(rootId: string): void {
    for (const state of [...this.agents.inMemory().values()]) {
      const { spec } = state;
      if ((spec.ancestors[0] ?? spec.id) !== rootId) continue;
      this.agents.set(spec.id, { ...state, policy: this.parts.policyOf(spec) }, this.parts.clock.now());
    }
  }

  /** Rings the alarms that are due. */
  tick(): void {
    const now = this.parts.clock.now();
    for (const state of this.agents.takeDue(now)) {
      const { id } = state.spec;
      if (isAtRest(state) && !this.ledger.hasUncommittedChanges(id) && !this.agents.dirty.has(id))
        this.agents.set(id, undefined, now);
      else this.apply(state, { type: "tick" });
    }
  }

  /** The host was paused, so no worker's silence up to now counts against it. */
  resumed(): void {
    for (const id of [...this.agents.scheduler.workers]) {
      const state = this.agents.inMemory().get(id);
      if (state !== undefined) this.apply(state, { type: "resumed" });
    }
  }

  /** Starts nothing more. Returns the agents that have a worker, for `dismiss`. */
  close(): string[] {
    this.#closing = true;
    return [...this.agents.scheduler.workers];
  }

  /** Stops the agent's worker, unless `spare` leaves it running. */
  dismiss(id: string, spare: (state: AgentState) => boolean): void {
    const state = this.agents.inMemory().get(id);
    if (state?.record.launch === undefined) return;
    this.apply(state, spare(state) ? { type: "detach" } : { type: "stop", origin: "process" });
  }

  /** Cancels the turns that are left, for a store that no other host will open. */
  abandonQueues(): void {
    for (const state of [...this.agents.inMemory().values()]) {
      if (state.queue.length > 0) this.apply(state, { type: "abandon" });
    }
  }

  /** Whether any worker is still this host's to wait for. */
  hasWorkers(): boolean {
    for (const id of this.agents.scheduler.workers) if (this.agents.get(id)?.live.done !== "released") return true;
    return false;
  }

  /**
   * One commit for all that has happened since the last. Then the requests are answered and the work is done.
   * If the store fails, the requests are refused, and this throws.
   */
  flush(): Committed {
    const requests = this.#requests;
    this.#requests = [];
    const answers: (() => void)[] = [];
    let committed: Committed;
    try {
      committed = this.ledger.transact(() => {
        for (const request of requests) {
          // Each request is decided against a tree that has caught up with all that came before it.
          reconcile(this);
          answers.push(this.#decide(request));
        }
        reconcile(this);
        if (!this.#closing) this.#schedule();
      });
    } catch (error) {
      for (const request of requests) request.reject(error);
      throw error;
    }
    for (const answer of answers) answer();
    for (const work of committed.work) this.parts.perform(work);
    return committed;
  }

  #decide(request: Request<unknown>): () => void {
    try {
      const value = request.decide(this);
      return () => request.resolve(value);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return () => request.reject(error);
    }
  }

  #schedule(): void {
    const { scheduler } = this.agents;
    for (let move = scheduler.next(); move !== undefined; move = scheduler.next()) {
      const state = this.agents.get(move.id);
      if (state === undefined) throw new Error(`The scheduler has an agent that doesn't exist: ${move.id}`);
      const { type } = move;
      this.apply(state, type === "deliver" ? { type, inherited: inheritedDenies(this, state.spec) } : { type });
      reconcile(this);
    }
  }
}

/** What the turn in flight had said when the last host died. */
function readStreamedText(store: StoreReader, { spec, record, queue, policy }: AgentState): string {
  let said = "";
  let after = record.delivery?.logAfter;
  while (after !== undefined && said.length <= textLimit(policy.limits)) {
    const page = store.events(after, spec.id, LOG_PAGE);
    for (const event of page) {
      if (event.type === "output" && event.commandId === queue[0]?.commandId) said += event.text;
    }
    after = page.length < LOG_PAGE ? undefined : page.at(-1)?.cursor;
  }
  return said.slice(0, textLimit(policy.limits) + 1);
}
