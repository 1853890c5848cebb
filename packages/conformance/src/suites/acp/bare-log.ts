import type { LineRecord } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../base/json.js";
import type { LogReader, RecordSink } from "../../engine/wire.js";
import { withoutCredentials } from "./credentials.js";
import { type Id, type Message, otherSide, parseLine, type Sender, type Version } from "./messages.js";
import { methodOf, schemaFault } from "./schema.js";

/** A request whose response has not come. Its sender is undefined if either side may call its method. */
interface OpenRequest {
  readonly method: string;
  readonly from: Sender | undefined;
}

/**
 * Reads a log of JSON-RPC messages as a transcript. A method says who has called it, and a response is from the other
 * side than its request. A message whose sender can't be told, such as a custom one, is left out, so that nobody is
 * blamed for it. A line that is not JSON is taken to be the agent's.
 */
export class BareLog implements LogReader {
  readonly #sink: RecordSink;
  readonly #open = new Map<Id, OpenRequest[]>();
  #version: Version = 1;
  #initialized = false;

  constructor(sink: RecordSink) {
    this.#sink = sink;
    sink.begin(undefined);
  }

  push(line: string, _value: Fields | undefined, number: number, fault?: LineRecord["fault"]): void {
    const parsed = parseLine(line);
    const senders = parsed?.messages.map((message) => this.#senderOf(message, number)) ?? ["agent" as const];
    const from = senders.find((sender) => sender !== undefined);
    if (from !== undefined) this.#sink.push(withoutCredentials({ from, at: 0, line, fault }), number);
  }

  end(): void {}

  #senderOf(message: Message, number: number): Sender | undefined {
    if (message.kind === "invalid") return undefined;
    if (message.kind === "response") return this.#responder(message);
    if (message.method === "initialize") this.#beginConnection(fieldsOf(message.params), number);
    const receiver = methodOf(this.#version, message.method)?.receiver ?? "both";
    const from = receiver === "both" ? undefined : otherSide(receiver);
    if (message.kind === "request")
      this.#open.set(message.id, [...(this.#open.get(message.id) ?? []), { method: message.method, from }]);
    return from;
  }

  /** Both sides may have a request with this id open. The later one is meant, unless the result fits only the other. */
  #responder({ id, result, error }: Extract<Message, { kind: "response" }>): Sender | undefined {
    const open = this.#open.get(id) ?? [];
    const fits = ({ method }: OpenRequest): boolean =>
      error !== undefined || open.length === 1 || schemaFault(this.#version, method, "result", result) === undefined;
    const request = open.findLast(fits) ?? open.at(-1);
    const others = open.filter((each) => each !== request);
    if (others.length === 0) this.#open.delete(id);
    else this.#open.set(id, others);
    if (request?.method === "initialize" && error === undefined) this.#setVersion(fieldsOf(result));
    return request?.from && otherSide(request.from);
  }

  #beginConnection(params: Fields, number: number): void {
    if (this.#initialized) this.#sink.push({ from: "os", event: "spawn", at: 0 }, number);
    this.#initialized = true;
    this.#open.clear();
    this.#setVersion(params);
  }

  #setVersion({ protocolVersion }: Fields): void {
    this.#version = Number(protocolVersion) >= 2 ? 2 : 1;
  }
}
