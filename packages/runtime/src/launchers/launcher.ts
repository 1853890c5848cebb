import type { Frame, Launch } from "@turnwire/protocol";
import type { AgentLimits } from "../base/limits.js";
import type { Exit, LaunchHandle } from "../core/launcher.js";
import type { StateCell } from "../worker/agent-state.js";
import type { Settings } from "../worker/launch.js";
import type { AgentDefinition } from "./definitions.js";

/** Everything that a launcher needs to start one worker. */
export interface LaunchPlan {
  /** An id for this launch that is unique on the machine. The next host can compute it from the store. */
  token: string;
  /** The name of the definition, if it has one. */
  name?: string;
  definition: AgentDefinition;
  settings: Settings;
  cwd: string;
  /** The worker's whole environment, but for what the launcher adds. */
  env: Record<string, string>;
  limits: AgentLimits;
  /** Where an in-process worker that has no `state_dir` keeps `turn.state`. */
  stateCell?: StateCell;
}

/**
 * The callbacks by which a launcher reports on one worker. They are never called from inside a call to the launcher,
 * and `gone` is the last.
 */
export interface Listener {
  /**
   * Reports the handle by which a later host can find the worker. Only a launcher that can adopt workers calls this.
   */
  started(handle: LaunchHandle | undefined): void;
  lines(frames: Frame[]): void;
  stderr(text: string): void;
  /** There is a new connection, and commands may have been lost with the one before. */
  reconnected(): void;
  unreachable(): void;
  /** Resolves once the host has stored what it has been told so far. */
  stored(): Promise<void>;
  /** The worker and all that it started have ended, and its output has been read. */
  gone(exit: Exit): void;
}

/** The host's means of controlling one worker. */
export interface Link {
  /** Connects to a worker that has sent agent.ready. Returns false if its transport needs no connection. */
  connect(): boolean;
  /** Sends one line to the worker. `commandId` is given if the line is a turn.start. */
  write(line: string, commandId?: string): void;
  /** Stops or resumes reading the worker's output, which then has to wait. */
  pause?(paused: boolean): void;
  /** Kills the worker. The listener's `gone` is called afterwards. */
  kill(): void;
  /** Disconnects from a worker that keeps running. The listener is not called again. */
  release(): void;
}

/** What the store holds of a launch by an earlier host. */
export interface StoredLaunch {
  token: string;
  /** The handle is undefined if the earlier host died before storing one. */
  handle: LaunchHandle | undefined;
  /** Whether to connect to the worker. Otherwise the worker is asked to stop. */
  attach: boolean;
  stateDir: string | undefined;
  reconnectMs: number;
}

/** Starts workers of one kind. It throws only if nothing was started. */
export interface Launcher {
  start(plan: LaunchPlan, listener: Listener): Link | Promise<Link>;
  /** Takes over a launch of an earlier host, or ends the processes that it left. */
  adopt?(survivor: StoredLaunch, listener: Listener): Link;
}

/** Replaces `{agent_id}` and the other launch settings. Any other braces are the user's own. */
export function fillPlaceholders(text: string, settings: Launch): string {
  return text.replace(/\{(\w+)\}/g, (whole, key: string) => {
    const value = Object.hasOwn(settings, key) ? settings[key as keyof Launch] : undefined;
    if (value === undefined) return whole;
    return typeof value === "string" && key !== "config" ? value : JSON.stringify(value);
  });
}
