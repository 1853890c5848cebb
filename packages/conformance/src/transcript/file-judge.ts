import type { TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import type { Findings } from "../engine/findings.js";
import { Judge, type JudgeOptions, type Judging } from "../engine/judge.js";
import type { RecordSink, Wire } from "../engine/wire.js";

/** A file with this many records before its first line is taken to be in the first suite's protocol. */
const MAX_HELD = 100;

/** Judges one file by those of the chosen suites that know its protocol, which its first line of traffic tells. */
export class FileJudge implements RecordSink {
  /** Every protocol that a file may be in. */
  readonly wires: readonly Wire[];
  /** The suites that judge this file, once its protocol is known. */
  suites: readonly Judging[] = [];
  readonly #chosen: readonly [Judging, ...Judging[]];
  readonly #all: readonly Judging[];
  readonly #name: string;
  readonly #options: JudgeOptions;
  readonly #held: ((judge: Judge) => void)[] = [];
  #judge: Judge | undefined;

  constructor(chosen: readonly [Judging, ...Judging[]], all: readonly Judging[], name: string, options: JudgeOptions) {
    this.#chosen = chosen;
    this.#all = all;
    this.#name = name;
    this.#options = options;
    this.wires = [...new Set(all.map(({ wire }) => wire))];
  }

  /** Decides that the file is in this protocol. */
  use(wire: Wire): Judge {
    const [first, ...others] = this.#chosen.filter((suite) => suite.wire === wire);
    if (first === undefined) {
      const sides = this.#all.filter((suite) => suite.wire === wire).map(({ name }) => name);
      throw new InputError(
        `${this.#name} has no ${this.#chosen[0].name} to judge. Leave --side out, or give ${sides.join(" or ")}.`,
      );
    }
    this.suites = [first, ...others];
    const judge = new Judge([first, ...others], this.#options);
    for (const repeat of this.#held.splice(0)) repeat(judge);
    this.#judge = judge;
    return judge;
  }

  begin(header: TranscriptHeader | undefined): void {
    if (this.#judge !== undefined) this.#judge.begin(header);
    else this.#hold((judge) => judge.begin(header));
  }

  push(record: TranscriptRecord, number: number): void {
    const { from } = record;
    if (from !== "os" && !this.suites[0]?.wire.senders.includes(from)) {
      const wire = this.wires.find(({ senders }) => senders.includes(from));
      if (wire === undefined || this.#judge !== undefined)
        throw new InputError(
          `${this.#name}, line ${number}: it is of another protocol than the lines before it. Give each a file.`,
        );
      this.use(wire);
    }
    if (this.#judge !== undefined) this.#judge.push(record, number);
    else this.#hold((judge) => judge.push(record, number));
  }

  finish(): Findings {
    return (this.#judge ?? this.use(this.#chosen[0].wire)).finish();
  }

  #hold(repeat: (judge: Judge) => void): void {
    if (this.#held.push(repeat) > MAX_HELD) this.use(this.#chosen[0].wire);
  }
}
