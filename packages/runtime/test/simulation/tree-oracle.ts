import assert from "node:assert/strict";
import type { TurnStart } from "@turnwire/protocol";
import type { Policy } from "../../src/agent/state.js";
import type { StoredAgent, StoreReader } from "../../src/store/store.js";
import type { TreeWitness } from "./delegator.js";

/** One process of one agent. Only the death of a host under it can have lost what it acknowledged. */
export interface Taker {
  hostsDeadAtLaunch: number;
}

/** What truly happened in the trees of one history, against which the host's account is checked. */
export class TreeOracle {
  hostsDead = 0;
  readonly #count: (what: string) => void;
  readonly #policies: Record<string, Policy>;
  readonly #denied = new Map<string, string[]>();
  readonly #spawns = new Map<string, string>();
  /** Who last had each outcome or message. */
  readonly #takers = new Map<string, Taker>();
  readonly #messages = new Map<string, string[]>();
  readonly #burned = new Map<string, { all: number; allowed: number }>();

  constructor(policies: Record<string, Policy>, count: (what: string) => void) {
    this.#policies = policies;
    this.#count = count;
  }

  /** Checks a turn's policy as it starts, and gives its witness. */
  started({ spec }: StoredAgent, start: TurnStart, taker: Taker, store: () => StoreReader): TreeWitness {
    const { id, ancestors } = spec;
    const asked = start.prompt.startsWith("{") ? JSON.parse(start.prompt) : undefined;
    if (asked !== undefined) {
      assert.equal(this.#spawns.get(asked.nonce) ?? id, id, "One spawn made two agents.");
      this.#spawns.set(asked.nonce, id);
    }
    const { deniedTools = [], disabledTools = [] } = this.#policies[spec.name ?? ""] ?? {};
    const owed = [...(this.#denied.get(id) ?? []), ...(asked?.denied ?? []), ...deniedTools];
    this.#denied.set(id, owed);
    for (const tool of [...owed, ...disabledTools]) {
      assert.ok(start.policy?.denied_tools?.includes(tool), `${id} is not denied ${tool}.`);
    }
    const rootId = ancestors[0] ?? id;
    const burned = this.#burned.get(rootId) ?? { all: 0, allowed: 0 };
    this.#burned.set(rootId, burned);
    return {
      took: (outcomes) => {
        for (const { task_id: taskId } of outcomes) {
          assert.equal(store().agent(taskId)?.spec.ancestors.at(-1), id, `${id} got the outcome of ${taskId}.`);
          this.#once(`the outcome of ${taskId}`, taker);
          this.#count("outcome");
        }
      },
      heard: (message) => message.startsWith("n") && this.#once(`the message ${message}`, taker),
      sent: (taskId, message) => this.#messages.set(taskId, [...(this.#messages.get(taskId) ?? []), message]),
      burned: (tokens, allowed) => {
        burned.all += tokens;
        burned.allowed += allowed;
        const budget = store().agent(rootId)?.record.tree?.tokens?.budget ?? Infinity;
        assert.ok(burned.allowed <= budget, `The turns of ${rootId} were allowed more than its ${budget} tokens.`);
      },
      refused: this.#count,
    };
  }

  /** Holds of every commit. */
  auditTokens(store: StoreReader): void {
    for (const { spec, record } of agentsOf(store)) {
      const { tokens } = record.tree ?? {};
      if (tokens === undefined) continue;
      const below = store.agentIds({ parent: spec.id }).map((child) => store.agent(child)?.record.tree?.tokens);
      const held = below.reduce((sum, purse) => sum + (purse ? purse.free + purse.reserved : NaN), 0);
      assert.equal(tokens.reserved, held, `${spec.id} has reserved other tokens than its children hold.`);
      assert.equal(tokens.budget + tokens.overshoot, tokens.spent + tokens.reserved + tokens.free);
    }
  }

  /** Holds once every tree has finished. */
  audit(store: StoreReader): void {
    for (const { spec, record } of agentsOf(store)) {
      const { id } = spec;
      const { task, tokens } = record.tree ?? {};
      const burned = this.#burned.get(id);
      if (tokens !== undefined && burned !== undefined) {
        assert.ok(tokens.spent - tokens.forfeited <= burned.all, `${id} is charged for tokens that nobody used.`);
        assert.ok(tokens.spent + tokens.overshoot >= burned.allowed, `${id} has tokens back that were used.`);
        assert.equal(tokens.reserved, 0, `${id} never got all its tokens back.`);
        for (const part of ["forfeited", "overshoot"] as const) if (tokens[part] > 0) this.#count(part);
      }
      if (task?.verdict === undefined) continue;
      const { status, error, cause } = task.verdict;
      this.#count(`task ${error?.code ?? cause ?? status}`);
      assert.ok(
        !["stalled", "queue_timeout", "deadline_exceeded"].includes(error?.code ?? ""),
        `${id}: ${error?.code}`,
      );
      for (const message of status === "succeeded" && this.hostsDead === 0 ? (this.#messages.get(id) ?? []) : []) {
        const outcomes = store
          .events(0, id, 1e6)
          .flatMap((event) => (event.type === "turn.ended" ? event.outcome.status : []));
        assert.ok(
          this.#takers.has(`the message ${message}`) || outcomes.some((each) => each !== status),
          `${id} missed ${message}.`,
        );
      }
      this.#auditOutcome(id, store.agent(spec.ancestors.at(-1) ?? "") ?? assert.fail());
    }
  }

  #auditOutcome(id: string, { spec, record }: StoredAgent): void {
    const { mail = [], hushed, task, tokens } = record.tree ?? {};
    const taker = this.#takers.get(`the outcome of ${id}`);
    if (!mail.some(({ taskId }) => taskId === id)) {
      assert.ok(taker, `The outcome of ${id} is lost.`);
      return;
    }
    assert.ok(!taker || taker.hostsDeadAtLaunch < this.hostsDead, `The outcome of ${id} was taken, and is still kept.`);
    const outOfTurns = record.currentRunTurns >= (this.#policies[spec.name ?? ""]?.limits.maxTurns ?? 0);
    const excuse = hushed || record.stopped || outOfTurns || task?.ended || tokens?.free === 0;
    assert.ok(excuse, `The outcome of ${id} never woke ${spec.id}.`);
    this.#count("kept outcome");
  }

  #once(what: string, taker: Taker): void {
    const earlier = this.#takers.get(what);
    const excused = earlier !== taker && earlier !== undefined && earlier.hostsDeadAtLaunch < this.hostsDead;
    assert.ok(earlier === undefined || excused, `A turn got ${what} a second time.`);
    if (excused) this.#count("again after a lost acknowledgement");
    this.#takers.set(what, taker);
  }
}

export function agentsOf(store: StoreReader): StoredAgent[] {
  return store.agentIds({}).flatMap((id) => store.agent(id) ?? []);
}
