import type { Launch } from "@turnwire/protocol";
import type { LineRecord, TranscriptRecord } from "@turnwire/protocol/files";
import type { Line } from "../judge/state.js";
import { HOST_RULES } from "../rules/index.js";
import type { HostFacts, HostTracker } from "./facts.js";
import { HostLedger } from "./ledger.js";
import { HostState } from "./state.js";
import { DriverTracker } from "./track-driver.js";
import { TreeTracker } from "./track-tree.js";
import { WorkerTracker } from "./track-worker.js";

/** Judges the host of one transcript: its records become facts, and the facts go to every rule. */
export class HostJudge {
  readonly state: HostState;
  readonly ledger: HostLedger;
  readonly #launch: Launch | undefined;
  readonly #tracker: HostTracker;
  readonly #driver: DriverTracker;
  readonly #workers = new Map<string, WorkerTracker>();
  readonly #handlers = new Map<string, ((fact: never) => void)[]>();

  constructor(timeoutMs: number, launch: Launch | undefined) {
    this.state = new HostState(timeoutMs);
    this.ledger = new HostLedger(this.state);
    this.#launch = launch;
    this.#tracker = { state: this.state, emit: this.#emit };
    this.#driver = new DriverTracker(this.#tracker);
    const onFailure = ({ what, line, request }: HostFacts["hostFailed"]): void =>
      this.ledger.blameFailure(what, line, request);
    this.#handlers.set("hostFailed", [onFailure]);
    const checkers = HOST_RULES.map((rule) => rule.check(this.ledger.checkerFor(rule)));
    // The trees come last, so that a fault against a plainer rule is found first.
    for (const handlers of [...checkers, new TreeTracker(this.#tracker).handlers]) {
      for (const [name, handler] of Object.entries(handlers))
        this.#handlers.set(name, [...(this.#handlers.get(name) ?? []), handler]);
    }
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
    this.ledger.settle();
  }

  /** Output that is recorded after the exit says nothing about the host, and must not keep a worker in memory. */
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

  readonly #emit: HostTracker["emit"] = (name, fact) => {
    for (const handle of this.#handlers.get(name) ?? []) handle(fact as never);
  };
}

/** False for the records that only a check of a host has, about the kit and the driver. */
export function isAboutWorker(record: TranscriptRecord): boolean {
  if (record.from !== "os") return record.from === "host" || record.from === "worker";
  return record.event !== "waited" && !record.event.startsWith("driver-");
}

/** The same for all the records of one worker process. */
export function processKey({ agent = "", process }: TranscriptRecord): string {
  return process === undefined ? agent : `${agent}\n${process}`;
}
