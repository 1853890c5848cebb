import type { TranscriptRecord } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { Findings } from "../../../engine/findings.js";
import type { Judging, SuiteJudge, TranscriptSettings } from "../../../engine/judge.js";
import { TURNWIRE } from "../../wire/index.js";
import { isAboutWorker, processKey } from "../../wire/messages.js";
import { SeenIds } from "../../wire/seen-ids.js";
import { WORKER_RULES } from "../rules/index.js";
import { AgentMemories } from "../tracking/agent-memory.js";
import { WorkerState } from "../tracking/state.js";
import { type IdTables, ProcessJudge } from "./process-judge.js";

/** Output can be recorded after the exit, so this many processes that have exited are kept open for it. */
const MAX_EXITED = 32;

export const WORKER_JUDGING: Judging<WorkerJudge> = {
  name: "worker",
  rules: WORKER_RULES,
  wire: TURNWIRE,
  createJudge: (settings) => new WorkerJudge(settings),
};

/** Judges the workers of one transcript, each process by itself. */
export class WorkerJudge implements SuiteJudge {
  readonly #findings = new Findings();
  readonly #ids: IdTables = { messages: new SeenIds(), turns: new SeenIds() };
  readonly #processes = new Map<string, ProcessJudge>();
  readonly #exited = new Set<string>();
  readonly #memories = new AgentMemories();
  readonly #settings: TranscriptSettings;
  #serial = 0;

  constructor(settings: TranscriptSettings) {
    this.#settings = settings;
  }

  push(line: Line, record: TranscriptRecord): void {
    if (!isAboutWorker(record)) return;
    const agent = processKey(record);
    const spawn = record.from === "os" && record.event === "spawn" ? record : undefined;
    const replaced = spawn && this.#processes.get(agent)?.state;
    if (spawn !== undefined) this.#close(agent);
    let process = this.#processes.get(agent);
    if (process === undefined) {
      const common = this.#settings.header?.launch;
      const launch = (spawn?.launch ?? common) && { ...common, ...spawn?.launch };
      const state = new WorkerState(line, this.#settings, launch);
      process = new ProcessJudge(state, this.#ids, ++this.#serial, this.#memories);
      state.cutShortBeforeRestart = replaced?.running;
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

  /** An agent's newest process. */
  current(agent = ""): ProcessJudge | undefined {
    return this.#processes.get(agent);
  }

  /** The process that a live scenario launched last. */
  get launched(): ProcessJudge {
    const process = this.current();
    if (process === undefined) throw new Error("No worker has been launched.");
    return process;
  }

  finish(): Findings {
    for (const agent of [...this.#processes.keys()]) this.#close(agent);
    return this.#findings;
  }

  #close(agent: string): void {
    const process = this.#processes.get(agent);
    if (process !== undefined) this.#findings.merge(process.finish());
    this.#processes.delete(agent);
    this.#exited.delete(agent);
  }
}
