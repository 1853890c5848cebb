import type { Launch } from "@turnwire/protocol";
import type { Line } from "../../../engine/evidence.js";
import type { TranscriptSettings } from "../../../engine/judge.js";
import type { Counts } from "../../wire/counts.js";
import type { AgentMemory } from "./agent-memory.js";
import type { OwedError, Repeat, Request, Sequence, Start, Steer, Stop, Turn } from "./entities.js";

/** What is known of one worker process, from the host's side of the pipes. */
export class WorkerState {
  /** Undefined when the transcript doesn't say how the worker was launched. */
  readonly launch: Launch | undefined;
  readonly timeoutMs: number;
  /** The kit was the host, so nothing happened that is not on record. */
  readonly complete: boolean;
  /** Whether the host's lines are on record. A recording may hold a worker's output alone. */
  commandsRecorded: boolean;
  /** The worker is known to act out scripts. */
  scripted: boolean;
  /** The worker interprets scripts, so it does each step as the specification words it, with no model between. */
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
  /** The last few turns that have a result. */
  readonly ended: Turn[] = [];
  turnCount = 0;
  firstTurn: Turn | undefined;
  /** The first turn and the last few of the process that this one replaced. */
  turnsBeforeRestart: readonly Turn[] = [];
  /** The turn that was running when the process that this one replaced ended. */
  cutShortBeforeRestart: Turn | undefined;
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

  /** What the worker must remember, if it lists `dedupe`. */
  memory: AgentMemory | undefined;
  /** Duplicates that are owed a turn.duplicate. */
  readonly repeats: Repeat[] = [];
  /** The newest turn.duplicate, until a turn is admitted. */
  duplicateAnswer: { line: Line; turnId: string | undefined } | undefined;
  /** The numbered events, if the worker lists `replay`. */
  sequence: Sequence | undefined;
  /** The last few steers. */
  readonly steers: Steer[] = [];
  /** The last few requests. */
  readonly requests: Request[] = [];
  /** The worker has sent tool.started for a call that a script asked for. */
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

  constructor(first: Line, { header, timeoutMs, redact }: TranscriptSettings, launch: Launch | undefined) {
    this.last = first;
    this.spawned = first;
    this.launch = launch;
    this.timeoutMs = timeoutMs;
    this.complete = header?.check !== undefined;
    this.commandsRecorded = this.complete;
    this.lastWork = first;
    this.scripted = (header?.check?.scripts ?? "none") !== "none";
    this.interprets = header?.check?.scripts === "scripted";
    this.redacts = redact;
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
