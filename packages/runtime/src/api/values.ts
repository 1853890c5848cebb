// The plain values that a host returns. Each is JSON, and several are stored, so fields may only be added.
import type { Cause, Message, Origin } from "@turnwire/protocol";

/** The state of an agent's worker. `pending` is before the first launch, and `killed` an end by a signal. */
export type ProcessState = "pending" | "starting" | "alive" | "detached" | "exited" | "killed";

/** How a turn ended. */
export type TurnStatus = "succeeded" | "failed" | "canceled";

/** The state of an agent's first open turn or, if it has none, how its last one ended. */
export type TurnState = "idle" | "queued" | "running" | "canceling" | TurnStatus;

/** What went wrong. The code is the host's, such as `worker_lost`, or the worker's own. */
export interface Failure {
  code: string;
  message: string;
}

/** Where an agent belongs. A child inherits it. */
export interface Scope {
  tenant?: string;
  project?: string;
  topic?: string;
}

/** How a turn ended. There is exactly one for each accepted prompt. */
export interface Outcome {
  status: TurnStatus;
  output: string;
  /** The output's first line. */
  summary: string;
  /** The turn was cut short, and `output` is what it had said by then. */
  partial: boolean;
  error?: Failure;
  /** Why the turn was canceled. */
  cause?: Cause;
  /** Why its agent was stopped. */
  origin?: Origin;
  usage?: { inputTokens: number; outputTokens: number };
}

/** An agent at one moment. */
export interface AgentInfo {
  id: string;
  /** The name of its definition, unless it was spawned from a command. */
  name?: string;
  command?: string[];
  session?: string;
  parent?: string;
  scope?: Scope;
  process: ProcessState;
  turn: TurnState;
  /** Turns without an outcome, the running one included. */
  openTurns: number;
  /** Why it was stopped. The next launch clears it. */
  origin?: Origin;
  /** Why its last worker ended badly. The next launch clears it. */
  error?: Failure;
  /** The process id of its worker, while that is a live subprocess. For display only. */
  pid?: number;
  /** How many times it has been launched. */
  epoch: number;
  lifetimeTurns: number;
  currentRunTurns: number;
  /** What its last worker listed. */
  capabilities: string[];
  createdAt: string;
  updatedAt: string;
}

/** An event without its place in the log. */
export type AgentEvent =
  | { type: "process"; state: ProcessState; origin?: Origin; error?: Failure }
  | { type: "turn.queued"; commandId: string /** The prompt's first 1,000 characters. */; prompt: string }
  | { type: "turn.started"; commandId: string }
  | { type: "output"; commandId: string; text: string }
  | { type: "turn.ended"; commandId: string; outcome: Omit<Outcome, "output"> }
  | { type: "message"; commandId?: string /** Whole, as the worker sent it. */; message: Message }
  | { type: "stderr"; text: string }
  | { type: "diagnostic"; text: string }
  /** A host without a state directory has dropped the events up to this cursor, which the listener had not read. */
  | { type: "gap" };

/** Something that happened to an agent. New types may be added. */
export type HostEvent = AgentEvent & {
  /** Rises with each event. Pass it as `after` to resume. */
  cursor: number;
  agentId: string;
  at: string;
};
