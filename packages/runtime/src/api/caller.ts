// What a command of the command line tells a host, so that its agents run the same under any host.

import type { Limits } from "../base/limits.js";
import type { AgentDefinition, CommandDefinition } from "./definitions.js";

/** Where a command was started, and with which settings. It is stored with the root of the tree that it spawns. */
export interface Caller {
  cwd: string;
  /** The path of its config file. */
  config?: string;
  transcripts?: string;
  /** What its flags add to the root's named definition. */
  flags?: Pick<CommandDefinition, "limits" | "passEnv" | "plainEnv" | "transport">;
}

/** A command's settings with what is never stored. They hold for one tree, until another command addresses that. */
export interface Introduction {
  caller: Caller;
  /** The command's environment. Null marks a variable that must not be taken from the host's. */
  env: Record<string, string | null>;
  autoApprove?: boolean;
  /** Names the fleet on which the command means its named agents to run. */
  fleet?: string;
}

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
