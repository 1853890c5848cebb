import type { TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import type { Line } from "./evidence.js";
import type { Findings } from "./findings.js";
import { Judge, type Judging, type SuiteJudge } from "./judge.js";

/** Of a very long transcript, only this many records at each end are kept. The judge still sees all of it. */
const KEPT_AT_EACH_END = 300;

/** Gives the records of a live scenario to a suite's judge as they come, and keeps a bounded transcript. */
export class Recorder<Judged extends SuiteJudge> {
  readonly judge: Judged;
  readonly #transcript: Judge<Judged>;
  readonly #head: Line[] = [];
  #tail: Line[] = [];
  #count = 0;

  constructor(suite: Judging<Judged>, check: NonNullable<TranscriptHeader["check"]>, redact: boolean) {
    this.#transcript = new Judge([suite], { redact });
    this.#transcript.begin({ format: "turnwire-transcript", version: 1, check });
    this.judge = this.#transcript.judgeOf(suite);
  }

  get lines(): Line[] {
    return [...this.#head, ...this.#tail.slice(-KEPT_AT_EACH_END)];
  }

  record(record: TranscriptRecord): void {
    const line = this.#transcript.push(record, ++this.#count);
    if (this.#head.length < KEPT_AT_EACH_END) this.#head.push(line);
    else if (this.#tail.push(line) > 2 * KEPT_AT_EACH_END) this.#tail = this.#tail.slice(-KEPT_AT_EACH_END);
  }

  finish(): Findings {
    return this.#transcript.finish();
  }
}
