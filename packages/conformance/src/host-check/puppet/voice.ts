import type { LineRecord, OsRecord } from "@turnwire/protocol/files";
import type { Link } from "./link.js";
import { render, type Speech } from "./speech.js";
import type { Piece } from "./strings.js";

/** A record that the scenario has yet to give its time. */
export type Untimed = Omit<LineRecord, "at"> | Omit<OsRecord, "at">;

/**
 * All that one puppet writes. Each line is on record before the host can read it, and after the write before it is
 * done. The rules rely on both.
 */
export class Voice {
  /** The process has ended, or has been told to. */
  gone = false;
  readonly #link: Link;
  readonly #agentId: string;
  readonly #prefix: string;
  readonly #record: (record: Untimed) => void;
  readonly #onDeafHost: () => void;
  #queue = Promise.resolve();
  #queued = 0;
  #messages = 0;

  constructor(link: Link, agentId: string, serial: number, record: (record: Untimed) => void, onDeafHost: () => void) {
    this.#link = link;
    this.#agentId = agentId;
    this.#prefix = `w${serial}`;
    this.#record = record;
    this.#onDeafHost = onDeafHost;
  }

  get speaking(): boolean {
    return this.#queued > 0;
  }

  /** An id that no other puppet of the scenario uses. */
  newId(kind: string): string {
    return `${this.#prefix}-${kind}${++this.#messages}`;
  }

  event(type: string, payload: object | null, more?: object): Speech {
    const turnId = payload !== null && "turn_id" in payload ? payload.turn_id : undefined;
    const sender = { message_id: this.newId("m"), agent_id: this.#agentId, timestamp: new Date().toISOString() };
    return { text: JSON.stringify({ version: 1, type, ...sender, turn_id: turnId, payload, ...more }) };
  }

  /** Writes lines in one go, and with `thenExit` ends the process right after. */
  say(lines: Speech[], thenExit?: number): Promise<void> {
    return this.#inTurn(() => {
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
    return this.#inTurn(() => {
      this.#record({ from: "os", event: "stderr" });
      return { fd: 2, pieces: [{ spaces }] };
    });
  }

  #inTurn(begin: () => { fd: 1 | 2; pieces: Piece[]; thenExit?: number | undefined }): Promise<void> {
    this.#queued++;
    this.#queue = this.#queue.then(async () => {
      const write = this.gone ? undefined : begin();
      const ok = write === undefined || (await this.#link.order({ order: "write", ...write }));
      this.#queued--;
      if (!ok && write?.fd === 1 && !this.gone) this.#onDeafHost();
    });
    return this.#queue;
  }
}
