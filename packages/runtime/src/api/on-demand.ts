import type { Caller } from "../base/caller.js";
import type { Limits } from "../base/limits.js";
import type { AgentDefinition } from "../launchers/definitions.js";

/** What a config file defines. */
export interface Project {
  agents: Record<string, AgentDefinition>;
  limits?: Partial<Limits>;
}

/** For a host that was started by one command and serves many. Each tree has the config and the variables of its own command. */
export interface OnDemand {
  /** Names the host's fleet, as an introduction does. */
  fleet: string | undefined;
  load(config: string, caller: Caller): Project;
}
