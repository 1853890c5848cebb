import { randomBytes, randomUUID } from "node:crypto";
import { setImmediate as nextLoopTurn } from "node:timers/promises";
import type { Call, CallResults, Method, Params } from "../api/calls.js";
import { CALLS, parseDefinition } from "../api/schemas.js";
import { abortable } from "../base/abortable.js";
import { attempt } from "../base/attempt.js";
import type { CommandDefinition } from "../base/definitions.js";
import { HostError, quote } from "../base/errors.js";
import { parse } from "../base/parse.js";
import type { AgentInfo, Approval, Outcome, TurnEntry, UsageReport } from "../base/values.js";
import type { Effect } from "../core/agent/effects.js";
import { infoOf } from "../core/agent/info.js";
import { queuePositionOf } from "../core/agent/scheduling.js";
import type { AgentState } from "../core/agent/state.js";
import { treeOf } from "../core/agent/state.js";
import type { Transaction } from "../core/supervisor/operations.js";
import { approvalsOf } from "../core/tree/approvals.js";
import * as requests from "../core/tree/caller-requests.js";
import { settledOutcome } from "../core/tree/outcomes.js";
import type { HostTelemetry } from "../telemetry/host-telemetry.js";
import type { Approver } from "./approver.js";
import { hashAttachments } from "./attachments.js";
import type { AgentIdentity } from "./callers.js";
import { newCommandId } from "./command-id.js";
import { Coordinators } from "./coordinators.js";
import type { Definitions } from "./definitions.js";
import { readPage } from "./event-pages.js";
import type { IdleShutdown } from "./idle-shutdown.js";
import { ANY_AGENT, closedError, type Loop } from "./loop.js";
import { pruneAgents } from "./prune.js";
import { listAgents, readTurns, sumUsage } from "./queries.js";
import { Stops } from "./stops.js";
import { Waits } from "./waits.js";
import type { Workspaces } from "./workspaces.js";

type Signal = AbortSignal | undefined;
type Methods = {
  [Name in Method]: (params: Params<Name>, signal: Signal) => CallResults[Name] | Promise<CallResults[Name]>;
};

/** Answers the calls of the API, by requests to the supervisor and waits for what follows from them. */
export class Service implements Methods {
  /** Once this is set, no more work is accepted. */
  closing = false;
  readonly #loop: Loop;
  readonly #definitions: Definitions;
  /** The callers that wait for an outcome, by the number of its turn. They are given undefined if the host closes first. */
  readonly #outcomes = new Waits<Outcome | undefined, number>();
  readonly #steers = new Waits<string | undefined>();
  readonly #idleShutdown: IdleShutdown;
  readonly #approver: Approver;
  readonly #stops: Stops;
  readonly #coordinators: Coordinators;
  readonly #workspaces: Workspaces;
  readonly #telemetry: HostTelemetry | undefined;

  constructor(
    loop: Loop,
    definitions: Definitions,
    workspaces: Workspaces,
    {
      idleShutdown,
      approver,
      telemetry,
    }: { idleShutdown: IdleShutdown; approver: Approver; telemetry?: HostTelemetry },
  ) {
    this.#idleShutdown = idleShutdown;
    this.#approver = approver;
    this.#telemetry = telemetry;
    this.#coordinators = new Coordinators(loop, definitions, (session) => this.#admit(session), telemetry);
    this.#workspaces = workspaces;
    this.#loop = loop;
    this.#stops = new Stops(loop);
    this.#definitions = definitions;
  }

