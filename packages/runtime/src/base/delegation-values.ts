// Tasks, plans and approvals as the API shows them: the wire's values, in camelCase.
import type { Cause, Origin, StepStatus } from "@turnwire/protocol";

/** A kind of agent that may be given tasks. */
export interface Delegate {
  name: string;
  description?: string;
  /** Whether a model may choose its persona. A spawn from code always may. */
  allowPersona?: boolean;
}

/** What an agent changed in its worktree: a file for `git apply`, and the commit that it applies to. */
export interface Patch {
  path: string;
  base: string;
}

/** How a task ended. */
export interface TaskOutcome<Value = unknown> {
  taskId: string;
  /** The name of its definition. */
  agent: string;
  status: "succeeded" | "failed" | "canceled";
  /** The outputs of the turns that it covers, in order, each within the output caps. */
  output: string;
  /** Some of the text that the task wrote is not in `output`. */
  truncated?: boolean;
  /** The last value that one of those turns returned. */
  value?: Value;
  partial?: boolean;
  error?: { code?: string; message: string };
  cause?: Cause;
  origin?: Origin;
  patch?: Patch;
  /** The folder that has the files which no patch holds, such as those that git ignores. Absent if there are none. */
  keptFiles?: string;
}

/** One descendant of an agent, as `listTasks` returns it. */
export interface TaskEntry {
  taskId: string;
  parentId: string;
  agent: string;
  status: "queued" | "running" | "waiting" | TaskOutcome["status"];
  stepId?: string;
}

/** The result of `wait`. Each task that was waited for is in one of the three lists. */
export interface Waited {
  outcomes: TaskOutcome[];
  /** The ids of the tasks that have not ended. */
  pending: string[];
  /** The ids of the tasks whose outcome was delivered earlier. */
  delivered: string[];
}

/** One step of a plan. */
export interface PlanStep {
  id: string;
  description: string;
  /** The agent from the roster that will do the step. By default, the agent that made the plan does it. */
  agentId?: string;
  toolName?: string;
  dependsOn?: string[];
  /** The step's place in the list, lowest first. Default: its position, counted from 1. */
  order?: number;
}

/** How far the approved plan has got. */
export interface PlanProgress {
  steps: { id: string; status: StepStatus; taskId?: string }[];
  /** The pending steps whose dependencies are done. */
  ready: string[];
}

/** What an agent asks of a person. */
export type ApprovalRequest =
  | { kind: "plan_approval"; title?: string; summary?: string; steps: PlanStep[] }
  | { kind: "tool_review"; calls: { id: string; name: string; input?: unknown }[] }
  | { kind: "iteration_checkpoint"; summary?: string }
  | {
      kind: "user_question";
      questionId: string;
      question: string;
      options?: string[];
      multiple?: boolean;
      /** Whether the person may write an answer of their own. Default: true. */
      freeText?: boolean;
    };

/** The decision on one tool call under review. */
export type ToolModification =
  | { id: string; action: "approve" }
  | { id: string; action: "deny"; feedback?: string }
  | { id: string; action: "modify"; input: unknown };

/** The decisions that answer each kind of request. */
export interface Answers {
  plan_approval: { action: "approve_plan" } | { action: "reject_plan"; feedback: string };
  tool_review:
    | { action: "approve_tools" }
    | { action: "modify_tools"; modifications: ToolModification[] }
    | { action: "reject_tools"; feedback: string };
  iteration_checkpoint: { action: "continue" };
  user_question: { action: "answer_question"; questionId: string; selected?: string[]; text?: string };
}

/** What a person says to a request. `pause` leaves it pending and frees the agent's slot; `abort` cancels the turn. */
export type Decision = Answers[keyof Answers] | { action: "pause" | "abort"; reason?: string };
