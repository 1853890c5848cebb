import type { Count } from "./envelope.js";
import type { Limit } from "./launch.js";
import type { Usage } from "./turn-values.js";

/** What binds one turn. Only for a worker with the capability `policy`. */
export interface TurnPolicy {
  /** Instructions on who the agent is. They are added to those of the worker's operator. */
  persona?: string;
  /** The exact names of the tools that the turn must not call. */
  denied_tools?: string[];
  /** Those of `denied_tools` that bind this agent alone, and not the agents that it delegates to. */
  disabled_tools?: string[];
  /** The input and output tokens that the turn may use, together. */
  token_budget?: Count;
  /** Only for a worker with the capability `meter`: the most that replies to usage.report can raise the budget to. */
  token_ceiling?: Count;
  /** Tool calls that may run at once. Default: 8. */
  max_tool_concurrency?: Limit;
}

/** Tells the host what a turn has used so far. The reply has the turn's budget, which the host may have raised. */
export interface UsageReport {
  usage: Usage;
}
