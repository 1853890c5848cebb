import assert from "node:assert/strict";
import type { TurnStart } from "@turnwire/protocol";
import type { Policy } from "../../src/core/agent/state.js";
import type { StoredAgent, StoreReader } from "../../src/core/store.js";
import { settledOutcome } from "../../src/core/tree/outcomes.js";
import { CALL_TOKENS, type TreeWitness } from "./delegator.js";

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
  /** For each task, how many of its outcomes were taken, and how often it had ended when the last one was. */
  readonly #outcomes = new Map<string, { taken: number; ends: number }>();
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
          this.#tookOutcome(taskId, endsOf(store(), id, taskId), taker);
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
      outOfTokens: () => {
        const path = [id, ...ancestors.slice(1)].filter((each) => each !== rootId);
        if (path.some((each) => store().agent(each)?.spec.tokenBudget !== undefined)) return;
        const { budget, spent } = store().agent(rootId)?.record.tree?.tokens ?? assert.fail();
        assert.ok(2 * (spent + CALL_TOKENS) >= budget, `${id} ran out of tokens with ${spent} of ${budget} spent.`);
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
      this.#auditSuccess(store, id);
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
      this.#auditOutcome(store, id, store.agent(spec.ancestors.at(-1) ?? "") ?? assert.fail());
    }
  }

  #auditOutcome(store: StoreReader, id: string, { spec, record }: StoredAgent): void {
    const { mail = [], hushed, task, tokens } = record.tree ?? {};
    const taker = this.#takers.get(`the outcome of ${id}`);
    const ends = endsOf(store, spec.id, id);
    if (ends > 1) this.#count("continued");
    if (!mail.some(({ taskId }) => taskId === id)) {
      assert.equal(this.#outcomes.get(id)?.ends, ends, `The outcome of ${id} is lost.`);
      return;
    }
    assert.ok(
      (this.#outcomes.get(id)?.taken ?? 0) < ends || !taker || taker.hostsDeadAtLaunch < this.hostsDead,
      `The outcome of ${id} was taken, and is still kept.`,
    );
    const outOfTurns = record.currentRunTurns >= (this.#policies[spec.name ?? ""]?.limits.maxTurns ?? 0);
    const excuse = hushed || record.stopped || outOfTurns || task?.ended || tokens?.free === 0;
    assert.ok(excuse, `The outcome of ${id} never woke ${spec.id}.`);
    this.#count("kept outcome");
  }

  /** No outcome is `succeeded` while work that it covers failed or went unheard. */
  #auditSuccess(store: StoreReader, id: string): void {
    const { spec, record } = store.agent(id) ?? assert.fail();
    const { task, mail = [] } = record.tree ?? {};
    const events = store.events(0, id, 1e6);
    if (events.some((event) => event.type === "turn.ended" && event.outcome.error?.code === "outcomes_unheard"))
      this.#count("unheard");
    if (settledOutcome(store, { spec, record })?.status === "succeeded") {
      assert.deepEqual(mail, [], `${id} has succeeded without hearing of all its tasks.`);
    }
    if (task === undefined) return;
    let since = 0;
    for (const end of store.events(0, spec.ancestors.at(-1), 1e6)) {
      if (end.type !== "task.ended" || end.taskId !== id) continue;
      const covered = events.filter(({ cursor }) => cursor > since && cursor < end.cursor);
      const statuses = covered.flatMap((event) => (event.type === "turn.ended" ? event.outcome.status : []));
      if (statuses.includes("failed")) assert.equal(end.status, "failed", `${id} hides a turn that failed.`);
      if (statuses.includes("canceled")) assert.notEqual(end.status, "succeeded", `${id} hides a canceled turn.`);
      since = end.cursor;
    }
  }

  /** A task has one outcome for each time that it has ended. */
  #tookOutcome(taskId: string, ends: number, taker: Taker): void {
    const taken = this.#outcomes.get(taskId)?.taken ?? 0;
    if (taken < ends) this.#takers.delete(`the outcome of ${taskId}`);
    this.#once(`the outcome of ${taskId}`, taker);
    this.#outcomes.set(taskId, { taken: Math.min(taken + 1, ends), ends });
  }

  #once(what: string, taker: Taker): void {
    const earlier = this.#takers.get(what);
    const excused = earlier !== taker && earlier !== undefined && earlier.hostsDeadAtLaunch < this.hostsDead;
    assert.ok(earlier === undefined || excused, `A turn got ${what} a second time.`);
    if (excused) this.#count("again after a lost acknowledgement");
    this.#takers.set(what, taker);
  }
}

function endsOf(store: StoreReader, parentId: string, taskId: string): number {
  return store.events(0, parentId, 1e6).filter((event) => event.type === "task.ended" && event.taskId === taskId)
    .length;
}

export function agentsOf(store: StoreReader): StoredAgent[] {
  return store.agentIds({}).flatMap((id) => store.agent(id) ?? []);
}
