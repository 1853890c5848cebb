import type { AgentShutdown } from "./shutdown.js";

/** Starts a turn. The envelope's `message_id` is the command id. */
export interface TurnStart {
  /**
   * Text with at least one character that is not white space.
   * @pattern \S
   */
  prompt: string;
  /** Sets `current_run_turns` to 0 before the turn is counted. */
  new_run?: boolean;
}

/** Ends the running turn. The envelope's `turn_id`, if present, says which turn is meant. */
export interface TurnCancel {
  reason?: string;
  /** `user`, `parent`, `budget` or `hook`. Any other string is dropped, and the turn is still canceled. */
  cause?: string;
}

/** Asks for an agent.heartbeat. */
export type AgentPing = object;

/** Adds to the running turn's prompt. Only for a worker with the capability `steer`. */
export interface TurnSteer {
  text: string;
}

/** The payload of each message that a host sends. */
export interface CommandPayloads {
  "turn.start": TurnStart;
  "turn.cancel": TurnCancel;
  "turn.steer": TurnSteer;
  "agent.ping": AgentPing;
  "agent.shutdown": AgentShutdown;
}

/** The `type` of a message that a host sends. */
export type CommandType = keyof CommandPayloads;
