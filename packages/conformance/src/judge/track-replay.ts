import { isCount, isRequestType, validate } from "@turnwire/protocol";
import type { LineRecord } from "@turnwire/protocol/files";
import type { Facts, Fields } from "./facts.js";
import { fingerprintOf } from "./seen-ids.js";
import type { Line, WorkerState } from "./state.js";
import type { Tracker } from "./tracker.js";

/** An event that comes again from further back than this is not compared with its first copy. */
const MAX_MARKS = 1024;

/** An agent.attach, and how far its answer has come. */
export interface Attach {
  readonly line: Line;
  readonly after: number;
  /** The number of the connection that brought it. */
  readonly connection: number;
  /** The highest `seq` that was on record when it was sent. */
  readonly seen: number;
  /** The highest `seq` that has come in answer, or that need not. */
  reached: number;
}

/** The numbered events of a worker with `replay`. */
export class Sequence {
  highest = 0;
  acked = 0;
  /** The size of every event so far. */
  bytes = 0;
  /** The newest attach, whether or not its connection is still open. */
  attach: Attach | undefined;
  readonly #marks: { seq: number; mark: number }[] = [];

  /** Notes an event, and says whether an earlier one with this `seq` was another message. */
  differs(seq: number, mark: number): boolean {
    const first = this.#marks[seq % MAX_MARKS];
    if (first !== undefined && first.seq >= seq) return first.seq === seq && first.mark !== mark;
    this.#marks[seq % MAX_MARKS] = { seq, mark };
    return false;
  }
}

/** Whether the worker's events go to a connection that the host still has. */
export function isAttached({ sequence, connections, commandsClosed }: WorkerState): boolean {
  return sequence?.attach?.connection === connections && !commandsClosed;
}

export function trackAck({ state, emit }: Tracker, sequence: Sequence, line: Line, payload: unknown): void {
  const ack = validate("agent.ack", payload);
  if (!ack.ok) return;
  sequence.acked = Math.max(sequence.acked, ack.value.seq);
  if (!state.stopping) emit("ack", { line });
}

export function trackAttach({ state, emit }: Tracker, sequence: Sequence, line: Line, payload: unknown): void {
  const checked = validate("agent.attach", payload);
  if (!checked.ok) return;
  const { after } = checked.value;
  const reached = Math.max(after, sequence.acked);
  sequence.attach = { line, after, connection: state.connections, seen: sequence.highest, reached };
  state.eventsClosed = false;
  state.listeningSince = line.record.at;
  // A shutdown on an earlier connection may never have been read.
  state.stops = state.stops.map((stop) =>
    stop.kind === "shutdown" && stop.line.number < (state.connected?.number ?? 0)
      ? { line: stop.line, kind: "unrecorded", binding: false }
      : stop,
  );
  emit("attach", { attach: sequence.attach });
}

/**
 * Places an event in the sequence. `known` says that the same message has come before. Returns whether the event is
 * one that the worker sends again, in which case it must have no effect.
 */
export function trackSequence(
  { state, emit }: Tracker,
  sequence: Sequence,
  { line, record, envelope }: { line: Line; record: LineRecord; envelope: Fields },
  fingerprint: number,
  known: boolean,
): boolean {
  const { attach, highest } = sequence;
  const seq = isCount(envelope.seq) ? envelope.seq : undefined;
  const old = seq !== undefined && seq <= highest;
  const differs = seq !== undefined && sequence.differs(seq, fingerprint ^ fingerprintOf(envelope.message_id));
  const renumbered = known && !old && !state.reusesIds && !isRequestType(String(envelope.type));
  const changed = renumbered ? "seq" : differs ? "message" : undefined;
  const fact: Facts["numbered"] = { line, seq, highest, changed, connection: record.connection };
  emit("numbered", fact);
  if (seq === undefined) return known;
  if (!old) sequence.bytes += record.bytes ?? Buffer.byteLength(record.line);
  sequence.highest = Math.max(highest, seq);
  if (attach === undefined) return known;
  if (!state.complete || record.connection === attach.connection) attach.reached = Math.max(attach.reached, seq);
  if (seq > highest + 1) emit("gap", { line });
  return old || known;
}
