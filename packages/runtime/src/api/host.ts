// The interfaces that `openHost` and `connectHost` both give.

import type { Cause } from "@turnwire/protocol";
import type { Abortable } from "../base/abortable.js";
import type { CoordinatorOptions } from "../base/coordinator-options.js";
import type { CommandDefinition, Workspace } from "../base/definitions.js";
import type { Decision, TaskOutcome } from "../base/delegation-values.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { PruneOptions } from "../base/prune.js";
import type { AgentInfo, Approval, HostEvent, Outcome, Scope } from "../base/values.js";
import type { InvariantResult } from "../core/invariants/registry.js";
import type { Delegation, Tool } from "../delegation/delegation.js";
import type { AgentDefinition } from "../launchers/definitions.js";
import type { Fleet } from "../launchers/fleet.js";

/** What `openHost` takes. */
export interface HostOptions extends Abortable {
  /** Where everything is stored. Without it, nothing outlives the host. */
  stateDir?: string;
  /** The definitions, by name. */
  agents?: Record<string, AgentDefinition>;
  limits?: Partial<Limits>;
  /** Called at each launch. What it returns is added to the worker's environment, and never stored. */
  secrets?(agent: AgentInfo): Record<string, string> | undefined | Promise<Record<string, string> | undefined>;
  /**
   * Called once for each pending approval, also those that an earlier host left. Undefined leaves it pending, and so
   * does a throw. The signal is aborted once the request is settled.
   */
  onApproval?(approval: Approval, signal: AbortSignal): Decision | undefined | Promise<Decision | undefined>;
  /** Approves every plan, tool call and checkpoint that `onApproval` leaves. A question still waits for its answer. */
  autoApprove?: boolean;
  /** Runs the named commands and threads on other machines. See `@turnwire/runtime/nats`. */
  fleet?: Fleet;
  /** Default: silence. */
  logger?: Logger;
  /** A folder in which to record a transcript of each agent, for `turnwire lint`. */
  transcripts?: string;
}

/** What `spawn` takes. All of it is stored, and kept across restarts. */
export interface SpawnOptions extends Abortable {
  /** Default: a new one. */
  id?: string;
  /** The group that `stopSession` stops. */
  session?: string;
  /** The id of another agent. The child has its session, scope and denies, shares its budget, and is stopped with it. */
  parent?: string;
  scope?: Scope;
  cwd?: string;
  env?: Record<string, string>;
  /** Any JSON, for the worker's own use. */
  config?: unknown;
  /** Wins over the definition's. */
  persona?: string;
  /** Denied beside those of its definition and its ancestors. */
  deniedTools?: string[];
  /** The smallest of this, the definition's, and half of what the parent has left. */
  tokenBudget?: number;
  /** `shared` doesn't override a definition's `worktree`. */
  workspace?: Workspace;
  /** The git revision that a worktree starts from. Default: the working tree, with what is uncommitted. */
  base?: string;
}

/** The durable root of a tree, for an agent loop that is not a worker. */
export interface Coordinator extends Delegation {
  readonly id: string;
  /** The coordinator tools, less the denied ones. */
  readonly tools: readonly Tool[];
  /**
   * The outcomes of its tasks that no wait has taken, as they come. A new stream, also on a later host, begins again
   * with those that were not acknowledged. It ends when the host closes.
   */
  outcomes(options?: Abortable): AsyncIterable<TaskOutcome>;
  /** Says that an outcome of the stream has been dealt with. */
  acknowledge(taskId: string, options?: Abortable): Promise<void>;
}

/** What `send` takes. */
export interface SendOptions extends Abortable {
  /** Makes a retry safe: a second send with the same id gives the first one's turn. */
  commandId?: string;
  /** Whether the turn begins a new run, with a new budget. Default: true. */
  newRun?: boolean;
}

/** What `cancel` takes. */
export interface CancelOptions extends Abortable {
  /** Default: `user`. */
  cause?: Cause;
  reason?: string;
}

