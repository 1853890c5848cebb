/** Why an agent is being stopped. */
export type Origin = "targeted" | "session" | "deadline" | "process";

/** Why a turn is being canceled. */
export type Cause = "user" | "parent" | "budget" | "hook";

/** The origins of this version. A worker drops any other. */
export const ORIGINS: readonly Origin[] = ["targeted", "session", "deadline", "process"];

/** The causes of this version. A worker drops any other. */
export const CAUSES: readonly Cause[] = ["user", "parent", "budget", "hook"];

/** Asks the worker to settle its turn and exit. */
export interface AgentShutdown {
  /** `targeted`, `session`, `deadline` or `process`. Any other string is dropped, and the worker still stops. */
  origin?: string;
}

/** The worker's last message. */
export interface AgentExited {
  /** `shutdown` after agent.shutdown, `cancelled` after SIGTERM, `inbox-closed` when the host has gone. */
  reason: "shutdown" | "cancelled" | "inbox-closed";
  /** The origin of the first agent.shutdown, if it had a known one. */
  origin?: Origin;
}
