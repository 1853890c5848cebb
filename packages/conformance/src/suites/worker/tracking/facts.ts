import type { Decoded, EventType } from "@turnwire/protocol";
import type { LineRecord, ModelCall, OsRecord } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { FactDispatcher } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import type { Counts } from "../../wire/counts.js";
import type { ResultOutline, UsedId } from "./agent-memory.js";
import type { Attach, Cancel, Repeat, Request, Start, Steer, StepRequest, Stop, Turn } from "./entities.js";

/**
 * What the records of a transcript mean, once commands and events have been matched to each other. Each fact is
 * given to the rules after the state has taken it in.
 */
export interface Facts {
  /** Any line from the host. */
  command: { line: Line; record: LineRecord; decoded: Decoded };
  /** The host sent a turn.start whose id this process has not used up. */
  start: { start: Start };
  /** The host sent a turn.start whose id this process has used up. */
  duplicate: { repeat: Repeat };
  /** The host sent a turn.cancel. `turn` is the running turn, if the cancel is meant for it. */
  cancel: { cancel: Cancel; turn: Turn | undefined };
  ping: { line: Line };
  /** A line that a worker must answer with `error`. */
  unreadable: {
    line: Line;
    why: "garbage" | "unknown-command" | "unknown-version" | "bad-shutdown" | "attach-on-stdio";
    answered(): boolean;
  };
  steer: { steer: Steer };
  /** The first reply to a request that its turn is waiting for. */
  reply: { line: Line; request: Request; turn: Turn };
  /** A well-formed reply that no turn is waiting for. */
  strayReply: { line: Line };
  /** The host sent an agent.ack. The acknowledgement of a start is `admitted`. */
  ack: { line: Line };
  attach: { attach: Attach };
  /** Something lets the worker exit, such as agent.shutdown, a signal or the loss of its host. */
  stop: { stop: Stop };
  /** The host tried to connect to the worker's inbox. `record.error` is set if that failed. */
  connect: { line: Line; record: OsRecord };
  /** The worker is in no test mode, and the prompts that follow are ordinary ones. */
  production: { line: Line };
  /** A request to the loopback model began or ended. */
  model: { line: Line; record: OsRecord; call: ModelCall };

  /** A line from the worker that is no message. */
  garbage: { line: Line; record: LineRecord; reason: string };
  /** Any message from the worker. `silentSince` is the message before it. */
  message: {
    line: Line;
    envelope: Fields;
    idUsedAt: number | undefined;
    silentSince: Line | undefined;
    rawSeparators: boolean;
  };
  /** A message of a known type, before its effect. `fault` is what its schema says against the payload. */
  event: {
    line: Line;
    type: EventType;
    envelope: Fields;
    payload: Fields;
    fault: { field: string; message: string } | undefined;
  };
  /**
   * Any message after agent.ready from a worker with `replay`, before its effect. `highest` is the `seq` before it.
   * `changed` is what differs from an earlier copy.
   */
  numbered: {
    line: Line;
    seq: number | undefined;
    highest: number;
    changed: "seq" | "message" | undefined;
    connection: number | undefined;
  };
  /** Events are missing after an attach, so the worker's state can't be followed. No fact follows. */
  gap: { line: Line };
  ready: { line: Line; envelope: Fields; payload: Fields };
  /** An agent.heartbeat. `ping` is the ping that it may be answering. */
  heartbeat: { line: Line; ping: Line | undefined };
  /** A turn.started opened a turn. `before` and `reported` are the turn counters before it and in it. */
  admitted: { turn: Turn; before: Counts; reported: Counts; interrupted: Turn | undefined };
  /** A turn_rejected error. `turn` is set only for max_turns, which is reported as a failed turn. */
  refused: { line: Line; start: Start | undefined; reason: unknown; turn: Turn | undefined };
  /** A start was answered in any way. */
  answered: { start: Start; line: Line; how: unknown };
  /** An answer names a command id that was never sent, or one that had been used up at line `usedAt`. */
  misdirected: { line: Line; usedAt: number | undefined; start: Start | undefined };
  /** A turn.duplicate. `asked` is its command, which has a `start` if the id was new to this process. */
  duplicateAnswer: {
    line: Line;
    payload: Fields;
    asked: Line | undefined;
    start: Start | undefined;
    before: UsedId | undefined;
    outline: ResultOutline | undefined;
  };
  /** A worker with `dedupe` gave a result for a turn for which it had given one before. */
  repeatedResult: { line: Line; before: UsedId; outline: ResultOutline };
  /** A turn.steered or a steer_rejected. `earlier` is the answer that the steer had had already. */
  steerAnswer: {
    line: Line;
    steer: Steer | undefined;
    taken: boolean;
    turn: Turn | undefined;
    earlier: Line | undefined;
  };
  /** A request, when it first comes. `turnId` is that of its envelope. */
  request: { request: Request; turnId: string | undefined; payload: Fields };
  stepRequest: { request: StepRequest; turn: Turn | undefined };
  stepReply: { line: Line; turn: Turn };
  requestAck: { line: Line; request: Request | undefined };
  /** A tool.started of the running turn. `running` counts it too. */
  tool: { line: Line; turn: Turn; name: string; id: string | undefined; running: number };
  /** A plain `error` that no command was owed. */
  strayError: { line: Line };
  /** A turn got its id. */
  named: { line: Line; usedAt: number | undefined };
  /** The worker reported work on a turn. `delta` is the text, if the event is a message.delta. */
  progress: { line: Line; turnId: string | undefined; delta: string | undefined };
  /** A turn.result ended a turn. `misnamed` means that it gave the wrong turn id. */
  result: { line: Line; turn: Turn; payload: Fields; misnamed: boolean };
  /** A result that belongs to no open turn. */
  extraResult: { line: Line; earlier: Turn | undefined };
  /** A turn.failed. */
  failed: { line: Line; turn: Turn | undefined };
  idle: { line: Line; turn: Turn | undefined; reported: Counts; before: Counts; misnamed: boolean };
  /** An agent.exited from a worker that had a reason to stop. Without a reason, the fact is `crash`. */
  exited: { line: Line; payload: Fields };
  /** The process ended. `killed` means that it had no say in how. */
  exit: { line: Line; record: OsRecord; killed: boolean };
  /** The worker ended, or said that it would, though nobody had asked it to. No fact follows. */
  crash: { line: Line };
  /** Nothing more is on record of this process. */
  end: { line: Line };
}

export type Emit = FactDispatcher<Facts>["emit"];
