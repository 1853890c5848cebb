import { LAUNCH_DEFAULTS } from "@turnwire/protocol";

/** Limits that one definition may set for its own agents. Times are in milliseconds. */
export interface AgentLimits {
  /** Turns in a run. 0 means no limit. */
  maxTurns: number;
  /** The time that a run's turns may work, together. */
  runMs: number;
  /** The time that a turn may go without progress. */
  stallMs: number;
  /** The heartbeat's period. A worker that misses three is lost. */
  heartbeatMs: number;
  /** From a launch to agent.ready. */
  readyMs: number;
  /** From a turn.start to its acknowledgement, and from a result to agent.idle. */
  ackMs: number;
  /** From a shutdown or a cancel to SIGKILL. */
  graceMs: number;
  /** The time allowed for connecting to an inbox. */
  reconnectMs: number;
  /** The time that a detached worker waits for a new host. */
  orphanMs: number;
  /** The time that a turn may wait for a slot. */
  queueMs: number;
  /** The wait before the first restart after a crash. It doubles with each further crash. */
  backoffMs: number;
  /** Restarts after crashes in a row, before the queued turns fail. */
  maxRestarts: number;
  /** Turns of one agent that have no outcome yet. */
  maxQueued: number;
  /** The size of a prompt, as a JSON string. */
  maxPromptBytes: number;
  maxOutputBytes: number;
  maxOutputLines: number;
  /** The output that is kept of one turn, and apart from that its logged messages and standard error. */
  maxLogBytes: number;
  /** Requests that one turn may make of the host. */
  maxRequests: number;
  /** The time that an approval may stay pending. 0 means no limit. */
  approvalMs: number;
}

/** Every limit of a host. */
export interface Limits extends AgentLimits {
  /** Slots: turns that run at once. */
  maxRunning: number;
  /** Slots that the children of one parent may hold. */
  maxRunningPerParent: number;
  /** Workers that are alive at once, idle ones included. Never below `maxRunning`. */
  maxWorkers: number;
  /** Generations below a root. */
  maxDepth: number;
  /** Children of one parent that have work, or have yet to get any. */
  maxChildren: number;
  /** Agents ever spawned in one tree, the root included. */
  maxTreeSize: number;
  /** The time that a finished agent stays in memory. */
  retainMs: number;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const MIB = 1024 * 1024;

/** The longest lease that a node of a fleet may hold. */
export const MAX_LEASE_MS = 2 * MINUTE;

const DEFAULT_LIMITS: Limits = {
  maxTurns: 100,
  runMs: 20 * MINUTE,
  stallMs: 7 * MINUTE,
  heartbeatMs: LAUNCH_DEFAULTS.heartbeat_ms,
  readyMs: 30 * SECOND,
  ackMs: 30 * SECOND,
  graceMs: 10 * SECOND,
  reconnectMs: 5 * SECOND,
  orphanMs: 10 * MINUTE,
  queueMs: 30 * MINUTE,
  backoffMs: 100,
  maxRestarts: 5,
  maxQueued: 1000,
  maxPromptBytes: 8 * MIB,
  maxOutputBytes: LAUNCH_DEFAULTS.max_output_bytes,
  maxOutputLines: LAUNCH_DEFAULTS.max_output_lines,
  maxLogBytes: 8 * MIB,
  maxRequests: 1000,
  approvalMs: 0,
  maxRunning: 8,
  maxRunningPerParent: 4,
  maxWorkers: 0,
  maxDepth: 3,
  maxChildren: 8,
  maxTreeSize: 1000,
  retainMs: 30 * SECOND,
};

/** Later layers win. A limit that is undefined is not set. */
export function resolveLimits(...layers: (Partial<Limits> | undefined)[]): Limits {
  const given = layers.flatMap((layer) => Object.entries(layer ?? {})).filter(([, value]) => value !== undefined);
  const limits: Limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  return { ...limits, maxWorkers: Math.max(limits.maxWorkers, limits.maxRunning) };
}
