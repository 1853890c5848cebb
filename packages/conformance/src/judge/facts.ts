import type { Decoded, EventType } from "@turnwire/protocol";
import type { LineRecord, OsRecord } from "@turnwire/protocol/files";
import type { Cancel, Counts, Line, Start, Stop, Turn } from "./state.js";

/** A JSON object from a subject. Any field may be anything. */
export type Fields = Readonly<Record<string, unknown>>;

/**
 * What the records of a transcript mean, once commands and events have been matched to each other. Each fact is
 * given to the rules after the state has taken it in.
 */
export interface Facts {
  /** Any line from the host. */
  command: { line: Line; record: LineRecord; decoded: Decoded };
  start: { start: Start };
  duplicate: { line: Line; commandId: string };
  cancel: { cancel: Cancel; turn: Turn | undefined };
  ping: { line: Line };
  /** A line that a worker must answer with `error`. */
  unreadable: {
    line: Line;
    why: "garbage" | "unknown-command" | "unknown-version" | "bad-shutdown";
    answered(): boolean;
  };
  stop: { stop: Stop };
  connect: { line: Line; record: OsRecord };

  /** A line from the worker that is no message. */
  garbage: { line: Line; record: LineRecord; reason: string };
  /** Any message from the worker. `silentSince` is the message before it. */
  message: { line: Line; envelope: Fields; idUsedAt: number | undefined; silentSince: Line | undefined };
  /** A message of a known type, before its effect. `fault` is what its schema says against the payload. */
  event: {
    line: Line;
    type: EventType;
    envelope: Fields;
    payload: Fields;
    fault: { field: string; message: string } | undefined;
  };
  ready: { line: Line; payload: Fields };
  heartbeat: { line: Line; ping: Line | undefined };
  admitted: { turn: Turn; before: Counts; reported: Counts; interrupted: Turn | undefined };
  refused: { line: Line; start: Start | undefined; reason: unknown; turn: Turn | undefined };
  /** A start was answered in any way. */
  answered: { start: Start; line: Line; how: unknown };
  /** An answer names a command id that was never sent, or one that had been used up at line `usedAt`. */
  misdirected: { line: Line; usedAt: number | undefined; start: Start | undefined };
  /** A turn got its id. */
  named: { line: Line; usedAt: number | undefined };
  progress: { line: Line; turnId: string | undefined; delta: string | undefined };
  result: { line: Line; turn: Turn; payload: Fields; misnamed: boolean };
  /** A result that belongs to no open turn. */
  extraResult: { line: Line; earlier: Turn | undefined };
  failed: { line: Line; turn: Turn | undefined };
  idle: { line: Line; turn: Turn | undefined; reported: Counts; before: Counts; misnamed: boolean };
  exited: { line: Line; payload: Fields };
  /** The process ended. `killed` means that it had no say in how. */
  exit: { line: Line; record: OsRecord; killed: boolean };
  /** The worker ended, or said that it would, though nobody had asked it to. No fact follows. */
  crash: { line: Line };
  /** Nothing more is on record of this process. */
  end: { line: Line };
}

export type Emit = <Name extends keyof Facts>(name: Name, fact: Facts[Name]) => void;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The object on a line that has a `type`, even if it is not of this version. */
export function envelopeOf(decoded: Decoded): (Fields & { type: string }) | undefined {
  if (decoded.kind === "blank") return undefined;
  return decoded.kind === "message" ? decoded.message : decoded.value;
}
