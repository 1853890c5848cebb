// The types that both entry points export.

export type {
  ApprovalRequest,
  Decision,
  Delegate,
  Patch,
  PlanProgress,
  PlanStep,
  TaskEntry,
  TaskOutcome,
  ToolModification,
  Waited,
} from "../base/delegation-values.js";
export type { JsonSchema, OutputSchema, StandardResult, StandardSchema } from "../base/standard-schema.js";
export type { Delegation, Task, TaskOptions, Tool, WaitOptions } from "./delegation.js";
