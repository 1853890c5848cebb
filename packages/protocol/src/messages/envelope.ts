/**
 * An opaque, non-empty string.
 * @minLength 1
 */
export type Id = string;

/**
 * An integer from 0 to 2^53 - 1.
 * @TJS-type integer
 * @minimum 0
 * @maximum 9007199254740991
 */
export type Count = number;

/**
 * Text with at least one character that is not white space.
 * @pattern \S
 */
export type Text = string;

/** What every writer sends. Other fields may be present; readers ignore them. */
export interface Envelope {
  version: 1;
  /** @minLength 1 */
  type: string;
  /** Repeated only to send the same message again. */
  message_id: Id;
  agent_id: Id;
  /**
   * An RFC 3339 date and time, such as 2026-01-01T00:00:00Z. It decides nothing.
   * @pattern ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
   */
  timestamp: string;
  /** The turn that the message belongs to. */
  turn_id?: Id;
  /** With the capability `replay`: 1 for the first event of a launch, then one more for each. */
  seq?: Count;
  payload: object;
}

/** What a reader accepts: only `version` and `type` are certain, and the payload is still to be validated. */
export interface Message {
  version: 1;
  type: string;
  payload: unknown;
  [field: string]: unknown;
}
