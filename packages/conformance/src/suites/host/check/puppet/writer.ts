import type { LineRecord, OsRecord } from "@turnwire/protocol/files";
import type { Link } from "../../../../process/puppet/link.js";
import type { Piece } from "../../../../process/puppet/orders.js";
import { type OutputLine, render } from "./lines.js";

/** A record that the scenario has yet to give its time. */
export type UntimedRecord = Omit<LineRecord, "at"> | Omit<OsRecord, "at">;

/**
 * All that one puppet writes. Each line is on record before the host can read it, and after the write before it is
 * done. The rules rely on both.
 */
export class EventWriter {
  /** The process has ended, or has been told to. */
  gone = false;
  /** When its last write was done. */
  wroteAt = performance.now();
  readonly #link: Link;
  readonly #agentId: string;
  readonly #idPrefix: string;
  readonly #record: (record: UntimedRecord) => void;
  readonly #onWriteFailed: () => void;
  #prefix: OutputLine[] = [];
  #queue = Promise.resolve();
  #queued = 0;
  #messages = 0;
  /** Its events have only what a reader needs, and write each integer with a fraction of zero. */
  terse = false;

  constructor(
    link: Link,
    agentId: string,
    serial: number,
    record: (record: UntimedRecord) => void,
    onWriteFailed: () => void,
  ) {
    this.#link = link;
    this.#agentId = agentId;
    this.#idPrefix = `w${serial}`;
    this.#record = record;
    this.#onWriteFailed = onWriteFailed;
  }

  get writing(): boolean {
    return this.#queued > 0;
  }

  /** An id that no other puppet of the scenario uses. */
  newId(kind: string): string {
    return `${this.#idPrefix}-${kind}${++this.#messages}`;
  }

  event(type: string, payload: object | null, more?: object): OutputLine {
    if (this.terse) {
      const empty = payload === null || Object.keys(payload).length === 0;
      const text = JSON.stringify({ version: 1, type, payload: empty ? undefined : payload, ...more });
      return { text: text.replaceAll(/(?<=":\d+)(?=[,}])/g, ".0") };
    }
    const turnId = payload !== null && "turn_id" in payload ? payload.turn_id : undefined;
    const sender = { message_id: this.newId("m"), agent_id: this.#agentId, timestamp: new Date().toISOString() };
    return { text: JSON.stringify({ version: 1, type, ...sender, turn_id: turnId, payload, ...more }) };
  }

  /** Has the next write begin with these lines. */
  prefixNext(lines: OutputLine[]): void {
    this.#prefix.push(...lines);
  }

  /** Writes lines in one go, and with `thenExit` ends the process right after. */
  write(given: OutputLine[], thenExit?: number): Promise<void> {
    const lines = [...this.#prefix.splice(0), ...given];
    return this.#enqueue(() => {
      const pieces = lines.flatMap((line, index) => {
        const { pieces: own, record } = render(line);
        this.#record({ ...record, joined: index > 0 || undefined });
        return own;
      });
      if (thenExit !== undefined) {
        this.gone = true;
        this.#record({ from: "os", event: "exit", code: thenExit });
      }
      return { fd: 1, pieces, thenExit };
    });
  }

  floodStderr(spaces: number): Promise<void> {
    return this.#enqueue(() => {
      this.#record({ from: "os", event: "stderr" });
      return { fd: 2, pieces: [{ spaces }] };
    });
  }

  #enqueue(begin: () => { fd: 1 | 2; pieces: Piece[]; thenExit?: number | undefined }): Promise<void> {
    this.#queued++;
    this.#queue = this.#queue.then(async () => {
      const write = this.gone ? undefined : begin();
      const ok = write === undefined || (await this.#link.order({ order: "write", ...write }));
      this.#queued--;
      if (ok) this.wroteAt = performance.now();
      if (!ok && write?.fd === 1 && !this.gone) this.#onWriteFailed();
    });
    return this.#queue;
  }
}
