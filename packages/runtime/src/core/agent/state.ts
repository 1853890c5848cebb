import type { Cause, Origin } from "@turnwire/protocol";
import type { Caller } from "../../base/caller.js";
import type { CommandDefinition, DefinitionOptions } from "../../base/definitions.js";
import type { Delegate } from "../../base/delegation-values.js";
import type { AgentLimits } from "../../base/limits.js";
import type { JsonSchema } from "../../base/standard-schema.js";
import type { AgentUsage, TokenUsage } from "../../base/usage.js";
import type { Failure, ProcessState, Scope, TurnStatus } from "../../base/values.js";
import type { LaunchHandle } from "../launcher.js";
import type { ReadRequest } from "./read-event.js";
import type { TreeRecord } from "./tree-state.js";

/** What was given when the agent was spawned. It is stored, and never changes. */
export interface AgentSpec {
  id: string;
  name?: string;
  /** A command to run, for an agent that has no named definition. */
  definition?: CommandDefinition;
  session?: string;
  /** The ids of the agents above this one, from the root down to the parent. */
  ancestors: string[];
  scope?: Scope;
  cwd?: string;
  env?: Record<string, string>;
  config?: unknown;
  persona?: string;
  deniedTools?: string[];
  /** The budget that the spawn asked for. The actual one is in `record.tree.tokens`. */
  tokenBudget?: number;
  /** Set if the agent works in a git worktree of its own. */
  worktree?: { base?: string };
  /** The schema that the parent has given for each turn of this task. */
  outputSchema?: JsonSchema;
  /** The step of the parent's plan that this agent carries out. */
  stepId?: string;
  /** A coordinator has no definition and no worker. Its caller makes the requests that a turn would make. */
  coordinator?: boolean;
  /** On a root: the command that spawned it. */
  caller?: Caller;
  createdAt: number;
}

/** The part of an agent's state that is stored, and so survives the host. Its field names are a stored format. */
export interface AgentRecord {
  process: ProcessState;
  origin?: Origin;
  error?: Failure;
  /** The agent was stopped on purpose, and has got no prompt since. */
  stopped?: boolean;
  lastStatus?: TurnStatus;
  lastCommandId?: string;
  epoch: number;
  lifetimeTurns: number;
  currentRunTurns: number;
  /** The time that the turns of this run have worked. */
  runMs: number;
  capabilities?: string[];
  /** The number of crashes since the last result. */
  crashes: number;
  /** Command ids that the worker has yet to be told to forget. */
  settled: string[];
  /** On a root, and on a child of a coordinator: the number of agents that were ever spawned below it. */
  descendants: number;
  launch?: LaunchRecord;
  delivery?: Delivery;
  tree?: TreeRecord;
  /** What the last worker said of itself. */
  worker?: { version?: string; model?: string };
  /** What the agent has used, and what its descendants have. Each is replaced, and never changed. */
  usage?: AgentUsage;
  usageBelow?: AgentUsage;
  /** When the agent last went from one activity to another. */
  since?: number;
  updatedAt: number;
}

/** A worker that may exist. It is stored before the worker starts, and cleared once that is known to be gone. */
export interface LaunchRecord {
  launcher: string;
  /** The launcher's own means to find the worker again. */
  handle?: LaunchHandle;
  ready: boolean;
  /**
   * Who started the worker's current turn: the host (`ours`) or the worker itself (`foreign`). agent.idle clears it.
   */
  busy?: "ours" | "foreign";
  /** The worker's id for the last turn that it started. */
  turnId?: string;
  /** The number of the last event that was applied, for a worker with `replay`. */
  seq: number;
  /** The worker has been asked to stop, or is being killed. */
  leaving?: { origin?: Origin };
  /** The worker has yielded its slot at some time, and so may be in excess of `maxWorkers`. */
  waited?: boolean;
}

/** How the host has decided that a turn ends, unless the turn ends by itself first. */
export interface Ending {
  status: "failed" | "canceled";
  error?: Failure;
  cause?: Cause;
  origin?: Origin;
  reason?: string;
}

/** The progress of the first turn in the queue, once it has been sent. */
export interface Delivery {
  stage: "unsent" | "sent" | "running";
  /** How far the turn got with an earlier worker. */
  earlier?: "sent" | "running";
  /** How often `retries` has run the turn again. */
  reruns: number;
  /** How often the worker has refused the turn as busy. */
  refusals: number;
  /** The worker dies with this host and has no journal, so a later host takes the turn to have started. */
  startsAtOnce?: boolean;
  /** The acknowledgement had no command id. */
  anonymous?: boolean;
  ending?: Ending;
  /** The turn has given up its slot, to wait for tasks or for a paused approval. */
  yielded?: boolean;
  /** The host has not seen all of the turn's events, so what it has of the streamed text may have a hole. */
  missedEvents?: boolean;
  /** The turn's output is in the event log after this cursor. */
  logAfter: number;
  /** Present if the turn is resumable. */
  resume?: ResumeRecord;
  usage?: TurnUsage;
  /** The calls that the turn's current worker has begun and not ended, oldest first. */
  calls?: readonly OpenCall[];
  retry?: { reason: string; since: number; until: number };
}

/** A model call or a tool call that is under way. */
export interface OpenCall {
  kind: "model" | "tool";
  id?: string;
  /** The name of the tool or of the model. */
  name?: string;
  provider?: string;
  since: number;
}

