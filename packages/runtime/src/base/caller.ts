// What a command of the command line tells a host, so that its agents run the same under any host.

import type { CommandDefinition } from "./definitions.js";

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
export interface CallerContext {
  caller: Caller;
  /** The command's environment. Null marks a variable that must not be taken from the host's. */
  env: Record<string, string | null>;
  autoApprove?: boolean;
  /** Names the fleet on which the command means its named agents to run. */
  fleet?: string;
}
