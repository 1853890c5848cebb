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
export type { Delegation, Task, TaskOptions, Tool, WaitOptions } from "./delegation.js";
