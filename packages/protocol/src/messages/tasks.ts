// The requests of the capability `delegate`, and their results.
import type { Count, Id, Text } from "./envelope.js";
import type { Cause, Origin } from "./shutdown.js";
import type { TurnError, Usage } from "./turn-values.js";

/** An entry of an agent's roster: a kind of agent that it may delegate to. */
export interface Delegate {
  name: Id;
  description?: string;
  /** Whether a model may choose its persona. A spawn from code always may. */
  allow_persona?: boolean;
}

/** Creates a child, and gives it its prompt. */
export interface TaskSpawn {
  /** A name from the roster. */
  agent: Id;
  prompt: Text;
  /** Wins over the persona of the child's definition. */
  persona?: string;
  /** Denied to the child and its descendants, beside all that is denied to them anyway. */
  denied_tools?: string[];
  /** The most that the child should get. It never gets more than half of what the parent has left. */
  token_budget?: Count;
  /** Default: that of the child's definition. `shared` doesn't override a definition's `worktree`. */
  workspace?: "shared" | "worktree";
  /** The git revision that a worktree starts from, in place of the parent's working tree. */
  base?: Id;
  /** The step of the approved plan that this task does. It starts when the step's dependencies are done. */
  step_id?: Id;
  /** Where the parent expects the child to be. The spawn is refused if the parent itself is elsewhere. */
  scope?: { tenant?: string; project?: string; topic?: string };
  /** The JSON Schema that the `value` of each of the task's turns must fit. */
  output_schema?: object;
  /** What the turn has used so far. Required under a `token_budget`. */
  usage?: Usage;
}

/** The result of task.spawn. */
export interface TaskSpawned {
  task_id: Id;
  /** What the child was given, if it has a budget. */
  token_budget?: Count;
}

/** Gives a message to a task. One that has ended goes on, in a new run. */
export interface TaskSend {
  task_id: Id;
  text: Text;
  /** What the turn has used so far. Under a `token_budget`, a task that has ended gets no tokens without it. */
  usage?: Usage;
}

/** Waits for tasks to end. */
export interface TaskWait {
  /** Default: each task of this agent's own that is live, or whose outcome it has not had. */
  task_ids?: Id[];
  /** Answer as soon as there is one outcome. */
  any?: boolean;
  /** Answer after this long with what there is. 0 only looks. */
  timeout_ms?: Count;
  /** Also repeat the outcomes of those named that were handed over before. */
  again?: boolean;
}

/** The result of task.wait. Each task that was waited for is in one of the lists. */
export interface TaskWaited {
  outcomes: TaskOutcome[];
  /** Those that have not ended, or whose outcome didn't fit in this reply. */
  pending: Id[];
  /** Those whose outcome was handed over before. */
  delivered: Id[];
}

/** Cancels a task and all below it. One that has ended stays as it ended. */
export interface TaskCancel {
  task_id: Id;
  reason?: string;
}

/** Lists the agent's descendants. */
export type TaskList = object;

/** The result of task.list. */
export interface TaskListed {
  /** Each parent before its children. */
  tasks: TaskEntry[];
}

/** One descendant, as task.list shows it. */
export interface TaskEntry {
  task_id: Id;
  parent_id: Id;
  /** The name of its definition. */
  agent: string;
  /** `waiting` is for its own tasks, for a person, or for the steps that it depends on. */
  status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "canceled";
  step_id?: Id;
}

/** How a task ended. */
export interface TaskOutcome {
  task_id: Id;
  /** The name of its definition. */
  agent: string;
  status: "succeeded" | "failed" | "canceled";
  /** The outputs of the turns that it covers, in order, each within the output caps. */
  output: string;
  /** Some of the text that the task wrote is not in `output`. */
  truncated?: boolean;
  /** The last `value` that one of those turns gave. */
  value?: unknown;
  /** The output is what it had said when it was cut short. */
  partial?: boolean;
  error?: TurnError;
  cause?: Cause;
  origin?: Origin;
  /** What it changed in its worktree: the path of a file for `git apply`, and the commit that it applies to. */
  patch?: { path: string; base: string };
  /** The path of a folder with the files of its worktree that no patch holds, such as those that git ignores. */
  kept_files?: string;
}
