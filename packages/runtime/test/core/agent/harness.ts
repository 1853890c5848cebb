// One agent's machine, with a clock and a worker's voice. Each action returns a trace of what the machine did about it.
import assert from "node:assert/strict";
import { type AgentLimits, resolveLimits } from "../../../src/base/limits.js";
import type { Outcome } from "../../../src/base/values.js";
import { nextAlarm } from "../../../src/core/agent/alarms.js";
import type { Effect } from "../../../src/core/agent/effects.js";
import { infoOf } from "../../../src/core/agent/info.js";
import type { Input } from "../../../src/core/agent/machine.js";
import { type Step, step } from "../../../src/core/agent/machine.js";
import { readEvents } from "../../../src/core/agent/read-event.js";
import { canDeliver, queuePositionOf } from "../../../src/core/agent/scheduling.js";
import {
  type AgentRecord,
  type AgentSpec,
  type AgentState,
  newRecord,
  newVolatileState,
  type Policy,
  treeOf,
} from "../../../src/core/agent/state.js";
import type { TreeRecord } from "../../../src/core/agent/tree-state.js";
import type { Exit } from "../../../src/core/launcher.js";

import { traitsOf } from "../../../src/launchers/traits.js";
import { checkStep } from "../transitions.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const NEVER = Number.POSITIVE_INFINITY;
/** The wall clock at each spawn. */
export const NEW_YEAR = Date.UTC(2026, 0, 1);
/** The trace of an input that has changed nothing worth storing or telling. */
export const NOTHING = { did: [], log: [], save: undefined };

/** A definition, and what else differs from a new root. `capabilities` are those that its workers list. */
export interface Setup extends Partial<Omit<Policy, "limits">> {
  limits?: Partial<AgentLimits>;
  spec?: Partial<AgentSpec>;
  record?: Partial<AgentRecord>;
  tree?: TreeRecord;
  inherited?: string[];
  capabilities?: string[];
}

export class Agent {
  state: AgentState;
  now = 5 * MINUTE;
  wall = NEW_YEAR;
  cursor = 0;
  readonly outcomes: Record<string, Outcome> = {};
  readonly #setup: Setup;
  #turns = 0;

  constructor(setup: Setup = {}) {
    this.#setup = setup;
    const spec = { id: "a1", name: "worker", ancestors: [], createdAt: this.wall, ...setup.spec };
    const record = { ...newRecord(this.wall), tree: setup.tree, ...setup.record };
    this.state = { spec, policy: policyOf(setup), record, queue: [], live: newVolatileState() };
  }

  get tree() {
    return treeOf(this.state);
  }

  /** What callers see. */
  get info() {
    return infoOf(this.state.spec, this.state.record, this.state.queue.length);
  }

  /** The time until its next alarm. */
  get due() {
    return nextAlarm(this.state) - this.now;
  }

