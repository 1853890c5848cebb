import type { Side, TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import { Judge } from "../judge/judge.js";
import type { ProcessJudge } from "../judge/process-judge.js";
import type { Line } from "../judge/state.js";

/** Of a flood, only the two ends are kept. The judge still sees all of it. */
const KEPT_AT_EACH_END = 300;

/** Gives a scenario's records to the judge as they come, and keeps a bounded transcript. */
export class Recorder {
  readonly judge: Judge;
  readonly #head: Line[] = [];
  #tail: Line[] = [];
  #count = 0;

  constructor(check: NonNullable<TranscriptHeader["check"]>, redact: boolean, side: Side = "worker") {
    this.judge = new Judge({ redact, side });
    this.judge.begin({ format: "turnwire-transcript", version: 1, check });
  }

  /** The newest worker process. A scenario records a spawn before it asks. */
  get process(): ProcessJudge {
    const process = this.judge.current();
    if (process === undefined) throw new Error("No worker has been launched.");
    return process;
  }

  get lines(): Line[] {
    return [...this.#head, ...this.#tail.slice(-KEPT_AT_EACH_END)];
  }

  record(record: TranscriptRecord): void {
    const line = this.judge.push(record, ++this.#count);
    if (this.#head.length < KEPT_AT_EACH_END) this.#head.push(line);
    else if (this.#tail.push(line) > 2 * KEPT_AT_EACH_END) this.#tail = this.#tail.slice(-KEPT_AT_EACH_END);
  }
}
