// What goes into the machine of one agent, and what comes out.

import type { Cause, CommandPayloads, CommandType, Origin } from "@turnwire/protocol";
import type { AgentEvent, Outcome } from "../../base/values.js";
import type { LaunchHandle } from "../launcher.js";
import type { Draft } from "./draft.js";
import type { TurnTerms } from "./policy.js";
import type { WorkerEvent } from "./read-event.js";
import type { Ending, OpenTurn } from "./state.js";
import type { Answer, Plan, Worktree } from "./tree-state.js";

/** How a worker ended, as far as its launcher knows. */
export interface Exit {
  code?: number;
  signal?: string;
  /** Why it could not be started at all. */
  error?: string;
  /** The end of its standard error. */
  stderr?: string;
  /**
   * Its last words or its state_dir were lost with its node, so no other worker can tell what it did. `claimed` has
   * the only starts that it can have been given, if that is known.
   */
  lost?: { claimed?: string[] };
}

export type Input =
  // From callers.
  | { type: "spawned"; ticket: number; inherited: string[] }
  | { type: "adoptChild" }
  | { type: "enqueue"; turn: OpenTurn; prompt: string; notice?: boolean }
  | { type: "cancel"; commandId: string; cause: Cause; reason?: string }
  | { type: "steer"; id: string; text: string }
  | { type: "stop"; origin: Origin; cause?: Cause }
  | { type: "detach" | "abandon" }
  | { type: "recover"; said: string }
  // From the scheduler.
  | { type: "grant" | "launch" | "evict" }
  | { type: "deliver"; inherited: string[] }
  // From the tree. `change` is as pure as a step.
  | { type: "amend"; change(draft: Draft): void }
  /** An agent's task has gone on after its end. `plan` is the agent's plan with that task's step running again. */
  | { type: "taskContinued"; taskId: string; plan: Plan | undefined }
  | { type: "reopenTask"; heard: boolean }
  /** A notice that can't be given. It ends at once, so that the agent's last outcome says so. */
  | { type: "unheardNotice"; turn: OpenTurn; prompt: string; ending: Ending }
  | { type: "moveTokens"; side: "child" | "parent"; amount: number }
  /** The turn in flight has used so many tokens. */
  | { type: "charge"; used: number }
  | { type: "answerReport"; requestId: string }
  /** The tree has no tokens for the agent's queued turns. */
  | { type: "outOfTokens" }
  | { type: "worktree"; worktree: Worktree | undefined }
  // From the launcher.
  | { type: "started"; handle?: LaunchHandle; sync?: boolean }
  | { type: "events"; events: WorkerEvent[] }
  | { type: "stderr"; text: string }
  | { type: "reconnected" | "unreachable" | "delayed" | "retire" }
  | { type: "gone"; exit: Exit }
  // From the clock.
  | { type: "tick" | "resumed" };

/** A command without its envelope. */
export type Command = {
  [Type in CommandType]: { type: Type; payload: CommandPayloads[Type]; id?: string; turnId?: string };
}[CommandType];

export type Effect =
  | { type: "launch"; epoch: number; lifetimeTurns: number; currentRunTurns: number }
  | { type: "adopt"; epoch: number; attach: boolean }
  | { type: "connect" | "kill" | "release" | "discard" }
  | { type: "write"; command: Command }
  | { type: "start"; turn: OpenTurn; wireId: string; settled: string[]; terms?: TurnTerms }
  | { type: "reply"; requestId: string; answer: Answer; tokenBudget?: number }
  /** A steer with the outcomes of these tasks, or with the prompt of this turn. */
  | { type: "offer"; id: string; turnId?: string; of: string[] | OpenTurn }
  | { type: "ack"; epoch: number; seq: number }
  /** `agentId` is for the log of another agent. */
  | { type: "log"; event: AgentEvent; agentId?: string }
  | { type: "outcome"; turn: OpenTurn; outcome: Outcome }
  | { type: "steered"; id: string; refusal?: string };

/** The moment of a step. */
export interface Moment {
  /** On the host's clock. */
  now: number;
  /** Since 1970. */
  wall: number;
  /** The last cursor in the event log. */
  cursor: number;
}
