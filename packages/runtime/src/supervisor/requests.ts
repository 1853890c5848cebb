// What callers may ask for. Each runs inside a transaction, and makes all of its checks before its first change.
import type { Cause } from "@turnwire/protocol";
import { isLiveChild } from "../agent/needs.js";
import { type AgentSpec, type AgentState, newLive, newRecord } from "../agent/state.js";
import { HostError, quote } from "../api/errors.js";
import { isAtRest } from "./agents.js";
import type { Supervisor } from "./supervisor.js";

/** A worker that doesn't answer its steers must not make the host keep them without end. */
const MAX_OPEN_STEERS = 100;

/** A worker that a stop has told to go. */
export interface Going {
  id: string;
  epoch: number;
}

/** What a caller sends. */
export interface Prompt {
  commandId: string;
  prompt: string;
  newRun: boolean;
}

export function find({ agents, ledger }: Supervisor, id: string): AgentState {
  const state = ledger.pending.removed.includes(id) ? undefined : agents.get(id);
  if (state === undefined) throw new HostError("unknown_agent", `There is no agent ${quote(id)}.`);
  return state;
}

export function noSuchTurn(commandId: string): HostError {
  return new HostError("unknown_turn", `The agent has no turn ${quote(commandId)}.`);
}

export function spawn(s: Supervisor, wanted: Omit<AgentSpec, "ancestors" | "createdAt">, parentId?: string): AgentSpec {
  if (s.agents.get(wanted.id) !== undefined) {
    throw new HostError(
      "agent_exists",
      `The id ${quote(wanted.id)} is taken. Send that agent a follow-up, or choose another id.`,
    );
  }
  const parent = parentId === undefined ? undefined : find(s, parentId);
  const ancestors = parent === undefined ? [] : [...parent.spec.ancestors, parent.spec.id];
  const spec: AgentSpec = { ...wanted, ancestors, createdAt: s.parts.clock.wall() };
  if (parent !== undefined) {
    Object.assign(spec, { session: parent.spec.session, scope: parent.spec.scope });
    const root = find(s, ancestors[0] ?? "");
    const { maxDepth, maxTreeSize } = s.parts.limits;
    if (ancestors.length > maxDepth)
      throw new HostError("depth_exceeded", `A tree may be ${maxDepth} deep (maxDepth).`);
    if (root.record.descendants + 1 >= maxTreeSize) {
      throw new HostError("tree_exceeded", `This tree has had its ${maxTreeSize} agents (maxTreeSize).`);
    }
    admitChild(s, parent);
    s.apply(root, { type: "adoptChild" });
  }
  const policy = s.parts.policyOf(spec);
  const probe = policy.requires.length > 0 ? s.ledger.nextCursor : undefined;
  s.ledger.create(spec);
  s.apply({ spec, policy, record: newRecord(spec.createdAt), queue: [], live: newLive() }, { type: "spawned", probe });
  // The worker starts while the caller prepares its prompt, but no other is evicted for that.
  if (s.agents.scheduler.hasRoom) s.apply(find(s, spec.id), { type: "launch" });
  return spec;
}

/** `admit` may refuse a prompt that is new. One that was accepted before is never refused. */
export function send(s: Supervisor, id: string, { commandId, prompt, newRun }: Prompt, admit = (): void => {}): void {
  const state = find(s, id);
  const { store } = s.parts;
  const { maxQueued } = state.policy.limits;
  const stored = store.turn(id, commandId);
  const earlier = stored ? store.prompt(stored.number) : s.ledger.promptOf(id, commandId);
  if (earlier === prompt) return;
  if (earlier !== undefined) {
    throw new HostError("command_id_reused", `The command id ${quote(commandId)} was used for another prompt.`);
  }
  admit();
  if (state.queue.length >= maxQueued) {
    throw new HostError("queue_full", `The agent has ${maxQueued} open turns (maxQueued). Wait for one to end.`);
  }
  const parent = state.spec.ancestors.at(-1);
  if (parent !== undefined && !isLiveChild(state)) admitChild(s, find(s, parent));
  const turn = { commandId, number: s.ledger.nextCursor, newRun };
  s.ledger.accept(id, turn, prompt);
  s.apply(state, { type: "enqueue", turn, prompt });
}

