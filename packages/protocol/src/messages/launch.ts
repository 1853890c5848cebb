import type { Count, Id } from "./envelope.js";

/** How commands reach a worker. Events always leave on standard output. */
export type Transport = "stdio" | "inbox";

/**
 * An integer from 1 to 2^53 - 1.
 * @TJS-type integer
 * @minimum 1
 * @maximum 9007199254740991
 */
export type Limit = number;

/** The JSON object in `TURNWIRE_LAUNCH`. A worker uses the default for a field that is absent. */
export interface Launch {
  /** Goes in every envelope. Without it, the worker chooses one. */
  agent_id?: Id;
  /** Default: `stdio`. */
  transport?: Transport;
  /** A directory that belongs to this agent and survives a restart. */
  state_dir?: string;
  /** The directory in which the agent should work, if the host chose one. A process is also started there. */
  workspace?: string;
  /** Turns allowed in one run. Default: 0, no limit. */
  max_turns?: Count;
  /** Default: 0. */
  lifetime_turns?: Count;
  /** Default: 0. */
  current_run_turns?: Count;
  /** Default: 10,000. */
  heartbeat_ms?: Limit;
  /** Default: 500,000. */
  max_output_bytes?: Limit;
  /** Default: 5,000. */
  max_output_lines?: Limit;
  /** Rises with each launch of this agent. */
  epoch?: Count;
  /** Any JSON value, for the worker's own use. */
  config?: unknown;
  /** The Unix socket or named pipe to listen on, for the `inbox` transport. */
  inbox?: string;
  /** How long an inbox worker waits for a host to connect again. */
  orphan_ms?: Count;
}

/** What a worker uses for the settings that its launch leaves out. */
export const LAUNCH_DEFAULTS = {
  transport: "stdio",
  max_turns: 0,
  lifetime_turns: 0,
  current_run_turns: 0,
  heartbeat_ms: 10_000,
  max_output_bytes: 500_000,
  max_output_lines: 5_000,
} as const satisfies Launch;

/** Ends an output that was cut. It counts towards the caps. */
export const TRUNCATION_MARKER = "...[output truncated]";

/** The size limit of a summary. It keeps a list of agents small, however long the first line of an output is. */
export const MAX_SUMMARY_BYTES = 4096;
