import type { LineRecord, OsRecord, TranscriptRecord } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../base/json.js";
import type { Line } from "../../engine/evidence.js";
import { type Id, type Message, otherSide, type ParsedLine, parseLine, type Sender, type Version } from "./messages.js";

type Kind<Name> = Extract<Message, { kind: Name }>;

/** A request, and its response once that has come. */
export interface Call {
  readonly from: Sender;
  readonly id: Id;
  readonly method: string;
  readonly params: Fields;
  readonly line: Line;
  response?: { readonly line: Line; readonly result: Fields; readonly error: Fields | undefined };
}

/** The facts that both ACP suites have. A line's own fact comes before those of its messages. */
export interface WireFacts {
  /** `parsed` is undefined if the line is not JSON. */
  line: { from: Sender; line: Line; record: LineRecord; parsed: ParsedLine | undefined };
  request: { from: Sender; line: Line; call: Call; message: Kind<"request"> };
  notification: { from: Sender; line: Line; method: string; params: Fields; message: Kind<"notification"> };
  /** `call` is undefined if the response answers no open request. */
  response: { from: Sender; line: Line; call: Call | undefined; message: Kind<"response"> };
  os: { line: Line; record: OsRecord };
}

type Emit = <Name extends keyof WireFacts>(name: Name, fact: WireFacts[Name]) => void;

/** Follows both directions of one connection, matches responses to requests, and turns records into facts. */
export class Conversation {
  readonly timeoutMs: number;
  /** The latest `initialize` request. */
  initialize: Call | undefined;
  /** Who has written something that is no message. The other side may answer that with an error whose id is null. */
  readonly wroteGarbage = new Set<Sender>();
  readonly #emit: Emit;
  readonly #open = { client: new Map<Id, Call[]>(), agent: new Map<Id, Call[]>() };

  constructor(timeoutMs: number, emit: Emit) {
    this.timeoutMs = timeoutMs;
    this.#emit = emit;
  }

  /** The params of `initialize`. */
  get clientOffer(): Fields {
    return this.initialize?.params ?? {};
  }

  /** The result of `initialize`. */
  get agentOffer(): Fields {
    return this.initialize?.response?.result ?? {};
  }

  /** The version that the agent has chosen, or until then the one that the client has asked for. */
  get version(): Version {
    const version = this.agentOffer.protocolVersion ?? this.clientOffer.protocolVersion;
    // Some agents of version 1 repeat whatever number they are sent.
    const speaksVersion1 = "agentCapabilities" in this.agentOffer && !("info" in this.agentOffer);
    return typeof version === "number" && version >= 2 && !speaksVersion1 ? 2 : 1;
  }

  /** The requests of one side that have no response yet. */
  open(sender: Sender): Call[] {
    return [...this.#open[sender].values()].flat();
  }

  push(line: Line, record: TranscriptRecord): void {
    if (record.from === "os") this.#emit("os", { line, record });
    else if (record.from === "client" || record.from === "agent") this.#pushLine(record.from, line, record);
  }

  #pushLine(from: Sender, line: Line, record: LineRecord): void {
    const parsed = record.fault === "too-long" ? undefined : parseLine(record.line);
    if (parsed === undefined || parsed.flaw !== undefined || parsed.batch || record.fault !== undefined)
      this.wroteGarbage.add(from);
    this.#emit("line", { from, line, record, parsed });
    for (const message of parsed?.messages ?? []) {
      if (message.kind === "request") this.#pushRequest(from, line, message);
      else if (message.kind === "response") this.#pushResponse(from, line, message);
      else if (message.kind === "notification")
        this.#emit("notification", { from, line, method: message.method, params: fieldsOf(message.params), message });
    }
  }

  #pushRequest(from: Sender, line: Line, message: Kind<"request">): void {
    const { id, method } = message;
    const call: Call = { from, id, method, params: fieldsOf(message.params), line };
    this.#open[from].set(id, [...(this.#open[from].get(id) ?? []), call]);
    if (from === "client" && method === "initialize") this.initialize = call;
    this.#emit("request", { from, line, call, message });
  }

  #pushResponse(from: Sender, line: Line, message: Kind<"response">): void {
    const open = this.#open[otherSide(from)];
    const [call, ...others] = open.get(message.id) ?? [];
    if (others.length === 0) open.delete(message.id);
    else open.set(message.id, others);
    if (call !== undefined) call.response = { line, result: fieldsOf(message.result), error: message.error };
    this.#emit("response", { from, line, call, message });
  }
}