/** Without a command id, it means the first open turn. A turn that has ended stays as it ended. */
export function cancel(s: Supervisor, id: string, commandId: string | undefined, cause: Cause, reason?: string): void {
  const state = find(s, id);
  const target = commandId ?? state.queue[0]?.commandId;
  if (
    commandId !== undefined &&
    !state.queue.some((turn) => turn.commandId === commandId) &&
    !s.parts.store.turn(id, commandId)
  ) {
    throw noSuchTurn(commandId);
  }
  if (target !== undefined) s.apply(state, { type: "cancel", commandId: target, cause, reason });
}

export function steer(s: Supervisor, id: string, commandId: string | undefined, steerId: string, text: string): void {
  const state = find(s, id);
  const { delivery, capabilities, process } = state.record;
  if (
    delivery?.stage !== "running" ||
    delivery.ending ||
    process !== "alive" ||
    state.queue[0]?.commandId !== commandId
  ) {
    throw new HostError("steer_rejected", "The agent has no running turn to steer. Send a follow-up instead.");
  }
  if (!capabilities?.includes("steer")) {
    throw new HostError(
      "capability_missing",
      "The worker doesn't list the capability steer. Send a follow-up instead.",
    );
  }
  if (state.live.steers.length >= MAX_OPEN_STEERS) {
    throw new HostError("steer_rejected", `The turn has yet to take ${MAX_OPEN_STEERS} earlier steers.`);
  }
  s.apply(state, { type: "steer", id: steerId, text });
}

/** Stops an agent and everything below it. */
export function stop(s: Supervisor, id: string): Going[] {
  find(s, id);
  const ids = [id];
  for (const parent of ids) ids.push(...agentsWhere(s, { parent }));
  return ids.flatMap((each) => stopOne(s, each, "targeted", each === id ? undefined : "parent"));
}

export function stopSession(s: Supervisor, session: string): { ids: string[]; going: Going[] } {
  const ids = agentsWhere(s, { session });
  return { ids, going: ids.flatMap((id) => stopOne(s, id, "session", undefined)) };
}

/** Removes up to `limit` finished agents. A parent goes only after its children. */
export function prune(s: Supervisor, before: number, limit: number): AgentSpec[] {
  const { created, removed } = s.ledger.pending;
  const spared = new Set([...removed, ...created.flatMap((spec) => spec.ancestors)]);
  const states = s.parts.store
    .finishedIds(before, limit)
    .flatMap((id) => (spared.has(id) || s.ledger.isDirty(id) ? [] : (s.agents.get(id) ?? [])))
    .filter(isAtRest);
  for (const { spec } of states) s.ledger.remove(spec.id);
  return states.map(({ spec }) => spec);
}

function stopOne(s: Supervisor, id: string, origin: "targeted" | "session", cause: Cause | undefined): Going[] {
  const state = find(s, id);
  if (!state.record.stopped) s.apply(state, { type: "stop", origin, cause });
  return state.record.launch === undefined ? [] : [{ id, epoch: state.record.epoch }];
}

/** The store doesn't yet have the agents that this transaction has spawned or removed. */
function agentsWhere(s: Supervisor, filter: { parent: string } | { session: string }): string[] {
  const { created, removed } = s.ledger.pending;
  const matches = (spec: AgentSpec): boolean =>
    "parent" in filter ? spec.ancestors.at(-1) === filter.parent : spec.session === filter.session;
  const stored = s.parts.store.agentIds(filter).filter((id) => !removed.includes(id));
  return [...stored, ...created.filter(matches).map((spec) => spec.id)];
}

function admitChild(s: Supervisor, parent: AgentState): void {
  const { id } = parent.spec;
  const { maxChildren } = s.parts.limits;
  if (parent.record.stopped) {
    throw new HostError("parent_stopped", `The parent ${quote(id)} was stopped. Send it a prompt first.`);
  }
  if (s.agents.liveChildren(id).size >= maxChildren) {
    throw new HostError("width_exceeded", `${quote(id)} has ${maxChildren} live children (maxChildren).`);
  }
}
