import type { Caller } from "../base/caller.js";
import type { Limits } from "../base/limits.js";
import type { AgentDefinition } from "../launchers/definitions.js";

/** What a config file defines. */
export interface Project {
  agents: Record<string, AgentDefinition>;
  limits?: Partial<Limits>;
}

/**
 * The settings of a host that one command started and many commands use. Each tree of agents has the config and the
 * variables of its own command.
 */
export interface OnDemand {
  /** Identifies the host's fleet, in the same form as `CallerContext.fleet`. */
  fleet: string | undefined;
  load(config: string, caller: Caller): Project;
}
