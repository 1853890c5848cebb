// The types that both entry points export.
export type { Delegation, Task, TaskOptions, Tool, WaitOptions } from "./delegation.js";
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
} from "./values.js";
