import { decode } from "@turnwire/protocol";
import type { LineRecord, OsRecord, RuleResult, TranscriptRecord } from "@turnwire/protocol/files";
import { parseObject, textOf } from "../../base/json.js";
import type { DescribedRecord, Party } from "../../engine/wire.js";

type Words = Pick<DescribedRecord, "label" | "body">;

const LINES: Record<LineRecord["from"], [Party, Party]> = {
  host: ["host", "worker"],
  worker: ["worker", "host"],
  kit: ["kit", "host"],
  driver: ["host", "kit"],
  client: ["host", "worker"],
  agent: ["worker", "host"],
};
const EVENTS = new Map<string, { parties: [Party, Party?]; label?: string }>([
  ["spawn", { parties: ["host", "worker"], label: "launches the worker" }],
  ["connect", { parties: ["host", "worker"], label: "connects to the inbox" }],
  ["disconnect", { parties: ["host", "worker"] }],
  ["signal", { parties: ["host", "worker"] }],
  ["exit", { parties: ["worker"] }],
  ["stderr", { parties: ["worker"], label: "writes 1 MiB to standard error" }],
  ["child-spawn", { parties: ["worker"], label: "starts a child" }],
  ["child-exit", { parties: ["worker"], label: "its child ends" }],
  ["driver-spawn", { parties: ["host"], label: "the driver starts" }],
  ["driver-kill", { parties: ["kit", "host"], label: "the kit kills the host" }],
  ["driver-timeout", { parties: ["host"], label: "the driver doesn't answer" }],
  ["production", { parties: ["host"], label: "uses no test mode" }],
  ["model-request", { parties: ["worker"], label: "calls its model" }],
  ["model-answer", { parties: ["worker"], label: "gets the model's answer" }],
  ["model-close", { parties: ["worker"], label: "closes its model request" }],
  ["waited", { parties: ["kit"], label: "the kit stops waiting" }],
]);

/** Puts the records that show a violation into words, for any layout. */
export function describeExchange({ id, exchange = [] }: RuleResult): DescribedRecord[] {
  const distinct = (key: "agent" | "process"): number =>
    new Set(exchange.flatMap(({ record }) => record[key] ?? [])).size;
  const [agents, workers] = [distinct("agent"), distinct("process")];
  return exchange.map((evidence) => {
    const { record, offending } = evidence;
    const [actor, target] = partiesOf(record);
    const onWire = record.from === "host" || record.from === "worker";
    const owner = [agents > 1 && record.agent, workers > agents && record.process && `#${record.process}`];
    // The envelope is noise, unless it is what the rule is about.
    const raw = offending === true && /^(envelope:(?!payload|unknown)|delivery:well-formed)/.test(id);
    const words =
      record.from === "os" ? describeOs(record) : onWire ? describeLine(record, raw) : describeDriverLine(record);
    return { ...evidence, ...words, actor, target, onWire, owner: owner.filter(Boolean).join(" ") };
  });
}

function partiesOf(record: TranscriptRecord): [Party, Party?] {
  return record.from === "os" ? (EVENTS.get(record.event)?.parties ?? ["host"]) : LINES[record.from];
}

function describeLine(record: LineRecord, raw: boolean): Words {
  const notes = [
    record.split && "in pieces",
    record.bytes !== undefined && record.bytes > 2000 && `${record.bytes} bytes`,
    record.unterminated && "no LF",
    record.fault,
  ];
  const note = notes.some(Boolean) ? ` (${notes.filter(Boolean).join(", ")})` : "";
  const decoded = decode({ text: record.line });
  if (decoded.kind === "blank") return { label: "(a blank line)", body: "" };
  if (decoded.kind !== "message" || raw) return { label: note.trim(), body: record.line };
  const { type, payload } = decoded.message;
  const [id, turnId] = [decoded.message.message_id, decoded.message.turn_id].map(textOf);
  const label = record.from === "host" ? [type, type === "turn.start" && id, turnId && `for ${turnId}`] : [type];
  return { label: label.filter(Boolean).join(" ") + note, body: bodyOf(payload) };
}

/** The kit's requests and the driver's answers, without the ids and paths that only they need. */
function describeDriverLine({ from, line }: LineRecord): Words {
  const value = parseObject(line);
  if (value === undefined) return { label: `${from}:`, body: line };
  const { id, op, agent, name, command, agents, state_dir, turn, max_turns, ...rest } = value;
  return {
    label: from === "kit" ? `asked to ${textOf(op)}` : "the driver answers",
    body: bodyOf({ ...rest, max_turns: max_turns || undefined }),
  };
}

function describeOs(record: OsRecord): Words {
  const { max_turns, lifetime_turns, current_run_turns, max_output_bytes, max_output_lines } = record.launch ?? {};
  const shown = { task: record.task, max_turns, lifetime_turns, current_run_turns, max_output_bytes, max_output_lines };
  return { label: labelOf(record), body: bodyOf({ ...shown, ...record.model }) };
}

function labelOf({ event, code, signal, channel, error, orphans }: OsRecord): string {
  const ending = signal ? `dies of ${signal}` : `exits with ${code}`;
  if (event === "connect" && error !== undefined) return `can't connect to the inbox: ${error}`;
  switch (event) {
    case "disconnect":
      return channel === "events" ? "closes the worker's output" : "closes the worker's input";
    case "signal":
      return `sends ${signal}`;
    case "exit":
      return `${ending}${orphans ? `, leaving ${orphans} running` : ""}`;
    case "driver-exit":
      return `the driver ${ending}`;
    default:
      return EVENTS.get(event)?.label ?? event;
  }
}

function bodyOf(value: unknown): string {
  const body = JSON.stringify(value);
  return body === "{}" ? "" : body;
}
