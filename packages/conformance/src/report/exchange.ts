import { decode } from "@turnwire/protocol";
import type { Evidence, LineRecord, OsRecord } from "@turnwire/protocol/files";
import { textOf } from "../judge/facts.js";
import { parseObject } from "../judge/parse-object.js";
import { fold, printable } from "./terminal.js";

/** What the rows of an exchange are painted with. */
export interface Paint {
  dim(text: string): string;
  red(text: string): string;
}

const GUTTER = 7;
const WORKER_EVENTS = new Set(["exit", "stderr", "child-spawn", "child-exit"]);
const PLAIN_EVENTS = new Map([
  ["stderr", "writes 1 MiB to standard error"],
  ["child-spawn", "starts a child"],
  ["child-exit", "its child ends"],
  ["driver-spawn", "the driver starts"],
  ["driver-kill", "the kit kills the host"],
  ["driver-timeout", "the driver doesn't answer"],
  ["waited", "the kit stops waiting"],
]);

/** Lays out an exchange in two columns, with the host on the left and the worker on the right. */
export function renderExchange(exchange: readonly Evidence[], rule: string, width: number, paint: Paint): string[] {
  const left = Math.floor((width - GUTTER - 3) * 0.45);
  const right = width - GUTTER - 3 - left;
  const row = (gutter: string, host: string, bar: string, worker: string): string =>
    `${gutter.padStart(GUTTER - 1)} ${host}${" ".repeat(Math.max(0, left - [...host].length))} ${bar} ${worker}`.trimEnd();
  const rows = [paint.dim(row("line", "host", "│", "worker"))];
  const distinct = (key: "agent" | "process"): number =>
    new Set(exchange.flatMap(({ record }) => record[key] ?? [])).size;
  const [agents, workers] = [distinct("agent"), distinct("process")];
  for (const { line_number: number, record, offending } of exchange) {
    const byWorker = record.from === "worker" || (record.from === "os" && WORKER_EVENTS.has(record.event));
    const onWire = record.from === "host" || record.from === "worker";
    // With several agents or workers in one exchange, each row says whose it is.
    const owner = [agents > 1 && record.agent, workers > agents && record.process && `#${record.process}`].filter(
      Boolean,
    );
    // The envelope is noise, unless it is what the rule is about.
    const raw = offending === true && /^(envelope:(?!payload|unknown)|delivery:well-formed)/.test(rule);
    const parts =
      record.from === "os" ? [describeOs(record)] : onWire ? describeLine(record, raw) : [describeDriverLine(record)];
    if (owner.length > 0) parts[0] = `[${owner.join(" ")}] ${parts[0]}`;
    const cells = parts.flatMap((part) => fold(printable(part), byWorker ? right : left, offending ? 6 : 3));
    for (const [index, cell] of cells.entries()) {
      const gutter = index > 0 ? "" : `${offending ? "✗ " : ""}${number}`;
      const bar = index > 0 || !onWire ? "│" : byWorker ? "←" : "→";
      const text = row(gutter, byWorker ? "" : cell, bar, byWorker ? cell : "");
      rows.push(offending ? paint.red(text) : text);
    }
  }
  return rows;
}

function describeLine(record: LineRecord, raw: boolean): string[] {
  const notes = [
    record.split && "in pieces",
    record.bytes !== undefined && record.bytes > 2000 && `${record.bytes} bytes`,
    record.unterminated && "no LF",
    record.fault,
  ];
  const note = notes.some(Boolean) ? ` (${notes.filter(Boolean).join(", ")})` : "";
  const decoded = decode({ text: record.line });
  if (decoded.kind === "blank") return ["(a blank line)"];
  if (decoded.kind !== "message" || raw) return note === "" ? [record.line] : [note.trim(), record.line];
  const { type, payload } = decoded.message;
  const [id, turnId] = [decoded.message.message_id, decoded.message.turn_id].map(textOf);
  const label = record.from === "host" ? [type, type === "turn.start" && id, turnId && `for ${turnId}`] : [type];
  const body = JSON.stringify(payload);
  return [label.filter(Boolean).join(" ") + note, ...(body === "{}" ? [] : [body])];
}

/** The kit's requests and the driver's answers, without the ids and paths that only they need. */
function describeDriverLine({ from, line }: LineRecord): string {
  const value = parseObject(line);
  if (value === undefined) return `(${from}: ${line})`;
  const { id, op, agent, name, command, agents, state_dir, turn, max_turns, ...rest } = value;
  const body = JSON.stringify({ ...rest, max_turns: max_turns || undefined });
  return `(${[from === "kit" ? `asked to ${textOf(op)}` : "the driver answers", body !== "{}" && body].filter(Boolean).join(" ")})`;
}

function describeOs({ event, launch, task, code, signal, channel, error, orphans }: OsRecord): string {
  switch (event) {
    case "spawn": {
      const { max_turns, lifetime_turns, current_run_turns, max_output_bytes, max_output_lines } = launch ?? {};
      const shown = { task, max_turns, lifetime_turns, current_run_turns, max_output_bytes, max_output_lines };
      return launch === undefined ? "(launches the worker)" : `(launches the worker: ${JSON.stringify(shown)})`;
    }
    case "connect":
      return error === undefined ? "(connects to the inbox)" : `(can't connect to the inbox: ${error})`;
    case "disconnect":
      return channel === "events" ? "(closes the worker's output)" : "(closes the worker's input)";
    case "signal":
      return `(sends ${signal})`;
    case "exit":
      return `(${signal ? `dies of ${signal}` : `exits with ${code}`}${orphans ? `, leaving ${orphans} running` : ""})`;
    case "driver-exit":
      return `(the driver ${signal ? `dies of ${signal}` : `exits with ${code}`})`;
    default:
      return `(${PLAIN_EVENTS.get(event) ?? event})`;
  }
}