  readonly call: Call = (method, params, signal) =>
    attempt(() => {
      if (!Object.hasOwn(CALLS, method))
        throw new HostError("invalid_argument", `This host has no call ${quote(method)}.`);
      if (this.#loop.closed) throw closedError();
      const checked = parse<unknown>(CALLS[method], params, method) as Params<typeof method>;
      return this.#loop.betweenCommits(() => (this as Methods)[method](checked, signal), signal);
    });

  /** Performs the effects that answer a waiting caller. */
  perform(effect: Effect): void {
    if (effect.type === "outcome") this.#outcomes.give(effect.turn.number, copyOfOutcome(effect.outcome));
    if (effect.type === "steered") this.#steers.give(effect.id, effect.refusal);
  }

  close(): void {
    this.#outcomes.giveAll(undefined);
    this.#steers.giveAll("The host has closed.");
  }

  async spawn(
    { definition, id: givenId, parent, config, introduction, ...options }: Params<"spawn">,
    signal: Signal,
  ): Promise<string> {
    const what =
      typeof definition === "string"
        ? { name: definition }
        : { definition: parseDefinition(definition, "spawn", ["command"]) as CommandDefinition };
    if (parent !== undefined && options.session !== undefined) {
      throw new HostError("invalid_argument", "spawn: a child has its parent's session. Leave that out.");
    }
    const id = givenId ?? `${what.name?.slice(0, 100).toWellFormed() ?? "agent"}-${randomBytes(5).toString("hex")}`;
    const wanted = {
      id,
      caller: introduction?.caller,
      config: config === undefined ? config : JSON.parse(JSON.stringify(config)),
      ...options,
      ...what,
    };
    const probes = await this.#loop.request((transaction) => {
      const above = parent === undefined ? undefined : transaction.find(parent).spec;
      this.#admit(above === undefined ? options.session : above.session);
      // Apply the caller's settings only to a new agent, so that a spawn with a taken id can't change the existing one.
      const isIntroduced = introduction !== undefined && transaction.agent(id) === undefined;
      if (isIntroduced) this.#definitions.introduce(id, wanted, introduction);
      try {
        this.#requireRunnable({ ancestors: above && [...above.ancestors, above.id], ...wanted }, options.cwd);
        transaction.spawn(wanted, parent);
      } catch (error) {
        if (isIntroduced) this.#definitions.forget(id);
        throw error;
      }
      return transaction.find(id).live.probe !== undefined;
    }, signal);
    if (introduction?.autoApprove) this.#approver.start(true);
    if (probes) await this.#probed(id, signal);
    return id;
  }

  info({ agentId }: Params<"info">): AgentInfo {
    const state = this.#find(agentId);
    const { spec, record, queue, live } = state;
    return infoOf(spec, record, queue.length, queuePositionOf(state) !== undefined, { wall: Date.now(), live });
  }

  list(filter: Params<"list">): AgentInfo[] {
    return listAgents(this.#loop.supervisor.view.store, filter, (agentId) => this.info({ agentId }));
  }

  turns(params: Params<"turns">): TurnEntry[] {
    return readTurns(this.#loop.supervisor.view.store, params, (id) => this.#find(id));
  }

  usage(query: Params<"usage">): UsageReport {
    const { store } = this.#loop.supervisor.view;
    return sumUsage(store, query, (id) => store.agent(id) ?? this.#find(id));
  }

  async send(params: Params<"send">, signal: Signal): Promise<string> {
    const { agentId, prompt, commandId = newCommandId(), newRun, outputSchema } = params;
    const isNewId = params.commandId === undefined;
    const attachments = hashAttachments(params);
    const decide = (transaction: Transaction): void => {
      const state = transaction.find(agentId);
      requests.requireFits(prompt, state.policy);
      if (!state.spec.coordinator) this.#definitions.require(state.spec);
      transaction.send(agentId, { commandId, isNewId, prompt, newRun, outputSchema, attachments }, () =>
        this.#admit(state.spec.session),
      );
    };
    await this.#loop.request(this.#telemetry?.within(params.trace, decide) ?? decide, signal);
    return commandId;
  }

  outcome({ agentId, commandId }: Params<"outcome">, signal: Signal): Outcome | Promise<Outcome> {
    const turn: { number: number; outcome?: Outcome } | undefined =
      this.#find(agentId).queue.find((open) => open.commandId === commandId) ??
      this.#loop.supervisor.view.store.turn(agentId, commandId);
    if (turn === undefined) throw requests.noSuchTurn(commandId);
    return turn.outcome ?? this.#outcomes.next(turn.number, signal).then(unlessClosed);
  }

  async steer({ agentId, text }: Params<"steer">, signal: Signal): Promise<null> {
    const first = this.#find(agentId);
    const commandId = first.queue[0]?.commandId;
    requests.requireFits(text, first.policy);
    await this.#until(agentId, signal, ({ queue, record, policy }) => {
      const running = record.delivery?.stage === "running" && record.process === "alive";
      return (
        running || queue[0]?.commandId !== commandId || commandId === undefined || !(record.launch ?? policy.launcher)
      );
    });
    const id = randomUUID();
    const answer = this.#steers.next(id, undefined);
    const sent = this.#loop.request((transaction) => transaction.steer(agentId, commandId, id, text));
    sent.catch(() => this.#steers.give(id, undefined));
    const refusal = await abortable(
      sent.then(() => answer),
      signal,
    );
    if (refusal !== undefined) throw new HostError("steer_rejected", refusal);
    return null;
  }

  async cancel({ agentId, commandId, cause, reason }: Params<"cancel">, signal: Signal): Promise<null> {
    await this.#loop.request((transaction) => transaction.cancel(agentId, commandId, cause, reason), signal);
    return null;
  }

  stop({ agentId }: Params<"stop">, signal: Signal): Promise<null> {
    return this.#stops.agent(agentId, signal).then(() => null);
  }

  async settled({ agentId }: Params<"settled">, signal: Signal): Promise<Outcome | null> {
    const { view } = this.#loop.supervisor;
    // Also wait until the agent's changes are stored, because one of them may still queue a turn about its tasks.
    const state = await this.#until(agentId, signal, ({ record, queue }) => {
      const { task, tasks = [] } = treeOf({ record });
      return queue.length + tasks.length === 0 && (task?.ended ?? !task) && !view.hasUncommittedChanges(agentId);
    });
    return settledOutcome(view.store, state) ?? null;
  }

  stopSession({ session }: Params<"stopSession">, signal: Signal): Promise<string[]> {
    // The session stays closed until its workers have gone, also if the caller stops waiting.
    return abortable(this.#stops.session(session), signal);
  }

  async events(params: Params<"events">, signal: Signal): Promise<CallResults["events"]> {
    const { agentId, after, follow, tree = agentId } = params;
    for (let from = after; ; ) {
      const page = readPage(this.#loop.supervisor.view.store, from, params);
      if (page.events.length === 0 && tree !== undefined) this.#find(tree);
      if (page.events.length > 0 || this.#loop.closed) return page;
      from = page.cursor;
      if (from < page.newest) {
        // The search for the selected agents' events goes on, and must not hold up the host.
        await nextLoopTurn(undefined, { signal });
        if (this.#loop.closed) throw closedError();
      } else if (follow) await this.#loop.changed(agentId ?? ANY_AGENT, signal);
      else return page;
    }
  }

  coordinator(params: Params<"coordinator">, signal: Signal): Promise<CallResults["coordinator"]> {
    return this.#coordinators.open(params, signal);
  }

  request(params: Params<"request">, signal: Signal): Promise<object> {
    return this.#coordinators.request(params, signal);
  }

  nextOutcome(params: Params<"nextOutcome">, signal: Signal): Promise<CallResults["nextOutcome"]> {
    return this.#coordinators.nextOutcome(params, signal);
  }

  acknowledge(params: Params<"acknowledge">, signal: Signal): Promise<null> {
    return this.#coordinators.acknowledge(params, signal);
  }

  approvals({ agentId }: Params<"approvals">): Approval[] {
    if (agentId !== undefined) this.#find(agentId);
    return approvalsOf(this.#loop.supervisor.view.inMemory().values(), agentId);
  }

  async decide({ approvalId, decision }: Params<"decide">, signal: Signal): Promise<null> {
    await this.#loop.request((transaction) => transaction.decide(approvalId, decision), signal);
    return null;
  }

  async closeTopic(scope: Params<"closeTopic">, signal: Signal): Promise<null> {
    await this.#loop.request((transaction) => transaction.closeTopic(scope), signal);
    return null;
  }

  prune(params: Params<"prune">, signal: Signal): Promise<CallResults["prune"]> {
    return pruneAgents(this.#loop, this.#workspaces, params, signal);
  }

  async checkInvariants(): Promise<CallResults["checkInvariants"]> {
    return this.#loop.supervisor.view.checkInvariants();
  }

  async introduce({ agentId, introduction }: Params<"introduce">, signal: Signal): Promise<null> {
    await this.#loop.request((transaction) => {
      // The agent may not exist yet, because a coordinator's settings arrive before it is first opened.
      const rootId = transaction.agent(agentId)?.spec.ancestors[0] ?? agentId;
      this.#definitions.introduce(rootId, transaction.agent(rootId)?.spec, introduction);
      transaction.renewPolicies(rootId);
    }, signal);
    if (introduction.autoApprove) this.#approver.start(true);
    return null;
  }

  cursorBefore({ agentId, commandId }: Params<"cursorBefore">): number {
    const { store } = this.#loop.supervisor.view;
    return store.turn(agentId, commandId) === undefined ? store.lastCursor() : 0;
  }

  hold(_params: Params<"hold">, signal: Signal): Promise<null> {
    return this.#idleShutdown.hold(signal).then(() => null);
  }

  retire(): boolean {
    return this.#idleShutdown.retire();
  }

  linger({ ms }: Params<"linger">): null {
    this.#idleShutdown.linger(ms);
    return null;
  }

  async closeIfIdle(_params: Params<"closeIfIdle">, signal: Signal): Promise<number | null> {
    // Let the supervisor first handle whatever follows from the caller's last turn.
    await this.#loop.request(() => {}, signal);
    return this.#idleShutdown.closeIfIdle() ? process.pid : null;
  }

  #requireRunnable(member: AgentIdentity, cwd: string | undefined): void {
    this.#definitions.require(member);
    this.#definitions.requireAsAsked(member);
    if (cwd !== undefined && "thread" in (this.#definitions.of(member) ?? {})) {
      throw new HostError("invalid_argument", "spawn: a thread has the host's working directory. Leave out cwd.");
    }
    this.#definitions.rosterOf(member.definition?.delegates ?? [], "spawn", member);
  }

  #find(id: string): AgentState {
    return this.#loop.supervisor.view.find(id);
  }

  #admit(session: string | undefined): void {
    if (this.closing) throw closedError();
    if (session === undefined || !this.#stops.isStopping(session)) return;
    throw new HostError("session_stopping", `The session ${quote(session)} is being stopped. Try again once it has.`);
  }

  async #until(id: string, signal: Signal, isDone: (state: AgentState) => boolean): Promise<AgentState> {
    while (!isDone(this.#find(id))) await this.#loop.changed(id, signal);
    return this.#find(id);
  }

  /** A spawn that requires capabilities is refused unless its worker turns out to have them. */
  async #probed(id: string, signal: Signal): Promise<void> {
    const { record } = await this.#until(id, signal, ({ live }) => live.probe === undefined);
    if (record.error === undefined) return;
    const code = record.error.code === "capability_missing" ? "capability_missing" : "start_failed";
    throw new HostError(code, `${record.error.message} The agent ${quote(id)} is on record as failed.`);
  }
}

/** A store may keep the outcome itself, so a caller gets one that it may change. */
function copyOfOutcome(outcome: Outcome): Outcome {
  for (const key in outcome) if (typeof outcome[key as keyof Outcome] === "object") return structuredClone(outcome);
  return { ...outcome };
}

function unlessClosed(outcome: Outcome | undefined): Outcome {
  if (outcome === undefined) throw closedError();
  return outcome;
}
