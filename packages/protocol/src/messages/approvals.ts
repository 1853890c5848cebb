// The requests of the capability `approve`, and their results.
import type { Count, Id, Text } from "./envelope.js";

/** One step of a plan. */
export interface PlanStep {
  id: Id;
  description: Text;
  /** The name from the roster that will do it. Without it, the agent that made the plan does. */
  agent_id?: Id;
  tool_name?: string;
  /** The ids of the steps that must be done first. */
  depends_on?: Id[];
  /** Where it is listed, lowest first. Default: its position, from 1. */
  order?: Count;
}

/** A tool call that has yet to be made. */
export interface ToolCall {
  id: Id;
  name: string;
  input?: unknown;
}

/** Asks a person, or whatever stands in for one. The result is a decision. */
export type ApprovalRequest =
  | {
      kind: "plan_approval";
      title?: string;
      /** The approach, in a few sentences. */
      summary?: string;
      /** @minItems 1 */
      steps: PlanStep[];
    }
  | {
      kind: "tool_review";
      /** @minItems 1 */
      calls: ToolCall[];
    }
  | {
      kind: "iteration_checkpoint";
      /** What has been done so far. */
      summary?: string;
    }
  | {
      kind: "user_question";
      question_id: Id;
      question: Text;
      options?: Text[];
      /** Whether several options may be selected. */
      multiple?: boolean;
      /** Whether free text is an answer. Default: true. */
      free_text?: boolean;
    };

/** What becomes of one call under review. */
export type ToolModification =
  | { id: Id; action: "approve" }
  | { id: Id; action: "deny"; feedback?: string }
  | { id: Id; action: "modify"; input: unknown };

/** The result of approval.request. */
export type ApprovalDecision =
  | { action: "approve_plan" }
  | { action: "reject_plan"; feedback: string }
  | { action: "approve_tools" }
  | {
      action: "modify_tools";
      /** One for each call. */
      modifications: ToolModification[];
    }
  | { action: "reject_tools"; feedback: string }
  | { action: "continue" }
  | { action: "answer_question"; question_id: Id; selected?: string[]; text?: string };

/** How far a step has got. `done` and `skipped` let the steps that depend on it start. */
export type StepStatus = "pending" | "running" | "done" | "failed" | "skipped";

/** Reports on a step of the approved plan that no live task is doing. */
export interface PlanStepUpdate {
  step_id: Id;
  status: "running" | "done" | "failed" | "skipped";
}

/** The result of plan.step. */
export interface PlanProgress {
  steps: { id: Id; status: StepStatus; task_id?: Id }[];
  /** The pending steps whose dependencies are done. */
  ready: Id[];
}
