import { isCount, isRequestType, validate } from "@turnwire/protocol";
import type { LineRecord } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { fingerprintOf } from "../../wire/seen-ids.js";
import type { Sequence } from "./entities.js";
import type { Facts } from "./facts.js";
import type { WorkerState } from "./state.js";
import type { Tracker } from "./tracker.js";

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
