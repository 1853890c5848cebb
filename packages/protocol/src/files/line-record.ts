import type { Frame } from "../framing/line-splitter.js";
import type { LineRecord } from "./transcript.js";

/** The transcript record of a line that a `LineSplitter` found. */
export function lineRecord(from: LineRecord["from"], at: number, frame: Frame): LineRecord {
  const record: LineRecord = { from, at, line: frame.text };
  if (frame.fault !== undefined) record.fault = frame.fault;
  if (frame.unterminated) record.unterminated = true;
  return record;
}
