import type { Frame, Launch } from "@turnwire/protocol";
import type { AgentLimits } from "../base/limits.js";
import type { Exit } from "../core/agent/signals.js";
import type { LaunchHandle } from "../core/launcher.js";
import type { StateCell } from "../worker/agent-state.js";
import type { Settings } from "../worker/launch.js";
import type { AgentDefinition } from "./definitions.js";

/** One launch of one agent. */
export interface LaunchPlan {
  /** Names this launch among all on the machine. The next host can work it out from the store. */
  token: string;
  /** That of the definition, if it has one. */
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

/** What a launcher tells the host. It never calls back from inside a call, and `gone` is its last word. */
export interface Listener {
  /** From a launcher that can adopt. `handle` is JSON that only it understands. */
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

/** The host's hold on one worker. */
export interface Link {
  /** The worker has said that it is ready. Returns whether it takes a connection. */
  connect(): boolean;
  /** `commandId` is given for a turn.start. */
  write(line: string, commandId?: string): void;
  /** Stops or resumes reading the worker's output, which then has to wait. */
  pause?(paused: boolean): void;
  /** Ends the worker without asking. `gone` follows. */
  kill(): void;
  /** Lets go of a worker that lives on. The listener hears no more. */
  release(): void;
}

/** What the store holds of a launch by an earlier host. */
export interface StoredLaunch {
  token: string;
  /** Undefined if that host died before it had one. */
  handle: LaunchHandle | undefined;
  /** Whether to connect to it, and not to ask it to stop. */
  attach: boolean;
  stateDir: string | undefined;
  reconnectMs: number;
}

/** Starts workers of one kind. It throws only if nothing was started. */
export interface Launcher {
  start(plan: LaunchPlan, listener: Listener): Link | Promise<Link>;
  /** Only for workers that can outlive their host. */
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
