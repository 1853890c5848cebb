import type { Message } from "../messages/envelope.js";
import type { Frame } from "./line-splitter.js";

/** The nesting limit is deep enough for any tool's arguments, and shallow enough for a recursive parser's stack. */
const MAX_DEPTH = 256;

/** Why a line is not a message. */
export type DecodeFault = "too-long" | "not-utf8" | "too-deep" | "not-json" | "no-type" | "bad-version";

/** The result of decoding a line. `value` is the JSON object of a line that has a `type` but is not of this version. */
export type Decoded =
  | { kind: "message"; message: Message }
  | { kind: "blank" }
  | { kind: "invalid"; fault: DecodeFault; reason: string; value?: { type: string; [field: string]: unknown } };

const REASONS: Record<DecodeFault, string> = {
  "too-long": "the line is longer than 16 MiB",
  "not-utf8": "the line is not valid UTF-8",
  "too-deep": `the JSON nests deeper than ${MAX_DEPTH}`,
  "not-json": "the line is not a JSON object",
  "no-type": "type is missing, or is not a non-empty string",
  "bad-version": "version must be 1",
};

/** Reads a line as a lenient reader must: only `version` and `type` are needed, and no payload means `{}`. */
export function decode(frame: Frame): Decoded {
  if (frame.fault !== undefined) return invalid(frame.fault);
  const { text } = frame;
  // A failed parse is slow, and a flood of log lines would be all failures.
  if (text.charCodeAt(0) !== 0x7b && !/^[ \t\r]*\{/.test(text)) {
    return /^[ \t\r]*$/.test(text) ? { kind: "blank" } : invalid("not-json");
  }
  if (nestsTooDeep(text)) return invalid("too-deep");
  let value: Message;
  try {
    value = JSON.parse(text);
  } catch {
    return invalid("not-json");
  }
  if (typeof value.type !== "string" || value.type === "") return invalid("no-type");
  if (value.version !== 1) return { ...invalid("bad-version"), value };
  value.payload ??= {};
  return { kind: "message", message: value };
}

function invalid(fault: DecodeFault): Decoded & { kind: "invalid" } {
  return { kind: "invalid", fault, reason: REASONS[fault] };
}

/** Whether a text of JSON nests deeper than a line may. */
export function nestsTooDeep(text: string): boolean {
  if (text.length <= 2 * MAX_DEPTH) return false;
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (inString) {
      if (code === 0x5c) index++;
      else if (code === 0x22) inString = false;
    } else if (code === 0x22) inString = true;
    else if (code === 0x5d || code === 0x7d) depth--;
    else if ((code === 0x5b || code === 0x7b) && ++depth > MAX_DEPTH) return true;
  }
  return false;
}
