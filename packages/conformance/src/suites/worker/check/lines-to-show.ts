import { isEventType } from "@turnwire/protocol";
import type { Scenario } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { LiveFinding } from "../../../engine/search.js";
import { eventOf } from "../../wire/messages.js";

/** Past this many lines, an exchange shows only those that the rule points at. */
const MAX_SHOWN = 16;
const BACKGROUND = new Set(["agent.ready", "message.delta", "turn.progress", "turn.failed"]);

/** Returns the lines that matter up to the fault, or none if they are too many. A shrunk scenario has no spare ones. */
export function linesLeadingTo({ trial, offending, context }: LiveFinding<Scenario>): Line[] {
  const end = Math.max(offending.number, ...context.map(({ number }) => number));
  const shown = trial.lines.filter((line) => line.number <= end && matters(line));
  return shown.length <= MAX_SHOWN ? shown : [];
}

function matters({ record, number }: Line): boolean {
  if (record.from === "os") return number > 1 && record.event !== "connect";
  const event = eventOf(record);
  if (event === undefined) return record.from === "host";
  const { type, payload } = event;
  return isEventType(type) && !BACKGROUND.has(type) && fieldsOf(payload).nested_turn !== true;
}
