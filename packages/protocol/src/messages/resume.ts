// The messages of the capability `resume`.
import type { Count, Id } from "./envelope.js";
import type { Usage } from "./turn-values.js";

/** The size limit of a step's value, as JSON. It has room for the largest reply to a request. */
export const MAX_STEP_BYTES = 8 * 1024 * 1024;

/** Makes a turn resumable, and says how far it has got. */
export interface Resume {
  /** The same in each start of this turn, and different for every other turn of any agent. */
  id: Id;
  /** How many workers have acknowledged this turn before. */
  count: Count;
  /** How many steps the host has. */
  steps: Count;
  /** What the turn has used so far. */
  usage?: Usage;
}

/** Adds a step to the turn's list. The reply comes once it is on the host's disk. */
export interface StepSave {
  /** The step's position in the list, from 0. */
  index: Count;
  /** Any JSON, in 8 MiB at most. */
  value: unknown;
  /** The save doesn't settle the turn's text. A resumed turn sends again what followed the last save without this. */
  provisional?: boolean;
  /** What the turn has used so far. */
  usage?: Usage;
}

/** Asks for the turn's steps. */
export interface StepList {
  /** The index of the first step to send. */
  from: Count;
}

/** The result of step.list. */
export interface StepsListed {
  /** The values in order, as many as fit in a line. */
  steps: unknown[];
}

/** The turn has nothing to do until one of these requests is answered, so it needs no worker until then. */
export interface TurnWaiting {
  /** @minItems 1 */
  request_ids: Id[];
}
