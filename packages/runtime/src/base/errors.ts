/** Why the host refused a call. New codes may be added. */
export type HostErrorCode =
  | "invalid_argument"
  | "unknown_definition"
  | "unknown_agent"
  | "unknown_turn"
  | "agent_exists"
  | "command_id_reused"
  | "prompt_too_large"
  | "queue_full"
  | "session_stopping"
  | "parent_stopped"
  | "depth_exceeded"
  | "width_exceeded"
  | "tree_exceeded"
  | "not_in_roster"
  | "scope_mismatch"
  | "topic_closed"
  | "budget_exhausted"
  | "not_your_task"
  | "task_ended"
  | "max_turns"
  | "tool_denied"
  | "invalid_request"
  | "too_many_requests"
  | "request_too_large"
  | "invalid_plan"
  | "unknown_step"
  | "step_blocked"
  | "step_taken"
  | "wrong_agent"
  | "unknown_approval"
  | "invalid_decision"
  | "approval_timeout"
  | "approval_canceled"
  | "start_failed"
  | "capability_missing"
  | "library_missing"
  | "steer_rejected"
  | "store_failed"
  | "store_damaged"
  | "store_too_new"
  | "store_locked"
  | "store_unavailable"
  | "fleet_unavailable"
  | "fleet_denied"
  | "namespace_taken"
  | "no_host"
  | "host_unresponsive"
  | "host_closed";

/** A call that the host refused. Nothing has changed, unless the message says so. */
export class HostError extends Error {
  override readonly name = "HostError";
  readonly code: HostErrorCode;

  constructor(code: HostErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/**
 * Whether the host refused a call before changing anything. A store error is not a refusal, because it may happen in
 * the middle of a change.
 */
export function isRefusal(error: unknown): error is HostError {
  return error instanceof HostError && !error.code.startsWith("store_");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Quotes an id or a name for an error message, and shortens it if it is long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}
