import type { Launch, Script, TurnPolicy } from "@turnwire/protocol";
import type { TranscriptRecord } from "@turnwire/protocol/files";
import type { AgentMemory } from "./agent-memory.js";
import type { Sequence } from "./track-replay.js";
import type { Budget, Request } from "./track-request.js";
import type { Steer } from "./track-steer.js";
import type { Calls } from "./track-tool.js";

/** A transcript record as evidence: shortened, and redacted if that was asked for. */
export interface Line {
  readonly number: number;
  readonly record: TranscriptRecord;
  /** The rules that this command puts to the test. See `Checker.suspect`. */
  suspects?: string[];
  /** See `Checker.doubt`. */
  doubts?: string[];
}

/** Counters that can be believed. One that was never reported, or has been lost track of, is undefined. */
export interface Counts {
  readonly lifetime: number | undefined;
  readonly run: number | undefined;
}

export interface Cancel {
  readonly line: Line;
  readonly turnId: string | undefined;
  readonly cause?: string | undefined;
  /** False for one of another version or of the wrong shape, which a worker may act on or not. */
  readonly binding: boolean;
}

/** A turn.start whose id this process has used up. Only a worker with `dedupe` answers it. */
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
  /** Only of a valid start. It binds a worker that lists `policy`. */
  readonly policy: TurnPolicy | undefined;
  readonly hasRoster: boolean;
  /** When it was sent, the host could not know that the worker was free. */
  readonly mayBeBusy: boolean;
  readonly turnsBefore: number;
  /** The `busy` that this id got before. */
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
  /** The worker must exit, and not merely may. */
  readonly binding: boolean;
  readonly origin?: string | undefined;
}

export interface OwedError {
  readonly line: Line;
  /** Only a SHOULD asks for it. */
  readonly optional: boolean;
  answer?: Line;
}

/** What is known of one worker process, from the host's side of the pipes. */
export class WorkerState {
  /** Undefined when the transcript doesn't say how the worker was launched. */
  readonly launch: Launch | undefined;
  readonly timeoutMs: number;
  /** The kit was the host, so nothing happened that is not on record. */
  readonly complete: boolean;
  /** False until the first command, because a recording may hold a worker's output alone. */
  commandsRecorded: boolean;
  /** The worker is known to act out scripts. */
  scripted: boolean;
  /** It interprets them itself, so it does each step as the specification words it, and no model stands between. */
  readonly interprets: boolean;
  /** A finding may quote the subject's text only with its characters masked. */
  readonly redacts: boolean;

  last: Line;
  readonly spawned: Line;
  ready: Line | undefined;
  capabilities: readonly unknown[] = [];
  maxTurns = 0;
  counts: Counts;

  readonly pending: Start[] = [];
  /** Turns that have no result yet. */
  readonly open: Turn[] = [];
  /** The last few turns that have one. */
  readonly ended: Turn[] = [];
  turnCount = 0;
  firstTurn: Turn | undefined;
  /** The first turn and the last few of the process that this one replaced. */
  turnsBeforeRestart: readonly Turn[] = [];
  launchTask: Turn | undefined;
  duplicateSent = false;
  /** The newest start that was sent again on a new connection, in case the worker has read both copies. */
  displaced: Start | undefined;
  readonly refusedBusy = new Map<string, Line>();
  lastCancel: Start["earlierCancel"];
  lastPing: Line | undefined;
  /** The newest ping, until any heartbeat follows it. One heartbeat may answer several. */
  unansweredPing: Line | undefined;
  /** The pings that have had no heartbeat of their own. The next one shows only that the first of them was read. */
  readonly pings: Line[] = [];
  heartbeats = 0;
  /** The newest command that the worker is known to have read. */
  lastAnswered: Line | undefined;
  lastMessage: Line | undefined;
  /** The newest event that was not a periodic heartbeat, which a worker that has hung may still send. */
  lastWork: Line;
  /** Commands that are owed a plain `error`, and haven't had one. */
  readonly owedErrors: OwedError[] = [];
  reusesIds = false;

  /** Only for a worker with `dedupe`. */
  memory: AgentMemory | undefined;
  /** Duplicates that are owed a turn.duplicate. */
  readonly repeats: Repeat[] = [];
  /** The newest turn.duplicate, until a turn is admitted. */
  recalled: { line: Line; turnId: string | undefined } | undefined;
  /** Only for a worker with `replay`. */
  sequence: Sequence | undefined;
  /** The last few steers. */
  readonly steers: Steer[] = [];
  /** The last few requests. */
  readonly requests: Request[] = [];
  /** It has sent tool.started for a call that a script asked for. */
  reportsTools = false;

  stops: Stop[] = [];
  /** The newest connection. With one, the transport is the inbox even if the launch doesn't say. */
  connected: Line | undefined;
  connections = 0;
  commandsClosed = false;
  /** Nobody reads the worker's events. An attach ends that. */
  eventsClosed = false;
  /** Before this time the host may not have been there to hear an answer. */
  listeningSince = 0;
  exited: Line | undefined;
  exit: Line | undefined;

  constructor(first: Line, source: Source, launch: Launch | undefined) {
    this.last = first;
    this.spawned = first;
    this.launch = launch;
    this.timeoutMs = source.timeoutMs;
    this.complete = source.complete;
    this.commandsRecorded = source.complete;
    this.lastWork = first;
    this.scripted = source.scripted;
    this.interprets = source.interprets;
    this.redacts = source.redacts;
    this.counts = { lifetime: launch?.lifetime_turns, run: launch?.current_run_turns };
  }

  /** The turn that the worker is working on, as far as the host has heard. */
  get running(): Turn | undefined {
    return this.open.findLast((turn) => turn.origin === "admitted");
  }

  get onInbox(): boolean {
    return this.launch?.transport === "inbox" || this.connected !== undefined;
  }

  get stopping(): boolean {
    return this.stops.length > 0;
  }

  /** Starting and exiting may take twice as long as an answer. At the default, that is the host's 10 s of grace. */
  get graceMs(): number {
    return 2 * this.timeoutMs;
  }
}

/** What holds for a whole transcript. */
export interface Source {
  readonly timeoutMs: number;
  readonly complete: boolean;
  readonly scripted: boolean;
  readonly interprets: boolean;
  readonly redacts: boolean;
}

/** A broken peer must not make the judge's lists grow without end. */
const MAX_LISTED = 64;

export function pushBounded<Item>(list: Item[], item: Item, limit: number = MAX_LISTED): void {
  if (list.push(item) > limit) list.shift();
}

export function remove<Item>(list: Item[], item: Item): void {
  const index = list.indexOf(item);
  if (index !== -1) list.splice(index, 1);
}
