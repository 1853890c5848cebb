import type { Link } from "../../../../process/puppet/link.js";
import type { Order, Piece } from "../../../../process/puppet/orders.js";
import type { UntimedRecord } from "../timeline.js";
import { type OutputLine, render } from "./lines.js";
import type { AgentPlan } from "./plan.js";

/** What a writer needs to know of its puppet. */
export interface WriterSettings {
  readonly plan: AgentPlan;
  readonly agentId: string;
  /** The puppets of a scenario are numbered from 1, in the order of their launches. */
  readonly serial: number;
  record(record: UntimedRecord): void;
}

/**
 * Writes the output of one puppet. Each line is recorded after the write before it has finished, and before the host
 * can read it. The rules rely on that order.
 */
export class EventWriter {
  /** Whether the puppet's process has ended, or has been told to. */
  gone = false;
  /** When the last write finished. */
  wroteAt = performance.now();
  readonly #link: Link;
  readonly #settings: WriterSettings;
  /** The events that have been numbered for the capability `replay`. */
  readonly #kept: OutputLine[] = [];
  /** The connection to the inbox on which a host has attached. */
  #stream: number | undefined;
  readonly #onWriteFailed: () => void;
  #prefix: OutputLine[] = [];
  #queue = Promise.resolve();
  #queued = 0;
  #messages = 0;

  constructor(link: Link, settings: WriterSettings, onWriteFailed: () => void) {
    this.#link = link;
    this.#settings = settings;
    this.#onWriteFailed = onWriteFailed;
  }

  get writing(): boolean {
    return this.#queued > 0;
  }

  /** Returns an id that no other puppet of the scenario uses. */
  newId(kind: string): string {
    return `w${this.#settings.serial}-${kind}${++this.#messages}`;
  }

  event(type: string, payload: object | null, more?: object): OutputLine {
    const { plan, agentId } = this.#settings;
    if (plan.traits.has("terse")) {
      const empty = payload === null || Object.keys(payload).length === 0;
      const text = JSON.stringify({ version: 1, type, payload: empty ? undefined : payload, ...more });
      return { text: text.replaceAll(/(?<=":\d+)(?=[,}])/g, ".0") };
    }
    const turnId = payload !== null && "turn_id" in payload ? payload.turn_id : undefined;
    const sender = { message_id: this.newId("m"), agent_id: agentId, timestamp: new Date().toISOString() };
    return { text: JSON.stringify({ version: 1, type, ...sender, turn_id: turnId, payload, ...more }) };
  }

  /** Puts these lines at the start of the next write. */
  prefixNext(lines: OutputLine[]): void {
    this.#prefix.push(...lines);
  }

  /** Writes all numbered events again, and every later one, on this connection to the inbox. */
  attach(stream: number): Promise<void> {
    this.#stream = stream;
    return this.#enqueue(() => ({ fd: 1, stream, pieces: this.#recorded(this.#kept) }));
  }

  /** Writes lines in one go, and with `thenExit` ends the process right after. */
  write(given: OutputLine[], thenExit?: number): Promise<void> {
    const lines = [...this.#prefix.splice(0), ...given];
    return this.#enqueue(() => {
      const pieces = this.#recorded(lines.map((line) => this.#numbered(line)));
      if (thenExit !== undefined) {
        this.gone = true;
        this.#settings.record({ from: "os", event: "exit", code: thenExit });
      }
      return { fd: 1, stream: this.#stream, pieces, thenExit };
    });
  }

  floodStderr(spaces: number): Promise<void> {
    return this.#enqueue(() => {
      this.#settings.record({ from: "os", event: "stderr" });
      return { fd: 2, pieces: [{ spaces }] };
    });
  }

  #numbered(line: OutputLine): OutputLine {
    if (!this.#settings.plan.traits.has("replay") || line.stray !== undefined) return line;
    const numbered = { ...line, text: line.text.toString().replace(/}$/, `,"seq":${this.#kept.length + 1}}`) };
    this.#kept.push(numbered);
    return numbered;
  }

  #recorded(lines: readonly OutputLine[]): Piece[] {
    return lines.flatMap((line, index) => {
      const { pieces, record } = render(line);
      this.#settings.record({ ...record, joined: index > 0 || undefined });
      return pieces;
    });
  }

  #enqueue(begin: () => Omit<Order & { order: "write" }, "order">): Promise<void> {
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
