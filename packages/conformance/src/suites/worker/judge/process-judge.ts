import type { TranscriptRecord } from "@turnwire/protocol/files";
import { FactDispatcher } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import { Findings } from "../../../engine/findings.js";
import type { SeenIds } from "../../wire/seen-ids.js";
import { WORKER_RULES } from "../rules/index.js";
import type { WorkerRule } from "../rules/rule.js";
import type { AgentMemories } from "../tracking/agent-memory.js";
import type { Emit, Facts } from "../tracking/facts.js";
import type { WorkerState } from "../tracking/state.js";
import { trackCommand } from "../tracking/track-command.js";
import { rememberEnd } from "../tracking/track-dedupe.js";
import { trackEvent } from "../tracking/track-event.js";
import { trackProcess } from "../tracking/track-process.js";
import { type Tracker, UsedIds } from "../tracking/tracker.js";
import { WorkerLedger } from "./ledger.js";

/** The ids that have been seen. Message ids have their own table, or they would soon crowd out the rarer ones. */
export interface IdTables {
  readonly messages: SeenIds;
  readonly turns: SeenIds;
}

const CORE_RULES = WORKER_RULES.filter(({ capability }) => capability === undefined);
const CAPABILITY_RULES = WORKER_RULES.filter(({ capability }) => capability !== undefined);

/** Judges one worker process: its records become facts, and the facts go to every rule that binds it. */
export class ProcessJudge {
  readonly state: WorkerState;
  readonly ledger: WorkerLedger;
  readonly #tracker: Tracker;
  readonly #dispatcher = new FactDispatcher<Facts>();
  #exit: Line | undefined;
  /** A disconnect that waits for the next record, which tells whether the host closed one channel or died. */
  #disconnect: Line | undefined;
  /** The worker has crashed or events are missing, so nothing more can be judged. */
  #lost = false;

  constructor(state: WorkerState, ids: IdTables, serial: number, memories: AgentMemories) {
    this.state = state;
    this.ledger = new WorkerLedger(state);
    this.#tracker = {
      state,
      emit: this.#emit,
      messageIds: new UsedIds(ids.messages, serial),
      turnIds: new UsedIds(ids.turns, 2 * serial),
      commandIds: new UsedIds(ids.turns, 2 * serial + 1),
      memories,
    };
    this.#bind(CORE_RULES);
  }

  #bind(rules: readonly WorkerRule[]): void {
    for (const rule of rules) this.#dispatcher.add(rule.check(this.ledger.checkerFor(rule)));
  }

  /** `record` is whole, and `line` is what may be shown of it. */
  push(line: Line, record: TranscriptRecord): void {
    const closes = !this.state.complete && record.from === "os" && record.event === "disconnect";
    if (closes && record.channel === "events" && this.#exit === undefined) {
      // The death of a host is put on record by the next one, so the time since the last record was no wait.
      this.ledger.giveUp();
      this.state.listeningSince = record.at;
    }
    this.#takeDisconnect();
    if (closes && record.channel !== "events" && this.#exit === undefined) this.#disconnect = line;
    else this.#route(line, record);
  }

  #takeDisconnect(): void {
    const line = this.#disconnect;
    this.#disconnect = undefined;
    if (line !== undefined) this.#take(line, line.record);
  }

  #route(line: Line, record: TranscriptRecord): void {
    if (record.from === "worker") {
      this.#take(line, record);
    } else if (this.#exit === undefined) {
      if (record.from === "os" && record.event === "exit") this.#exit = line;
      // The exit and the output come by different ways, so the last lines may be recorded after it. The kit waits.
      if (this.#exit === undefined || this.state.complete) this.#take(line, record);
    }
  }

  #take(line: Line, record: TranscriptRecord): void {
    this.state.last = line;
    if (record.from === "os") trackProcess(this.#tracker, line, record);
    else if (record.from === "worker") trackEvent(this.#tracker, line, record);
    else trackCommand(this.#tracker, line, record);
    this.ledger.closeMet();
  }

  finish(): Findings {
    this.#takeDisconnect();
    if (this.#exit !== undefined && !this.state.complete) this.#take(this.#exit, this.#exit.record);
    if (!this.#lost) this.ledger.stopWaiting(true);
    this.#lost = false;
    rememberEnd(this.state);
    this.#emit("end", { line: this.state.last });
    if (this.state.ready !== undefined) return this.ledger.findings;
    // Nothing else can be judged of a program that never said that it is a worker.
    const only = new Findings();
    for (const finding of this.ledger.findings.found.values())
      if (finding.suspects.includes("ready:first")) only.add(finding);
    return only;
  }

  readonly #emit: Emit = (name, fact) => {
    if (this.#lost) return;
    if (name === "ready")
      this.#bind(CAPABILITY_RULES.filter((rule) => this.state.capabilities.includes(rule.capability)));
    else if (name === "gap") this.ledger.waiveAll();
    else if (name === "stop") this.ledger.stopWaiting(false);
    else if (name === "connect") this.ledger.waiveCommands();
    // A host that asks again has given up on the last answer. The kit sends nothing at all until it has.
    else if (name === "cancel" || name === "ping" || (name === "command" && this.state.complete)) this.ledger.giveUp();
    this.#dispatcher.emit(name, fact);
    if (name === "crash" || name === "gap") this.#lost = true;
  };
}
