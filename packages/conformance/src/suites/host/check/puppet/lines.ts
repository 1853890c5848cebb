import { isUtf8 } from "node:buffer";
import { MAX_LINE_BYTES } from "@turnwire/protocol";
import type { LineRecord, StrayMark } from "@turnwire/protocol/files";
import type { Piece } from "../../../../process/puppet/orders.js";

/** Long enough for a host that is not busy to read each piece by itself. */
const PIECE_PAUSE_MS = 8;

/** A line that a puppet writes, and how. */
export interface OutputLine {
  text: string | Buffer;
  /** Spaces before its last character bring it to this size. */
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
