import type { ApprovalDecision, ApprovalRequest, PlanProgress, PlanStepUpdate } from "./approvals.js";
import type { Count, Id } from "./envelope.js";
import type { UsageReport } from "./policy.js";
import type { StepList, StepSave, StepsListed } from "./resume.js";
import type {
  TaskCancel,
  TaskList,
  TaskListed,
  TaskSend,
  TaskSpawn,
  TaskSpawned,
  TaskWait,
  TaskWaited,
} from "./tasks.js";

/** The payload of each event that asks the host for something. Its `message_id` is the request id. */
export interface RequestPayloads {
  "task.spawn": TaskSpawn;
  "task.send": TaskSend;
  "task.wait": TaskWait;
  "task.cancel": TaskCancel;
  "task.list": TaskList;
  "approval.request": ApprovalRequest;
  "plan.step": PlanStepUpdate;
  "usage.report": UsageReport;
  "step.save": StepSave;
  "step.list": StepList;
}

/** The `result` of the reply to each request. */
export interface RequestResults {
  "task.spawn": TaskSpawned;
  "task.send": object;
  "task.wait": TaskWaited;
  "task.cancel": object;
  "task.list": TaskListed;
  "approval.request": ApprovalDecision;
  "plan.step": PlanProgress;
  "usage.report": object;
  "step.save": object;
  "step.list": StepsListed;
}

/** The `type` of a request. */
export type RequestType = keyof RequestPayloads;

/** The capability that a worker lists before it sends each request. */
export const REQUEST_CAPABILITIES: Readonly<Record<RequestType, "delegate" | "approve" | "meter" | "resume">> = {
  "task.spawn": "delegate",
  "task.send": "delegate",
  "task.wait": "delegate",
  "task.cancel": "delegate",
  "task.list": "delegate",
  "approval.request": "approve",
  "plan.step": "approve",
  "usage.report": "meter",
  "step.save": "resume",
  "step.list": "resume",
};

/**
 * The host's answer to a request. It has `result` or `error`.
 * @if {"not": {"required": ["error"]}}
 * @then {"required": ["result"]}
 */
export interface RequestReply {
  request_id: Id;
  result?: object;
  /** The request was refused, and changed nothing. The message is meant for a model. */
  error?: { code: string; message: string };
  /** The turn's budget from now on, counted from its start. It takes the place of the one before. */
  token_budget?: Count;
}

/** The turn has taken the outcomes of a reply. Without this, the host hands them over again. */
export interface RequestAck {
  request_id: Id;
}
