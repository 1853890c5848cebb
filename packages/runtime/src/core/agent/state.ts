import type { Cause, Origin } from "@turnwire/protocol";
import type { Caller } from "../../base/caller.js";
import type { CommandDefinition, DefinitionOptions } from "../../base/definitions.js";
import type { Delegate } from "../../base/delegation-values.js";
import type { AgentLimits } from "../../base/limits.js";
import type { Failure, ProcessState, Scope, TurnStatus } from "../../base/values.js";
import type { LaunchHandle } from "../launcher.js";
import type { ReadRequest } from "./read-event.js";
import type { TreeRecord } from "./tree-state.js";

/** What `spawn` fixed for good. Stored. */
export interface AgentSpec {
  id: string;
  name?: string;
  /** In place of a name. */
  definition?: CommandDefinition;
  session?: string;
  /** From the root down to the parent. */
  ancestors: string[];
  scope?: Scope;
  cwd?: string;
  env?: Record<string, string>;
  config?: unknown;
  persona?: string;
  deniedTools?: string[];
  /** What its spawn asked for. */
  tokenBudget?: number;
  /** It works in a git worktree of its own. */
  worktree?: { base?: string };
  /** The step of its parent's plan that it does. */
  stepId?: string;
  /** It has no definition and no worker. */
  coordinator?: boolean;
  /** On a root: the command that spawned it. */
  caller?: Caller;
  createdAt: number;
}

/** What must survive the host. Stored. */
export interface AgentRecord {
  process: ProcessState;
  origin?: Origin;
  error?: Failure;
  /** Stopped on purpose, and not sent anything since. */
  stopped?: boolean;
  lastStatus?: TurnStatus;
  lastCommandId?: string;
  epoch: number;
  lifetimeTurns: number;
  currentRunTurns: number;
  /** The time that the turns of this run have worked. */
  runMs: number;
  capabilities?: string[];
  /** Crashes since the last result. */
  crashes: number;
  /** Command ids that the worker has yet to be told to forget. */
  settled: string[];
  /** On a root: the agents ever spawned below it. */
  descendants: number;
  launch?: LaunchRecord;
  delivery?: Delivery;
  tree?: TreeRecord;
  updatedAt: number;
}

/** A worker that may exist. It is stored before the worker starts, and cleared once that is known to be gone. */
export interface LaunchRecord {
  launcher: string;
  /** The launcher's own means to find the worker again. */
  handle?: LaunchHandle;
  ready: boolean;
  /** Whose turn the worker has, until it says agent.idle. */
  busy?: "ours" | "foreign";
  /** The worker's id for the last turn that it started. */
  turnId?: string;
  /** The last event that was taken in, from a worker with `replay`. */
  seq: number;
  /** It has been asked to stop, or is being killed. */
  leaving?: { origin?: Origin };
  /** It has given up its slot at some time, and so may be one more than `maxWorkers`. */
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
  /** How far it got with an earlier worker. */
  earlier?: "sent" | "running";
  /** Times that the retry policy has run it again. */
  reruns: number;
  /** Times that it was refused as busy. */
  refusals: number;
  /** The acknowledgement had no command id. */
  anonymous?: boolean;
  ending?: Ending;
  /** The turn has given up its slot, to wait for tasks or for a paused approval. */
  yielded?: boolean;
  /** The host has not seen all of the turn's events, so what it has of the streamed text may have a hole. */
  missedEvents?: boolean;
  /** Its output is in the log after this cursor. */
  logAfter: number;
}

/** A turn without an outcome. Its prompt stays in the store. */
export interface OpenTurn {
  commandId: string;
  /** Its place among all turns of all agents. */
  number: number;
  newRun: boolean;
}

/** What a definition means to the machine. */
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
  /** Undefined if the definition says nothing of a roster. */
  delegates?: Delegate[];
  disabledTools?: string[];
}

/** What is lost with the host. Times are on the host's clock, which stands still while the host is paused. */
export interface VolatileState {
  slot: boolean;
  /** The place in line of a spawn that waits to see the worker's capabilities. */
  probe?: number;
  waitingSince?: number;
  backoffUntil?: number;
  /** The launch, the last write of a start, or the last progress, whichever is latest. */
  progressAt: number;
  /** The last message or, after it, the last heartbeat that was missed. */
  lastHeardAt: number;
  missedHeartbeats: number;
  /** Up to when `runMs` has been counted, while a turn works. */
  countedTo?: number;
  /** When the worker was asked to stop or to cancel, or was found to be busy with a turn of its own. */
  askedAt: number;
  /** The worker was started by an earlier host. */
  adopted?: boolean;
  /** The worker is evicted as soon as it has no turn. */
  retiring?: boolean;
  /** The worker is being killed, or was left running on purpose. Nothing more is asked of it. */
  done?: "killed" | "released";
  /** Why the worker is being killed. */
  fault?: Failure;
  /** What the turn has said, up to a little over the limit on its text. */
  streamedText: string;
  loggedBytes: number;
  diagnostics: number;
  badLine?: string;
  ackedSeq: number;
  steers: readonly string[];
  /** Requests that the next transaction decides. */
  incoming: readonly ReadRequest[];
  /** Requests of this turn on this connection, the refused ones included. */
  requestCount: number;
  /** The notices and messages that were sent as steers on this connection. */
  offered?: readonly string[];
  /** A turn that yielded has nothing left to wait for but a slot. */
  resuming?: boolean;
  /** Whom the next transaction cancels, because this agent's turn was canceled or failed. */
  cancelBelow?: "tasks" | "children";
  /** When the first time limit of a request runs out. */
  expiresAt?: number;
  /** Its worktree is being removed. */
  discarding?: boolean;
}

/** One agent. A step never changes one of these; it makes a new one. */
export interface AgentState {
  spec: AgentSpec;
  policy: Policy;
  record: AgentRecord;
  queue: readonly OpenTurn[];
  live: VolatileState;
}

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
