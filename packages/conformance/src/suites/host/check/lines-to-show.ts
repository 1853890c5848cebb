import { decode } from "@turnwire/protocol";
import type { HostScenario, HostStep, TranscriptRecord } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { LiveFinding } from "../../../engine/search.js";

/** A report shows only this many of the latest lines, beside those that the rule points at. */
const MAX_SHOWN = 18;
/** A report shows only this many strays. They come in bursts, and shrinking may lack the time to remove them. */
const MAX_STRAYS_SHOWN = 4;
const BACKGROUND = new Set(["agent.heartbeat", "agent.ping", "message.delta", "turn.progress"]);

/** The lines that led up to a fault. An agent's uneventful first turn is left out if the fault doesn't involve it. */
export function linesLeadingTo({ trial, offending, context }: LiveFinding<HostScenario>): Line[] {
  const pointedAt = [offending, ...context];
  const agents = new Set(pointedAt.map(({ record }) => record.agent));
  const waited = trial.lines.findLast(({ record }) => record.from === "os" && record.event === "waited");
  const end = Math.max(...pointedAt.map(({ number }) => number), waited?.number ?? 0);
  const concerns = ({ record: { agent } }: Line): boolean => agent === undefined || agents.has(agent);
  const relevant = trial.lines.filter((line) => line.number <= end && concerns(line) && matters(line));
  const strays = relevant.filter(({ record }) => record.from === "worker" && record.stray !== undefined);
  const shown = relevant.filter((line) => !strays.slice(0, -MAX_STRAYS_SHOWN).includes(line));
  const firstSend =
    shown.find(({ record }) => record.from === "kit" && record.line.includes('"op":"send"'))?.number ?? 0;
  const routineEnd = shown.findLast(({ number, record }) => number < firstSend && isIdle(record))?.number ?? 0;
  const routine = pointedAt.every(({ number }) => number > routineEnd) && trial.scenario.steps.every(isPlainSpawn);
  return shown
    .filter(({ number, record }) => !routine || number > routineEnd || record.from === "kit")
    .slice(-MAX_SHOWN);
}

function isIdle(record: TranscriptRecord): boolean {
  return record.from === "worker" && record.line.includes('"agent.idle"');
}

function isPlainSpawn(step: HostStep): boolean {
  return step.do !== "spawn" || (step.act === undefined && step.traits === undefined && step.strays === undefined);
}

function matters({ record, number }: Line): boolean {
  if (record.from === "os") return number > 1;
  if (record.from === "kit") return !/"op":"(status|open)"/.test(record.line);
  if (record.from === "driver") return /"(refused|error)"\s*:/.test(record.line);
  if (record.stray !== undefined) return true;
  const decoded = decode({ text: record.line });
  return decoded.kind !== "message" || record.fault !== undefined || !BACKGROUND.has(decoded.message.type);
}
