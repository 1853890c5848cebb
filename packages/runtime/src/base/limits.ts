import { LAUNCH_DEFAULTS } from "@turnwire/protocol";

/** Limits that one definition may set for its own agents. Times are in milliseconds. */
export interface AgentLimits {
  /** The most turns in one run. 0 means no limit. */
  maxTurns: number;
  /** The total time that the turns of one run may work. */
  runMs: number;
  /** The time that a turn may go without progress. */
  stallMs: number;
  /** The heartbeat's period. A worker that misses three is lost. */
  heartbeatMs: number;
  /** The time allowed from a launch until the worker sends agent.ready. */
  readyMs: number;
  /** The time allowed from a turn.start until its acknowledgement, and from a result until agent.idle. */
  ackMs: number;
  /** The time allowed from a shutdown or a cancel until the host kills the worker. */
  graceMs: number;
  /** The time allowed for connecting to an inbox. */
  reconnectMs: number;
  /** The time that a detached worker waits for a new host. */
  orphanMs: number;
  /** The time that a turn may wait for a slot. */
  queueMs: number;
  /** The wait before the first restart after a crash. It doubles with each further crash. */
  backoffMs: number;
  /**
   * How many times in a row a crashed worker is restarted before its queued turns fail, and how many times a turn is
   * resumed after a crash without storing a new step.
   */
  maxRestarts: number;
  /** The most turns of one agent that may be running or queued. */
  maxQueued: number;
  /** The size of a prompt, as a JSON string. */
  maxPromptBytes: number;
  /** The most bytes of output that a worker puts in one turn.result. */
  maxOutputBytes: number;
  /** The most lines of output that a worker puts in one turn.result. */
  maxOutputLines: number;
  /**
   * The most output that the host keeps of one turn. The turn's logged messages and standard error have a separate
   * allowance of this size.
   */
  maxLogBytes: number;
  /** The most requests that one turn may send to the host. */
  maxRequests: number;
  /** The time that an approval may stay pending. 0 means no limit. */
  approvalMs: number;
  /** The time that a resumable turn keeps its worker while it only waits for a person or for tasks. */
  suspendMs: number;
}

/** Every limit of a host. */
export interface Limits extends AgentLimits {
  /** The most turns that run at once. Each running turn holds one slot. */
  maxRunning: number;
  /** The most slots that the children of one parent may hold. */
  maxRunningPerParent: number;
  /** The most workers that are alive at once, idle ones included. It is never below `maxRunning`. */
  maxWorkers: number;
  /** The most generations of agents below a root agent. */
  maxDepth: number;
  /** The most children of one parent that have work, or are waiting for their first prompt. */
  maxChildren: number;
  /** The most agents ever spawned in one tree, the root included. */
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
  suspendMs: 10 * SECOND,
  maxRunning: 8,
  maxRunningPerParent: 4,
  maxWorkers: 0,
  maxDepth: 3,
  maxChildren: 8,
  maxTreeSize: 1000,
  retainMs: 30 * SECOND,
};

/** Merges sets of limits over the defaults. A later set wins, and an undefined value is ignored. */
export function resolveLimits(...layers: (Partial<Limits> | undefined)[]): Limits {
  const given = layers.flatMap((layer) => Object.entries(layer ?? {})).filter(([, value]) => value !== undefined);
  const limits: Limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  return { ...limits, maxWorkers: Math.max(limits.maxWorkers, limits.maxRunning) };
}
