import { isCommandType } from "@turnwire/protocol";
import type { LineRecord } from "@turnwire/protocol/files";
import { type Fields, textOf } from "../../base/json.js";
import type { LogReader, RecordSink } from "../../engine/wire.js";

/** Reads a log of envelopes as a transcript: a message's type gives its direction, and its timestamp the time. */
export class BareLog implements LogReader {
  readonly #sink: RecordSink;
  /** The first agent has no key, so that it also gets the lines that name no agent, or name it wrongly. */
  readonly #keys = new Map<string, string | undefined>();
  #agent: string | undefined;
  #origin: number | undefined;
  #at = 0;
  /** A line that is no message. It is the host's if the worker's next word is an error. */
  #stray: { record: LineRecord; number: number } | undefined;

  constructor(sink: RecordSink) {
    this.#sink = sink;
    sink.begin(undefined);
  }

  push(line: string, envelope: Fields | undefined, number: number, fault?: LineRecord["fault"]): void {
    const type = textOf(envelope?.type);
    this.end(type === "error" ? "host" : "worker");
    if (envelope === undefined || type === undefined) {
      this.#stray = { record: { from: "worker", at: this.#at, line, agent: this.#agent, fault }, number };
      return;
    }
    const time = Date.parse(textOf(envelope.timestamp) ?? "");
    if (!Number.isNaN(time)) {
      this.#origin ??= time;
      this.#at = Math.max(this.#at, time - this.#origin);
    }
    const id = textOf(envelope.agent_id) ?? "";
    const restarts = type === "agent.ready" && this.#keys.has(id);
    if (type === "agent.ready" && !restarts) this.#keys.set(id, this.#keys.size === 0 ? undefined : `agent ${id}`);
    if (this.#keys.has(id)) this.#agent = this.#keys.get(id);
    const base = { at: this.#at, agent: this.#agent };
    if (restarts) this.#sink.push({ from: "os", event: "spawn", ...base }, number);
    this.#sink.push({ from: isCommandType(type) ? "host" : "worker", line, fault, ...base }, number);
  }

  end(from: LineRecord["from"] = "worker"): void {
    if (this.#stray !== undefined) this.#sink.push({ ...this.#stray.record, from }, this.#stray.number);
    this.#stray = undefined;
  }
}
