// What an agent's record holds once it is part of a tree. All of it is stored, and replaced rather than changed.
import type { SiblingFailurePolicy } from "../../base/definitions.js";
import type { ApprovalRequest, Delegate, Patch, PlanProgress, PlanStep } from "../../base/delegation-values.js";
import type { Outcome, Tokens } from "../../base/values.js";

/** Tokens that were used at or below one agent, on their way up to the root. */
export interface Charge {
  spent: number;
  /** The part of `spent` that came out of what was set aside below. */
  covered: number;
  forfeited: number;
}

/** What a turn of a worker with the capability `meter` has reported. */
export interface Meter {
  used: number;
  /** The size of its latest model call. */
  lastCall: number;
}

export interface TokenAccount extends Tokens {
  /** It came out of the parent's. */
  granted?: boolean;
  /** What the turn in flight was told it may use, and how much it has owned up to. */
  turn?: { allowed: number; accounted: number; meter?: Meter };
  /** What the parent has yet to be charged. It is paid in the same commit. */
  owed?: Charge;
}

export type Verdict = Pick<Outcome, "status" | "error" | "cause" | "origin"> & { partial?: boolean };

/** What a task's outcome is made from. The texts are in the store. */
export interface TaskResult {
  /** The worst way in which one of its turns ended and, once the task has ended, how the task did. */
  verdict?: Verdict;
  /** The last turn that the outcome covers, and the turns before it, oldest first. */
  outputOf?: string;
  earlierOutputs?: string[];
  /** The outcome's size on the wire. */
  bytes?: number;
  /** The caps within which the parent gets each output. */
  caps?: { bytes: number; lines: number };
}

/** An agent that its parent spawned, and whose outcome goes to that parent. */
export interface TaskRecord extends TaskResult {
  /** The steps that must be done before it starts. */
  heldFor?: string[];
  /** The outcome that it had when it was continued, which a reply that is sent again still needs. */
  previous?: TaskResult;
  /** It is closed only because its work is done and its worktree is being removed. */
  finishing?: boolean;
  /** It was canceled or stopped, and takes no message until it has ended. */
  closed?: boolean;
  /** It was closed with more to do than its running turn, so that turn's success is not the task's. */
  cutShort?: Verdict;
  ended?: boolean;
}

/** The outcome of a task, until the parent has acknowledged it. */
export interface PendingOutcome {
  taskId: string;
  bytes: number;
  /** The task has had an outcome before this one. */
  continued?: boolean;
  /** How it is being handed over. Without this, it is free to go any way. */
  via?: "wait" | "steer" | "turn" | "stream";
  steerId?: string;
  /** The running turn rejected it as a steer. */
  declined?: boolean;
}

/** The reply to a request. The outcomes of `taskIds` are read from the store each time that it is sent. */
export interface Answer {
  result?: object;
  error?: { code: string; message: string };
  taskIds?: string[];
}

/** A task.wait, with its default filled in. */
export interface Wait {
  taskIds: string[];
  any?: boolean;
  again?: boolean;
}

/** A request that is answered later. Its `until` is on the wall clock, so that it survives the host. */
export interface OpenRequest {
  id: string;
  until?: number;
  expired?: boolean;
  wait?: Wait;
  approval?: { id: string; request: ApprovalRequest; bytes: number; askedAt: number; paused?: { reason?: string } };
  /** The decision, while a paused agent waits for a slot. */
  answer?: Answer;
}

/** The requests of the running turn, or of a coordinator. */
export interface Requests {
  open: OpenRequest[];
  /** Without an answer, the request only read, and is answered afresh. */
  answered: { id: string; answer?: Answer }[];
}

export interface Plan {
  title?: string;
  steps: (PlanStep & PlanProgress["steps"][number])[];
}

/** What a coordinator has in place of a definition. */
export interface Coordination {
  delegates: Delegate[];
  siblingFailurePolicy?: SiblingFailurePolicy;
}

export interface Worktree {
  /** The top of the working tree that it was made from. */
  repository: string;
  base: string;
  /** Where the agent works, from the top. */
  prefix: string;
  /** Absent once it has been removed. */
  path?: string;
  patch?: Patch;
  /** The folder of the files that the patch can't hold. */
  keptFiles?: string;
  /** The last git command on it failed. With `unsaved`, the patch lacks some of the work. */
  error?: string;
  unsaved?: boolean;
  /** It was due to be removed, and was not. */
  kept?: boolean;
}

/** Each part is absent until it is needed. */
export interface TreeRecord {
  /** What neither it nor its descendants may call. */
  denied?: string[];
  /** What it alone may not call. */
  disabled?: string[];
  tokens?: TokenAccount;
  task?: TaskRecord;
  /** Its own tasks that have not ended. */
  tasks?: string[];
  mail?: PendingOutcome[];
  /** The follow-up that tells it of outcomes. They are chosen when it is first sent. */
  notice?: { commandId: string; taskIds?: string[] };
  /** Its work was canceled or has failed, so no outcome wakes it before its next prompt. */
  hushed?: boolean;
  requests?: Requests;
  plan?: Plan;
  coordination?: Coordination;
  worktree?: Worktree;
}