/** How much of a turn's tokens is in its agent's usage. It is replaced, and never changed. */
export interface TurnUsage {
  /** The highest total that is known of this run of the turn. A worker that resumes it counts on from here. */
  counted?: TokenUsage;
  /** The total that follows from the model calls that have ended. */
  ofCalls?: TokenUsage;
  /** The tokens of earlier runs, which a worker's totals don't include. */
  earlier?: TokenUsage;
  /** How many model calls were begun and not ended, by any of the turn's workers. */
  unfinished?: number;
}

/** How far a resumable turn has got. It is replaced, and never changed. */
export interface ResumeRecord {
  /**
   * The position in the turn's text that its worker has reached, while it repeats what the host already has. It is
   * stored, because the worker may outlive this host.
   */
  repeatAt?: number;
  /** How many workers have acknowledged the turn. */
  count: number;
  /** The number of stored steps, and their size. */
  steps: number;
  bytes: number;
  /** The length of the turn's text at its last save that was not provisional. */
  said: number;
  /** Describes the text after that, which the masker was holding back at that save. */
  held?: unknown;
  /** How many workers were lost since the last step was stored. */
  losses: number;
  /** The turn has nothing to do until one of its open requests is answered. */
  waiting?: boolean;
}

/** A turn without an outcome. Its prompt stays in the store. */
export interface OpenTurn {
  commandId: string;
  /** The turn's position among the turns of all agents. */
  number: number;
  newRun: boolean;
}

/** The parts of an agent's definition that the core uses. */
export interface Policy
  extends Pick<
    DefinitionOptions,
    "deniedTools" | "persona" | "maxToolConcurrency" | "tokenBudget" | "siblingFailurePolicy" | "workspace"
  > {
  limits: AgentLimits;
  /** Undefined if this host can't launch the agent. Its turns then wait for one that can. */
  launcher: string | undefined;
  /** A worker would need variables that only a command can give, so none is launched until one does. */
  lacksVariables?: boolean;
  requires: readonly string[];
  retries: number;
  outputSchema?: JsonSchema;
  /** Undefined if the definition says nothing of a roster. */
  delegates?: Delegate[];
  disabledTools?: string[];
}

/**
 * The part of an agent's state that is not stored. Its times are on the host's clock, which stands still in a pause.
 */
export interface VolatileState {
  slot: boolean;
  /** Set while a spawn waits to see the worker's capabilities. It is that spawn's position in the queue for slots. */
  probe?: number;
  waitingSince?: number;
  backoffUntil?: number;
  /** The time of the launch, of the last turn.start, or of the turn's last progress, whichever is latest. */
  progressAt: number;
  /** The time of the worker's last message or, if that is later, of the last missed heartbeat. */
  lastHeardAt: number;
  missedHeartbeats: number;
  /** Up to when `runMs` has been counted, while a turn works. */
  countedTo?: number;
  /** When the worker was asked to stop or to cancel, or was found to be busy with a turn of its own. */
  askedAt: number;
  /** The worker was started by an earlier host. */
  adopted?: boolean;
  /** The agent had its slot or its worker before the host's limits last changed. */
  predatesLimits?: boolean;
  /** The worker is evicted as soon as it has no turn. */
  retiring?: boolean;
  /** The worker is being killed, or was left running on purpose. Nothing more is asked of it. */
  done?: "killed" | "released";
  /** Why the worker is being killed. */
  fault?: Failure;
  /** The text that the turn has streamed, up to a little over the limit on its length. */
  streamedText: string;
  loggedBytes: number;
  diagnostics: number;
  badLine?: string;
  ackedSeq: number;
  steers: readonly string[];
  /** Requests that the next transaction decides. */
  incoming: readonly ReadRequest[];
  /** The number of requests of this turn on this connection, including the refused ones. */
  requestCount: number;
  /** The notices and messages that were sent as steers on this connection. */
  offered?: readonly string[];
  /** A turn that yielded has nothing left to wait for but a slot. */
  resuming?: boolean;
  /**
   * The descendants that the next transaction cancels: all after a canceled turn, and only the tasks after a failed
   * one.
   */
  cancelBelow?: "tasks" | "children";
  /** When the first time limit of a request runs out. */
  expiresAt?: number;
  /** The agent's worktree is being removed. */
  discarding?: boolean;
  /** The text of the turn's latest turn.progress, until it does something else. */
  note?: string;
  /** Usage that the next transaction adds to the agent's ancestors. It is stored in the same commit as the agent's own. */
  unsharedUsage?: AgentUsage;
}

/** The whole state of one agent. A step never changes it, and returns a new one. */
export interface AgentState {
  spec: AgentSpec;
  policy: Policy;
  record: AgentRecord;
  queue: readonly OpenTurn[];
  live: VolatileState;
}

const NO_TREE: TreeRecord = {};
const NONE: readonly never[] = [];

export function newRecord(createdAt: number): AgentRecord {
  const counts = { epoch: 0, lifetimeTurns: 0, currentRunTurns: 0, runMs: 0, crashes: 0, descendants: 0 };
  return { process: "pending", ...counts, settled: [], updatedAt: createdAt };
}

export function newVolatileState(): VolatileState {
  const times = { progressAt: 0, lastHeardAt: 0, askedAt: 0 };
  const counts = { missedHeartbeats: 0, loggedBytes: 0, diagnostics: 0, ackedSeq: 0, requestCount: 0 };
  return { slot: false, ...times, ...counts, streamedText: "", steers: NONE, incoming: NONE };
}

export function treeOf({ record }: Pick<AgentState, "record">): TreeRecord {
  return record.tree ?? NO_TREE;
}
