/** The fields that this version defines for an envelope. */
export const ENVELOPE_FIELDS: ReadonlySet<string> = new Set([
  "version",
  "type",
  "message_id",
  "agent_id",
  "timestamp",
  "turn_id",
  "seq",
  "payload",
]);
