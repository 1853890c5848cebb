// What a turn and a coordinator both can do.

import type { PlanStepUpdate } from "@turnwire/protocol";
import type { Abortable } from "../base/abortable.js";
import type {
  Answers,
  ApprovalRequest,
  Delegate,
  PlanProgress,
  TaskEntry,
  TaskOutcome,
  Waited,
} from "../base/delegation-values.js";

/** What a parent may choose for a task. */
export interface TaskOptions extends Abortable {
  /** Wins over the persona of the child's definition. */
  persona?: string;
  /** Denied to the child and its descendants, beside all that they inherit. */
  deniedTools?: string[];
  /** The most that the child should get. It gets half of what the parent has left at most at a time. */
  tokenBudget?: number;
  workspace?: "shared" | "worktree";
  /** The git revision that a worktree starts from, in place of the parent's working tree. */
  base?: string;
  /** The step of the approved plan that the task does. It starts when the step's dependencies are done. */
  stepId?: string;
  /** The spawn is refused unless the parent is in this scope. */
  scope?: { tenant?: string; project?: string; topic?: string };
}

/** Which tasks to wait for, and how long. */
export interface WaitOptions extends Abortable {
  /** Default: each of the agent's own tasks that is live, or whose outcome it has not had. */
  taskIds?: string[];
  /** Resolve as soon as there is one outcome. */
  any?: boolean;
  /** Resolve after this long with what there is. 0 only looks. */
  timeoutMs?: number;
  /** Also repeat the outcomes of those named that were handed over before. */
  again?: boolean;
}

/** A descendant, and the work that it was given. */
export interface Task {
  readonly id: string;
  /** What it was given at its spawn, if it has a budget. */
  readonly tokenBudget?: number;
  /** Resolves to its outcome, whatever that is and however late this is called. */
  wait(options?: Abortable): Promise<TaskOutcome>;
  /** Resolves once the message is stored. A task that has ended goes on, and will have a new outcome. */
  send(text: string, options?: Abortable): Promise<void>;
  /** Cancels it and all below it. */
  cancel(options?: { reason?: string } & Abortable): Promise<void>;
}

/** A request that the host refuses rejects with an error that has a stable `code`, and has changed nothing. */
export interface Delegation {
  /** The roster. */
  readonly delegates: readonly Delegate[];
  /** Gives a prompt to a new instance of an agent from the roster. Resolves once that is stored. */
  spawn(agent: string, prompt: string, options?: TaskOptions): Promise<Task>;
  /** A task that was spawned before, also in an earlier turn. */
  task(id: string): Task;
  /** Waits for tasks to end, and gives up the agent's slot meanwhile. */
  wait(options?: WaitOptions): Promise<Waited>;
  /** Every descendant, each parent before its children. */
  listTasks(options?: Abortable): Promise<TaskEntry[]>;
  /** Resolves to the decision, however long that takes. */
  ask<Request extends ApprovalRequest>(request: Request, options?: Abortable): Promise<Answers[Request["kind"]]>;
  /** Reports on a step of the approved plan that no task is doing. */
  updateStep(stepId: string, status: PlanStepUpdate["status"], options?: Abortable): Promise<PlanProgress>;
}

/** A tool for a model, in no library's shape. */
export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema. */
  inputSchema: Record<string, unknown>;
  /** Gives JSON. A refusal rejects, with a message for the model. `id` is the model's own for the call. */
  run(input: unknown, options?: Abortable & { id?: string }): Promise<unknown>;
}
