// The delegation API, which a worker's turn and a coordinator both have.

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
import type { OutputSchema } from "../base/standard-schema.js";

/** The options of `spawn`, with which a parent gives a task to a new child. */
export interface TaskOptions<Value = unknown> extends Abortable {
  /** A JSON Schema, or a Standard Schema such as zod's, that the task's value must fit. */
  outputSchema?: OutputSchema<Value>;
  /** Replaces the persona of the child's definition. */
  persona?: string;
  /** Tools to deny to the child and its descendants, in addition to those that they inherit. */
  deniedTools?: string[];
  /** The most tokens that the child may use. It gets at most half of what the parent has left at a time. */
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
  /**
   * The tasks to wait for. By default, these are the agent's own tasks that are running or have an undelivered outcome.
   */
  taskIds?: string[];
  /** Resolve as soon as there is one outcome. */
  any?: boolean;
  /** Resolve after this long with the outcomes that exist by then. With 0, it doesn't wait. */
  timeoutMs?: number;
  /** Also return the outcomes of tasks in `taskIds` that were delivered earlier. */
  again?: boolean;
}

/** A descendant, and the work that it was given. */
export interface Task<Value = unknown> {
  readonly id: string;
  /** The token budget that the task got at its spawn, if it has one. */
  readonly tokenBudget?: number;
  /** Waits for the task to end, and resolves to its outcome, even if that is a failure or was delivered earlier. */
  wait(options?: Abortable): Promise<TaskOutcome<Value>>;
  /**
   * Sends the task a message, and resolves once that is stored. A task that has ended continues, and will have a new
   * outcome.
   */
  send(text: string, options?: Abortable): Promise<void>;
  /** Cancels the task and all of its descendants. */
  cancel(options?: { reason?: string } & Abortable): Promise<void>;
}

/**
 * The calls with which an agent gives tasks to others and asks for decisions. A refused call changes nothing, and
 * rejects with an error that has a stable `code`.
 */
export interface Delegation {
  /** The roster: the kinds of agent that may be given tasks. */
  readonly delegates: readonly Delegate[];
  /** Gives a prompt to a new instance of an agent from the roster. Resolves once that is stored. */
  spawn<Value = unknown>(agent: string, prompt: string, options?: TaskOptions<Value>): Promise<Task<Value>>;
  /** Returns the handle of a task that was spawned earlier, even in an earlier turn. */
  task(id: string): Task;
  /** Waits for tasks to end, and gives up the agent's slot meanwhile. */
  wait(options?: WaitOptions): Promise<Waited>;
  /** Lists every descendant, each parent before its children. */
  listTasks(options?: Abortable): Promise<TaskEntry[]>;
  /** Asks a person for a decision, and waits for it. */
  ask<Request extends ApprovalRequest>(request: Request, options?: Abortable): Promise<Answers[Request["kind"]]>;
  /** Reports on a step of the approved plan that no task is doing. */
  updateStep(stepId: string, status: PlanStepUpdate["status"], options?: Abortable): Promise<PlanProgress>;
}

/** A tool to offer to a model. It doesn't depend on any model library. */
export interface Tool {
  name: string;
  description: string;
  /** The JSON Schema of the tool's input. */
  inputSchema: Record<string, unknown>;
  /**
   * Runs the tool, and resolves to JSON. A refusal rejects with a message for the model. `id` is the model's id for the
   * call.
   */
  run(input: unknown, options?: Abortable & { id?: string }): Promise<unknown>;
}