  feed(input: Input) {
    return traceOf([this.#step(input)]);
  }

  spawn() {
    return this.feed({ type: "spawned", ticket: 0, inherited: this.#setup.inherited ?? [] });
  }

  send(commandId: string, { newRun = true, prompt = "Go", notice = false } = {}) {
    const turn = { commandId, number: ++this.#turns, newRun };
    return this.feed({ type: "enqueue", turn, prompt, notice: notice || undefined });
  }

  cancel(commandId = "c1", reason?: string) {
    return this.feed({ type: "cancel", commandId, cause: "user", reason });
  }

  stop(origin: (Input & { type: "stop" })["origin"] = "targeted") {
    return this.feed({ type: "stop", origin });
  }

  /** Puts the agent in a state that a test needs, and takes a step that only brings its timers up to date. */
  change(part: TreeRecord) {
    this.state = { ...this.state, record: { ...this.state.record, tree: { ...this.tree, ...part } } };
    return this.feed({ type: "policyChanged", policy: this.state.policy });
  }

  /** Makes the moves of a scheduler that has room. */
  schedule(inherited = this.#setup.inherited ?? []) {
    const steps = [];
    if (queuePositionOf(this.state) !== undefined) steps.push(this.#step({ type: "grant" }));
    if (this.state.live.slot && this.state.record.launch === undefined) steps.push(this.#step({ type: "launch" }));
    if (canDeliver(this.state)) steps.push(this.#step({ type: "deliver", inherited }));
    return traceOf(steps);
  }

  /** Waits out any backoff, launches a worker, and makes the moves that follow once it is ready. */
  boot(capabilities?: string[]) {
    this.pass((this.state.live.backoffUntil ?? this.now) - this.now);
    this.schedule();
    this.greets(capabilities);
    return this.schedule();
  }

  /** Lets time go by, and fires each alarm when it is due. */
  pass(ms: number) {
    const end = this.now + ms;
    const steps = [];
    while (this.now + this.due <= end) {
      this.#advance(Math.max(this.due, 0));
      steps.push(this.#step({ type: "tick" }));
      assert.ok(this.due > 0, "An alarm is still due after it has fired.");
    }
    this.#advance(end - this.now);
    return traceOf(steps);
  }

  /** The host dies, and another finds what was stored. `streamedText` is the turn's output in the log. */
  nextHost(changes: Setup = {}, streamedText = "") {
    const record = JSON.parse(JSON.stringify(this.state.record));
    this.state = { ...this.state, policy: policyOf({ ...this.#setup, ...changes }), record, live: newVolatileState() };
    const { keepsEvents } = traitsOf(record.launch?.launcher);
    return this.feed({ type: "recover", streamedText, keepsEvents });
  }

  /** The worker's lines, in one read. */
  writes(...lines: string[]) {
    return this.feed({ type: "events", events: readEvents(lines.map((text) => ({ text }))) });
  }

  says(type: string, payload: object = {}, envelope: object = {}) {
    return this.writes(line(type, payload, envelope));
  }

  greets(capabilities = this.#setup.capabilities) {
    return this.says("agent.ready", { capabilities }, { seq: capabilities?.includes("replay") ? 1 : undefined });
  }

  starts(commandId = "c1", turnId = "t1") {
    return this.says("turn.started", { command_id: commandId, turn_id: turnId });
  }

  streams(delta: string) {
    return this.says("message.delta", { delta });
  }

  ends(status = "succeeded", rest: object = {}) {
    return this.says("turn.result", { status, ...rest });
  }

  idles(turnId = "t1") {
    return this.says("agent.idle", { turn_id: turnId });
  }

  refuses(reason: string, commandId = "c1") {
    return this.says("error", { code: "turn_rejected", reason, command_id: commandId, message: "No." });
  }

  /** Answers a start as a duplicate. */
  recalls(result?: object, commandId = "c1") {
    return this.says("turn.duplicate", { command_id: commandId, turn_id: "t1", result });
  }

  exits(exit: Exit = { code: 1 }) {
    return this.feed({ type: "gone", exit });
  }

  #advance(ms: number): void {
    this.now += ms;
    this.wall += ms;
  }

  /** All that the machine is given is frozen, so a step that changed it would throw. */
  #step(input: Input): Step {
    const { now, wall, cursor } = this;
    const result = step(freeze(this.state), freeze(input), freeze({ now, wall, cursor }));
    checkStep(this.state, input, result.state);
    this.state = result.state;
    for (const effect of result.effects) {
      if (effect.type === "log") this.cursor++;
      if (effect.type !== "outcome") continue;
      assert.ok(!(effect.turn.commandId in this.outcomes), "A turn got a second outcome.");
      this.outcomes[effect.turn.commandId] = effect.outcome;
    }
    return result;
  }
}

export function spawned(setup?: Setup): Agent {
  const agent = new Agent(setup);
  agent.spawn();
  return agent;
}

/** Its worker is ready, and has nothing to do. */
export function idle(setup?: Setup): Agent {
  const agent = spawned(setup);
  agent.feed({ type: "launch" });
  agent.greets();
  return agent;
}

/** The prompt c1 is queued, and its worker is not ready yet. */
export function starting(setup?: Setup): Agent {
  const agent = spawned(setup);
  agent.send("c1");
  agent.schedule();
  return agent;
}

/** The worker has been sent c1. */
export function sent(setup?: Setup): Agent {
  const agent = starting(setup);
  agent.boot();
  return agent;
}

/** The worker runs c1 as its turn t1. */
export function running(setup?: Setup): Agent {
  const agent = sent(setup);
  agent.starts();
  return agent;
}

export function line(type: string, payload: unknown = {}, envelope: object = {}): string {
  return JSON.stringify({ version: 1, type, payload, ...envelope });
}

/** Heartbeats are a day apart unless a test sets them, so that a worker need not send any. */
function policyOf({ limits, spec, record, tree, inherited, capabilities, ...definition }: Setup): Policy {
  const resolved = resolveLimits({ heartbeatMs: 24 * 60 * MINUTE, maxTurns: 3 }, limits);
  return { launcher: "subprocess", requires: [], retries: 0, ...definition, limits: resolved };
}

/** `did` has a line for each effect but those on the log, and `notes` the text of each diagnostic. */
function traceOf(steps: Step[]) {
  const effects = steps.flatMap((each) => each.effects);
  const log = effects.flatMap((effect) => (effect.type === "log" ? [effect.event] : []));
  const saves = steps.map(({ save }) => save);
  return {
    effects,
    did: effects.filter(({ type }) => type !== "log").map(lineOf),
    log,
    notes: log.flatMap((event) => (event.type === "diagnostic" ? [event.text] : [])),
    save: saves.includes("sync") ? "sync" : saves.find((save) => save !== undefined),
    needsReconcile: steps.some(({ needsReconcile }) => needsReconcile),
  };
}

function lineOf(effect: Effect): string {
  switch (effect.type) {
    case "write": {
      const { type, payload, id, turnId } = effect.command;
      return words(type, { ...payload, id, turn: turnId });
    }
    case "start":
      return words(`turn.start ${effect.wireId}`, { settled: effect.settled.join() || undefined });
    case "reply":
      return words(`reply ${effect.requestId}`, { error: effect.answer.error?.code, budget: effect.tokenBudget });
    case "outcome": {
      const { status, error, cause, origin } = effect.outcome;
      return words(`${effect.turn.commandId} ${status}`, { error: error?.code, cause, origin });
    }
    default: {
      const { type, ...fields } = effect;
      return words(type, fields);
    }
  }
}

function words(head: string, fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return [head, ...given.map(([key, value]) => `${key}=${value}`)].join(" ");
}

function freeze<Value>(value: Value): Value {
  if (typeof value !== "object" || Object.isFrozen(value)) return value;
  for (const part of Object.values(Object.freeze(value) as object)) freeze(part);
  return value;
}
