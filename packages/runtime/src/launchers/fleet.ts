// The launcher whose workers are on other machines. It has a connection to open, and more to ask of the host.

import { HostError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { AgentSpec } from "../core/agent/state.js";
import type { LaunchHandle, Standing } from "../core/launcher.js";
import type { LaunchPlan, Link, Listener, StoredLaunch } from "./launcher.js";

/** The name under which the store records this launcher. */
export const FLEET = "fleet";

/** Where a host's workers run, in place of its own machine. `@turnwire/runtime/nats` makes one. */
export interface Fleet {
  /** Connects to the fleet. Only `openHost` calls this. */
  open(host: FleetHost): Promise<FleetLauncher>;
}

/** What a fleet knows of its host. */
export interface FleetHost {
  /** An id that every host on one state directory has, and no other host. */
  home: string;
  /** The names of the definitions that run on the fleet. */
  agents: string[];
  logger: Logger;
  signal: AbortSignal | undefined;
}

/** What a fleet tells and asks the host, about one launch. */
export interface FleetListener extends Listener {
  /** Reports the handle as `started` does, and resolves once it is synced to disk. */
  placed(handle: LaunchHandle): Promise<void>;
  /**
   * The worker can't be reached, or waits for a slot on its node. The time until now doesn't count against its limits.
   */
  delayed(): void;
  /** Asks for the worker to be evicted as soon as it has no turn. */
  retire(): void;
  standing(): Standing;
}

/** Launches workers on nodes. They outlive their host, and the next host receives each of their events exactly once. */
export interface FleetLauncher {
  start(plan: LaunchPlan, listener: FleetListener): Link;
  adopt(survivor: StoredLaunch, listener: FleetListener): Link;
  /**
   * Called after the last `adopt`. The launcher calls `stranded` repeatedly while the fleet has been unreachable for a
   * long time.
   */
  begin(stranded: () => void): void;
  close(): Promise<void>;
}

/** Throws if the agent needs something of the host's own machine. `workspace` is a directory that it has inherited. */
export function requirePortable(spec: AgentSpec, workspace?: string): void {
  const refuse = (why: string): never => {
    throw new HostError("invalid_argument", `This host runs its agents on a fleet. ${why}`);
  };
  if (spec.definition !== undefined)
    refuse("A node runs only the agents of its own config, so give a name, and no command.");
  if (spec.worktree !== undefined) refuse("A worktree is on the host's disk, where no node can reach it.");
  if ((spec.cwd ?? workspace) !== undefined)
    refuse("A node chooses the working directory, so an agent can't be given a cwd, or inherit one.");
  if (Object.keys(spec.env ?? {}).length > 0) refuse("A node chooses the variables, so use config in place of env.");
}
