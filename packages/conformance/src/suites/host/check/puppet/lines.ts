import { isUtf8 } from "node:buffer";
import { MAX_LINE_BYTES } from "@turnwire/protocol";
import type { LineRecord, Stray, StrayMark } from "@turnwire/protocol/files";
import type { Piece } from "../../../../process/puppet/orders.js";

/** The pause between the pieces of a split line. It lets a host that is not busy read each piece by itself. */
const PIECE_PAUSE_MS = 8;

/** A line that a puppet writes, and how. */
export interface OutputLine {
  text: string | Buffer;
  /** The size in bytes to pad the line to, with spaces before its last character. */
  padTo?: number;
  split?: boolean;
  unterminated?: boolean;
  stray?: StrayMark;
}

/** The bytes to write for a line, and its record without the time. */
export function render({ text, padTo, split, unterminated, stray }: OutputLine): {
  pieces: Piece[];
  record: Omit<LineRecord, "at">;
} {
  const bytes = Buffer.from(text);
  const record: Omit<LineRecord, "at"> = {
    from: "worker",
    line: bytes.toString(),
    bytes: padTo,
    split,
    unterminated,
    stray,
  };
  if (!isUtf8(bytes)) record.fault = "not-utf8";
  if ((padTo ?? 0) > MAX_LINE_BYTES) record.fault = "too-long";
  const piece = (part: Buffer | string): Piece => ({ bytes: Buffer.from(part).toString("base64") });
  const end = piece(unterminated ? "" : "\n");
  if (padTo !== undefined)
    return {
      record,
      pieces: [piece(bytes.subarray(0, -1)), { spaces: padTo - bytes.length }, piece(bytes.subarray(-1)), end],
    };
  if (!split) return { record, pieces: [piece(bytes), end] };
  // One cut is inside the first character that has several bytes, and one between the CR and the LF.
  const cuts = [0, 1, Math.max(2, bytes.findIndex((byte) => byte > 0x7f) + 1), bytes.length];
  const parts = [...cuts.slice(1).map((to, index) => bytes.subarray(cuts[index], to)), "\r"];
  return { record, pieces: [...parts.flatMap((part) => [piece(part), { pauseMs: PIECE_PAUSE_MS }]), end] };
}

/** The line of a stray, with each placeholder such as `"{turn_id}"` replaced by what `lookUp` gives for its name. */
export function strayLine({ line, flaw, damage, repeated }: Stray, lookUp: (name: string) => unknown): OutputLine {
  const text = line.replaceAll(/"\{(\w+)\}"/g, (placeholder, name) => JSON.stringify(lookUp(name)) ?? placeholder);
  const stray = { flaw, repeated };
  if (damage === "too-long") return { text, stray, padTo: MAX_LINE_BYTES + 1 };
  if (damage === undefined) return { text, stray };
  // The bad byte goes inside the last string, so that the line is valid JSON for a reader that replaces it.
  const end = text.lastIndexOf('"');
  return {
    text: Buffer.concat([Buffer.from(text.slice(0, end)), Buffer.of(0xff), Buffer.from(text.slice(end))]),
    stray,
  };
}
