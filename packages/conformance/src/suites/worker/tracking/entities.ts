// The things that the worker suite keeps track of: commands, turns, requests and their answers.

import type { REQUEST_CAPABILITIES, RequestType, Resume, Script, TurnPolicy } from "@turnwire/protocol";
import type { Line } from "../../../engine/evidence.js";
import type { Counts } from "../../wire/counts.js";

export interface Cancel {
  readonly line: Line;
  readonly turnId: string | undefined;
  readonly cause?: string | undefined;
  /** False for a cancel of another version or of the wrong shape, which a worker may act on or not. */
  readonly binding: boolean;
}

/**
 * A turn.start whose id this process has used up, by admitting it or by refusing it for max_turns. Only a worker with
 * `dedupe` answers it.
 */
export interface Repeat {
  readonly line: Line;
  readonly commandId: string;
  answer?: Line;
}

/** A turn.start whose id this process has not used up. */
export interface Start {
  readonly line: Line;
  readonly id: string;
  /** `foreign` is of another protocol version. */
  readonly kind: "valid" | "invalid" | "foreign";
  /** Undefined for a start that is not valid: a worker that admits it all the same may read it either way. */
  readonly newRun: boolean | undefined;
  readonly script: Script | undefined;
  /** The policy of a valid start, if the worker lists `policy`. */
  readonly policy: TurnPolicy | undefined;
  readonly hasRoster: boolean;
  /** Only for a worker that lists `resume`. */
  readonly resume: Resume | undefined;
  readonly outputSchema: object | undefined;
  /** The size of each attachment's name, media type and bytes, which survives redaction. */
  readonly attachments: readonly { name: number; mediaType: number; data: number }[];
  /** When the start was sent, the host could not know that the worker was free, so `busy` is a fair answer. */
  readonly mayBeBusy: boolean;
  readonly turnsBefore: number;
  /** The line on which the worker refused this id as `busy` before. */
  readonly refusedBefore: Line | undefined;
  /** A cancel sent before this start, which must not touch its turn. */
  readonly earlierCancel: { line: Line; whenIdle: boolean } | undefined;
  /** Cancels sent after it and before its answer. */
  readonly cancels: Cancel[];
  /** A copy was sent on an earlier connection, and an answer may be for either. */
  readonly again: boolean;
  /** With `dedupe`: no process of this agent can have used its id up. */
  unused?: boolean;
  /** With `dedupe`: the refusal that its id got, in any process. */
  refusedEarlier?: Line;
  answer?: Line;
  /** Another start with its id was admitted first, so this one gets no answer. */
  duplicate?: true;
}

export interface Turn {
  id: string | undefined;
  /** `refused` is the turn that a max_turns refusal reports; `implied` has a result but was never acknowledged. */
  readonly origin: "admitted" | "refused" | "implied";
  readonly start: Start | undefined;
  readonly opened: Line;
  readonly counts: Counts;
  /** Its place among the turns of this process. */
  readonly index: number;
  /** The first cancel that may have ended it. */
  cancel?: Cancel;
  /** The first cancel that named another turn. */
  staleCancel?: Cancel;
  /** The steers that it took, each once. */
  taken?: Steer[];
  /** The last few request.reply that were sent while it ran, whatever they named. */
  replies?: Line[];
  /** Set once a reply has replaced the budget of its start. See `budgetOf`. */
  budget?: Budget;
  calls?: Calls;
  stepRequests?: StepRequest[];
  firstDelta?: Line;
  /** The start of what it streamed. */
  streamed: string;
  result?: Line;
  status?: unknown;
  /** The shape of its output, kept only for a script. */
  outputShape?: string;
  idle?: Line;
  /** An agent.idle that came before its result. */
  earlyIdle?: Line;
}

/** Something that lets a worker exit. */
export interface Stop {
  readonly line: Line;
  /** `unrecorded` stands for a stop that a partial log can't show. */
  readonly kind: "shutdown" | "sigterm" | "host-gone" | "disconnect" | "other-signal" | "unrecorded";
  /** True if the worker must exit, and false if it merely may. */
  readonly binding: boolean;
  readonly origin?: string | undefined;
}

export interface OwedError {
  readonly line: Line;
  /** Only a SHOULD asks for this error. */
  readonly optional: boolean;
  answer?: Line;
}

/** The capabilities that have requests. */
export type Area = (typeof REQUEST_CAPABILITIES)[RequestType];

/** The host's first answer to a request. */
export interface Reply {
  readonly line: Line;
  /** False for a reply of another version or of the wrong shape, which a worker may act on or not. */
  readonly binding: boolean;
  readonly refused: boolean;
  readonly hasOutcomes: boolean;
  readonly budget: number | undefined;
  /** The shape of the text that a script's step adds to the output for this reply. */
  readonly echo: string;
}

/** One request, however often it was sent. */
export interface Request {
  readonly line: Line;
  readonly id: string;
  readonly type: RequestType;
  readonly area: Area;
  readonly turn: Turn | undefined;
  /** The kind of an approval. */
  readonly kind: string | undefined;
  readonly questionId: string | undefined;
  /** The ids of the tool calls that it puts up for review. */
  readonly callIds: readonly unknown[];
  /** The tokens that a spawn or a report says that its turn has used. */
  readonly used: number | undefined;
  /** How often it has come as a new event. */
  copies: number;
  reply?: Reply;
  ack?: Line;
}

/** A step.save or a step.list. */
export interface StepRequest {
  readonly line: Line;
  readonly id: string;
  readonly type: "step.save" | "step.list";
  /** The `index` of a save, or the `from` of a list. */
  readonly index: number | undefined;
  readonly value: unknown;
  readonly usage: unknown;
  /** How much its turn had streamed before it or, if it is provisional, before the last one that was not. */
  readonly streamedUnits: number;
  reply?: Line;
}

/** A turn's budget. A reply that replaces it may cross with the turn's end, so the extremes are kept too. */
export interface Budget {
  readonly latest: number;
  readonly least: number;
  readonly most: number;
  /** The request whose reply set the latest. */
  readonly setBy?: Request;
}

/** One turn.steer, to a worker that lists `steer`. */
export interface Steer {
  readonly line: Line;
  readonly id: string;
  /** The turn that its envelope names. */
  readonly turnId: string | undefined;
  /** The shape of its text. */
  readonly shape: string;
  /** The steer tells of the outcomes of tasks. */
  readonly notice: boolean;
  /** False for a steer of another version or of the wrong shape, which a worker may answer in any way. */
  readonly binding: boolean;
  /** The turn that was running when it was sent, as far as the host had heard. */
  readonly during: Turn | undefined;
  /** No turn was running or on its way. */
  readonly whenIdle: boolean;
  /** It may be a second copy within one turn, which needs no answer. */
  readonly repeat: boolean;
  answer?: Line;
}

/** The tool calls of one turn. */
export class Calls {
  started = 0;
  running = 0;
  /** How often each tool that the turn's script names was started. */
  readonly scripted = new Map<string, number>();
}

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
