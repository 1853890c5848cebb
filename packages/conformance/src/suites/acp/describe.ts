import type { LineRecord, ModelAct, OsRecord, RuleResult } from "@turnwire/protocol/files";
import { fieldsOf, textOf } from "../../base/json.js";
import type { DescribedRecord, Party } from "../../engine/wire.js";
import { type Message, parseLine } from "./messages.js";

type Words = Pick<DescribedRecord, "label" | "body">;
type Parties = readonly [Party, Party?];

/** The client is drawn where a host is, and the agent where a worker is. */
const CLIENT = "host";
const AGENT = "worker";

const ending = ({ signal, code, orphans }: OsRecord): string =>
  `${signal ? `dies of ${signal}` : `exits with ${code}`}${orphans ? `, leaving ${orphans} running` : ""}`;

const MODEL_ACTS: Record<ModelAct, string> = {
  answer: "answers",
  hold: "doesn't answer yet",
  stream: "begins an answer",
  "token-limit": "reaches its token limit",
  refuse: "refuses",
  fail: "fails with HTTP 400",
  command: "calls the shell tool",
  "long-command": "calls the shell tool with a long command",
};

const EVENTS = new Map<string, [Parties, string | ((record: OsRecord) => string)]>([
  ["spawn", [[CLIENT, AGENT], "starts the agent"]],
  ["disconnect", [[CLIENT, AGENT], "closes the agent's input"]],
  ["signal", [[CLIENT, AGENT], ({ signal }) => `sends ${signal}`]],
  ["exit", [[AGENT], ending]],
  ["model-request", [[AGENT], ({ model }) => `calls its model, which ${MODEL_ACTS[model?.act ?? "answer"]}`]],
  ["model-close", [[AGENT], "closes its model request"]],
  ["command-start", [[AGENT], "its shell command starts"]],
  ["command-release", [[CLIENT], "the kit lets the command finish"]],
  ["command-end", [[AGENT], "its shell command has ended"]],
  ["client-spawn", [[CLIENT], "the client starts"]],
  ["client-signal", [[CLIENT], ({ signal }) => `the kit sends ${signal} to the client`]],
  ["client-exit", [[CLIENT], (record) => `the client ${ending(record)}`]],
  ["ignores-end-of-input", [[AGENT], "will ignore the end of its input"]],
  ["ignores-sigterm", [[AGENT], "will ignore SIGTERM"]],
  ["child-spawn", [[AGENT], "starts a process that shares its output"]],
  ["log-start", [[AGENT], "begins a long write to standard error"]],
  ["log-end", [[AGENT], "ends that write"]],
  ["file-matches", [[CLIENT], "the file holds the text"]],
  ["file-differs", [[CLIENT], "the file doesn't hold the text"]],
  ["command-spawn", [[CLIENT], "the terminal's command starts"]],
  ["command-exit", [[CLIENT], "the terminal's command ends"]],
  ["waited", [[CLIENT], "the kit stops waiting"]],
]);

/** Puts the records that show a violation into words, for any layout. */
export function describeExchange({ id, exchange = [] }: RuleResult): DescribedRecord[] {
  return exchange.map((evidence) => {
    const { record, offending } = evidence;
    if (record.from === "os") {
      const [[actor, target], label] = EVENTS.get(record.event) ?? [[CLIENT], record.event];
      const words = { label: typeof label === "string" ? label : label(record), body: "" };
      return { ...evidence, ...words, actor, target, onWire: false, owner: "" };
    }
    const [actor, target] = record.from === "agent" ? ([AGENT, CLIENT] as const) : ([CLIENT, AGENT] as const);
    // JSON-RPC's own fields are noise, unless they are what the rule is about.
    const raw = offending === true && /:json(rpc)?$/.test(id);
    return { ...evidence, ...describeLine(record, raw), actor, target, onWire: true, owner: "" };
  });
}

function describeLine(record: LineRecord, raw: boolean): Words {
  const notes = [
    record.split && "in pieces",
    record.joined && "same write",
    record.bytes !== undefined && record.bytes > 2000 && `${record.bytes} bytes`,
    record.unterminated && "no LF",
    record.fault,
  ].filter(Boolean);
  const note = notes.length > 0 ? ` (${notes.join(", ")})` : "";
  if (record.line.trim() === "") return { label: "(a blank line)", body: "" };
  const parsed = parseLine(record.line);
  const words = raw || parsed?.batch ? undefined : describeMessage(parsed?.messages[0]);
  return words === undefined ? { label: note.trim(), body: record.line } : { ...words, label: words.label + note };
}

function describeMessage(message: Message | undefined): Words | undefined {
  switch (message?.kind) {
    case "request":
      return { label: `${message.method} #${message.id}`, body: bodyOf(message.params) };
    case "notification": {
      const { update, ...others } = fieldsOf(message.params);
      const { sessionUpdate, ...fields } = fieldsOf(update);
      const kind = message.method === "session/update" ? textOf(sessionUpdate) : undefined;
      return kind === undefined
        ? { label: message.method, body: bodyOf(message.params) }
        : { label: `${message.method} ${kind}`, body: bodyOf({ ...fields, ...others }) };
    }
    case "response":
      return {
        label: `${message.error === undefined ? "result" : "error"} #${message.id}`,
        body: bodyOf(message.error ?? message.result),
      };
    default:
      return undefined;
  }
}

function bodyOf(value: unknown): string {
  const body = JSON.stringify(value) ?? "";
  return body === "{}" ? "" : body;
}
