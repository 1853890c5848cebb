import type { Launch } from "@turnwire/protocol";
import type { LineRecord, TranscriptRecord } from "@turnwire/protocol/files";
import { FactDispatcher } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import type { Findings } from "../../../engine/findings.js";
import type { Judging, SuiteJudge } from "../../../engine/judge.js";
import { TURNWIRE } from "../../wire/index.js";
import { isAboutWorker, processKey } from "../../wire/messages.js";
import { HOST_RULES } from "../rules/index.js";
import type { HostRule } from "../rules/rule.js";
import type { HostFacts, HostTracker } from "../tracking/facts.js";
import { HostState } from "../tracking/state.js";
import { DriverTracker } from "../tracking/track-driver.js";
import { TreeTracker } from "../tracking/track-tree.js";
import { WorkerTracker } from "../tracking/track-worker.js";
import { HostLedger } from "./ledger.js";

export const HOST_JUDGING: Judging<HostJudge> = {
  name: "host",
  rules: HOST_RULES,
  wire: TURNWIRE,
  createJudge: ({ timeoutMs, header }) => new HostJudge(HOST_RULES, timeoutMs, header?.launch),
};

/** Judges the host of one transcript: its records become facts, and the facts go to every rule. */
export class HostJudge implements SuiteJudge {
  readonly state: HostState;
  readonly ledger: HostLedger;
  readonly #launch: Launch | undefined;
  readonly #tracker: HostTracker;
  readonly #driver: DriverTracker;
  readonly #workers = new Map<string, WorkerTracker>();
  readonly #dispatcher = new FactDispatcher<HostFacts>();

  constructor(rules: readonly HostRule[], timeoutMs: number, launch: Launch | undefined) {
    this.state = new HostState(timeoutMs);
    this.ledger = new HostLedger(this.state);
    this.#launch = launch;
    this.#tracker = { state: this.state, emit: this.#dispatcher.emit };
    this.#driver = new DriverTracker(this.#tracker);
    this.#dispatcher.add({ hostFailed: ({ what, line, request }) => this.ledger.blameFailure(what, line, request) });
    for (const rule of rules) this.#dispatcher.add(rule.check(this.ledger.checkerFor(rule)));
    // The trees come last, so that a fault against a more basic rule is found first.
    this.#dispatcher.add(new TreeTracker(this.#tracker).handlers);
  }

  /** `record` is whole, and `line` is what may be shown of it. */
  push(line: Line, record: TranscriptRecord): void {
    this.state.latest = line;
    this.ledger.advance(record.at);
    if (record.from !== "os") {
      if (record.from === "host") this.#workerOf(line, record).command(line, record);
      else if (record.from === "worker") this.#output(line, record);
      else this.#driver.line(line, record);
    } else if (record.event === "waited") this.ledger.giveUp();
    else if (isAboutWorker(record)) this.#workerOf(line, record).os(line, record);
    else this.#driver.os(line, record);
    this.ledger.closeMet();
  }

  /** Output after a worker's exit says nothing about the host, and must not keep that worker in memory. */
  #output(line: Line, record: LineRecord): void {
    if (this.#workers.has(processKey(record)) || record.line.includes("agent.ready"))
      this.#workerOf(line, record).event(line, record);
  }

  #workerOf(line: Line, record: TranscriptRecord): WorkerTracker {
    const key = processKey(record);
    const spawn = record.from === "os" && record.event === "spawn" ? record : undefined;
    let tracker = spawn === undefined ? this.#workers.get(key) : undefined;
    if (tracker === undefined) {
      // A recording doesn't show why a host launched a worker again, so there each worker is judged by itself.
      if (!this.state.driven) this.state.agents.clear();
      const launch = (spawn?.launch ?? this.#launch) && { ...this.#launch, ...spawn?.launch };
      tracker = new WorkerTracker(this.#tracker, this.state.agent(record.agent ?? ""), line, launch);
      this.#workers.set(key, tracker);
    }
    if (!this.state.driven && record.from === "os" && record.event === "exit") this.#workers.delete(key);
    return tracker;
  }

  finish(): Findings {
    return this.ledger.findings;
  }
}
