import type { Launch } from "@turnwire/protocol";
import type { Side, TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import { HostJudge, isAboutWorker, processKey } from "../host-judge/host-judge.js";
import { redact } from "../transcript/redact.js";
import { AgentMemories } from "./agent-memory.js";
import { Findings } from "./findings.js";
import { type IdTables, ProcessJudge } from "./process-judge.js";
import { SeenIds } from "./seen-ids.js";
import { type Line, type Source, WorkerState } from "./state.js";

/** How long a worker may take to answer, unless the user or the transcript says otherwise. */
export const DEFAULT_TIMEOUT_MS = 5000;

/** Evidence is for people, and many pieces of it are held at once. */
const MAX_SHOWN = 2000;

/** Output can be recorded after the exit, so this many processes that have exited are kept open for it. */
const MAX_EXITED = 32;

export interface JudgeOptions {
  /** Wins over the transcript's own. */
  timeoutMs?: number | undefined;
  redact?: boolean | undefined;
  /** Whom to judge. Default: the worker. */
  side?: Side | "both" | undefined;
}

/** Judges a transcript record by record, in memory that doesn't grow with its length. */
export class Judge {
  readonly #options: JudgeOptions;
  readonly #findings = new Findings();
  readonly #ids: IdTables = { messages: new SeenIds(), turns: new SeenIds() };
  readonly #processes = new Map<string, ProcessJudge>();
  readonly #exited = new Set<string>();
  #launch: Launch | undefined;
  #source: Source;
  #host: HostJudge | undefined;
  #serial = 0;
  #memories = new AgentMemories();

  constructor(options: JudgeOptions) {
    this.#options = options;
    this.#source = this.#sourceFor(undefined);
  }

  /** Starts a transcript. Several may follow each other in one file. */
  begin(header: TranscriptHeader | undefined): void {
    this.finish();
    this.#launch = header?.launch;
    this.#memories = new AgentMemories();
    this.#source = this.#sourceFor(header);
  }

  /** Returns the record as evidence. */
  push(record: TranscriptRecord, number: number): Line {
    const line: Line = { number, record: shorten(this.#options.redact ? redact(record) : record) };
    const { side = "worker" } = this.#options;
    if (side !== "worker") this.host.push(line, record);
    if (side !== "host" && isAboutWorker(record)) this.#judgeWorker(line, record);
    return line;
  }

  /** The judge of this transcript's host. A live check steers by it. */
  get host(): HostJudge {
    this.#host ??= new HostJudge(this.#source.timeoutMs, this.#launch);
    return this.#host;
  }

  #judgeWorker(line: Line, record: TranscriptRecord): void {
    const agent = processKey(record);
    const spawn = record.from === "os" && record.event === "spawn" ? record : undefined;
    const replaced = spawn && this.#processes.get(agent)?.state;
    if (spawn !== undefined) this.#close(agent);
    let process = this.#processes.get(agent);
    if (process === undefined) {
      const launch = (spawn?.launch ?? this.#launch) && { ...this.#launch, ...spawn?.launch };
      process = new ProcessJudge(
        new WorkerState(line, this.#source, launch),
        this.#ids,
        ++this.#serial,
        this.#memories,
      );
      if (replaced?.firstTurn) process.state.turnsBeforeRestart = [replaced.firstTurn, ...replaced.ended];
      this.#processes.set(agent, process);
    }
    process.push(line, record);
    if (record.from === "os" && record.event === "exit") {
      this.#exited.add(agent);
      const [oldest = agent] = this.#exited;
      if (this.#exited.size > MAX_EXITED) this.#close(oldest);
    }
  }

  /** An agent's newest process. A live check steers by it. */
  current(agent = ""): ProcessJudge | undefined {
    return this.#processes.get(agent);
  }

  finish(): Findings {
    for (const agent of [...this.#processes.keys()]) this.#close(agent);
    this.#take(this.#host?.ledger.findings);
    this.#host = undefined;
    return this.#findings;
  }

  #close(agent: string): void {
    this.#take(this.#processes.get(agent)?.finish());
    this.#processes.delete(agent);
    this.#exited.delete(agent);
  }

  #take(findings: Findings | undefined): void {
    if (findings === undefined) return;
    this.#findings.addEvidence(findings);
    for (const finding of findings.found.values()) this.#findings.add(finding);
  }

  #sourceFor(header: TranscriptHeader | undefined): Source {
    return {
      timeoutMs: this.#options.timeoutMs ?? header?.check?.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      complete: header?.check !== undefined,
      scripted: (header?.check?.scripts ?? "none") !== "none",
      interprets: header?.check?.scripts === "scripted",
      redacts: this.#options.redact ?? false,
    };
  }
}

function shorten(record: TranscriptRecord): TranscriptRecord {
  if (record.from === "os" || record.line.length <= MAX_SHOWN) return record;
  // A slice would keep the whole line alive.
  const line = Buffer.from(record.line.slice(0, MAX_SHOWN)).toString();
  return { ...record, line, bytes: record.bytes ?? Buffer.byteLength(record.line) };
}