/** What `events` takes. */
export interface EventOptions extends Abortable {
  /** The cursor of the last event that was seen, or `now`. Default: from the oldest that is kept. */
  after?: number | "now";
  /** False ends the iteration at the newest event, in place of waiting for more. */
  follow?: boolean;
}

/** Which agents to list. */
export interface ListOptions extends Abortable {
  session?: string;
  parent?: string;
  /** Only those that have a worker or open turns, or are children that wait for their first. */
  active?: boolean;
  /** Only the newest so many. */
  limit?: number;
}

/** An accepted prompt. */
export interface TurnHandle {
  readonly agentId: string;
  readonly commandId: string;
  /** Resolves once the outcome is stored, whatever it is. It rejects only if the host closes first. */
  readonly result: Promise<Outcome>;
  /** The same as `result`, with a signal. */
  wait(options?: Abortable): Promise<Outcome>;
  /** Resolves once the cancel is stored. A turn that has ended stays as it ended. */
  cancel(options?: CancelOptions): Promise<void>;
}

/** One agent, whether or not it has a worker just now. */
export interface Agent {
  readonly id: string;
  /** Resolves once the prompt is stored. */
  send(prompt: string, options?: SendOptions): Promise<TurnHandle>;
  /** A turn that was sent before, also by another process or to an earlier host. */
  turn(commandId: string): TurnHandle;
  /** Resolves once the first open turn has taken the text. It needs the capability `steer`. */
  steer(text: string, options?: Abortable): Promise<void>;
  /** Cancels the first open turn, and the agent's tasks. The queue goes on. */
  cancel(options?: CancelOptions): Promise<void>;
  /** Cancels all its turns, stops its descendants too, and resolves once their workers have gone. */
  stop(options?: Abortable): Promise<void>;
  /** Resolves, to its last outcome, once it has no open turn, no live task and no notice due. */
  settled(options?: Abortable): Promise<Outcome | undefined>;
  info(options?: Abortable): Promise<AgentInfo>;
  events(options?: EventOptions): AsyncIterable<HostEvent>;
}

/** A supervisor, in this process or in another. */
export interface Host extends AsyncDisposable {
  /** Resolves once the agent is stored. A command that is given in place of a name is stored with it. */
  spawn(definition: string | CommandDefinition, options?: SpawnOptions): Promise<Agent>;
  get(id: string, options?: Abortable): Promise<Agent | undefined>;
  /** Oldest first. */
  list(options?: ListOptions): Promise<AgentInfo[]>;
  /** Stops the session's agents, and resolves to their ids once their workers have gone. */
  stopSession(session: string, options?: Abortable): Promise<string[]>;
  events(options?: EventOptions): AsyncIterable<HostEvent>;
  /** Creates a root that has no worker, or reopens the one with this id. */
  coordinator(options: CoordinatorOptions): Promise<Coordinator>;
  /** The pending approvals, oldest first: all, or those of one agent and its descendants. */
  approvals(options?: { agentId?: string } & Abortable): Promise<Approval[]>;
  /** Resolves once the decision is stored. One that doesn't fit the request is refused. */
  decide(approvalId: string, decision: Decision, options?: Abortable): Promise<void>;
  /** Refuses every later spawn in this topic of this tenant and project, for good. Its agents go on. */
  closeTopic(scope: Scope & { topic: string }, options?: Abortable): Promise<void>;
  /**
   * Removes finished agents with their turns, logs and files, and gives their ids. It leaves one whose patch is not
   * applied, unless `force` is set.
   */
  prune(options: PruneOptions & Abortable): Promise<string[]>;
  /** Evaluates the shared registry in the host's process. */
  checkInvariants(options?: Abortable): Promise<InvariantResult[]>;
  /**
   * Stops the workers, and leaves the queued turns to the next host. With `detach`, inbox workers that have `replay`
   * go on, as do all on a fleet. With `drain`, it first waits until no turn is open. A client closes only its connection.
   */
  close(options?: { detach?: boolean; drain?: boolean } & Abortable): Promise<void>;
}
