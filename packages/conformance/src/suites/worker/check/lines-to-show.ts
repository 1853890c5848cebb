import { decode, isEventType } from "@turnwire/protocol";
import type { Scenario } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { LiveFinding } from "../../../engine/search.js";

/** Past this many lines, an exchange shows only those that the rule points at. */
const MAX_TOLD = 16;
const BACKGROUND = new Set(["agent.ready", "message.delta", "turn.progress", "turn.failed"]);

/** A scenario is as short as it can be, so all of it up to the fault is worth showing. */
export function linesLeadingTo({ trial, offending, context }: LiveFinding<Scenario>): Line[] {
  const end = Math.max(offending.number, ...context.map(({ number }) => number));
  const told = trial.lines.filter((line) => line.number <= end && matters(line));
  return told.length <= MAX_TOLD ? told : [];
}

function matters({ record, number }: Line): boolean {
  if (record.from === "os") return number > 1 && record.event !== "connect";
  const decoded = record.from === "worker" ? decode({ text: record.line }) : undefined;
  if (decoded?.kind !== "message") return record.from === "host";
  const { type, payload } = decoded.message;
  return isEventType(type) && !BACKGROUND.has(type) && fieldsOf(payload).nested_turn !== true;
}
