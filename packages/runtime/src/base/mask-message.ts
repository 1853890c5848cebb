import { TRUNCATION_MARKER } from "@turnwire/protocol";
import type { Secrets } from "./secrets.js";

/** The fields of a message and of its payload that the protocol itself reads. A mask in one would break the turn. */
const STRUCTURE = new Set(["type", "message_id", "agent_id", "turn_id", "command_id", "request_id", "status", "cause"]);
/** The depth of a payload's fields in a message. What lies deeper is the worker's own. */
const PAYLOAD_DEPTH = 2;

/** A copy of a message with its texts masked, or the message itself if it has no secret. */
export function maskMessage<Message extends { payload: unknown }>(secrets: Secrets, message: Message): Message {
  if (secrets.isEmpty) return message;
  const hasSucceeded = (message.payload as { status?: unknown } | null | undefined)?.status === "succeeded";
  let changed = false;
  const maskText = (text: string, key: string): string => {
    const marker = text.endsWith(TRUNCATION_MARKER) ? TRUNCATION_MARKER : "";
    // A worker cuts these to a limit, or is interrupted in them, perhaps in the middle of a secret.
    const mayBeCut = marker !== "" || key === "summary" || key === "message" || (key === "output" && !hasSucceeded);
    const masked = mayBeCut ? secrets.maskCut(text.slice(0, text.length - marker.length)) + marker : secrets.mask(text);
    changed ||= masked !== text;
    return masked;
  };
  const walk = (value: unknown, key: string, depth: number): unknown => {
    if (typeof value === "string") return depth <= PAYLOAD_DEPTH && STRUCTURE.has(key) ? value : maskText(value, key);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => walk(item, "", depth + 1));
    const fields = Object.entries(value).map(([name, field]) => [
      depth < PAYLOAD_DEPTH ? name : maskText(name, ""),
      walk(field, name, depth + 1),
    ]);
    return Object.fromEntries(fields);
  };
  const masked = walk(message, "", 0) as Message;
  return changed ? masked : message;
}
