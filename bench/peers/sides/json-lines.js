// Both ends of the floor: turnwire's envelopes, with no check, no state and no log.

/** @import { Readable } from "node:stream" */
/** @typedef {{ type: string, message_id: string, payload: Record<string, string> }} Line */

let messages = 0;
let stampedAt = 0;
let timestamp = "";

/**
 * @param {string} type
 * @param {object} payload
 * @param {string} [turnId]
 */
export function lineOf(type, payload, turnId) {
  // Formatting a time costs as much as the rest of the line.
  if (stampedAt !== Date.now()) {
    stampedAt = Date.now();
    timestamp = new Date(stampedAt).toISOString();
  }
  const id = `mjl3k9x0a1b2c3-${++messages}`;
  const envelope = { version: 1, type, message_id: id, agent_id: "agent-1", timestamp, turn_id: turnId, payload };
  return `${JSON.stringify(envelope)}\n`;
}

/**
 * @param {Readable} stream
 * @param {(message: Line) => void} hear
 */
export function readLines(stream, hear) {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) hear(JSON.parse(line));
  });
}
