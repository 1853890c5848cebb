import type { Side, TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import type { Line } from "./evidence.js";
import { Findings } from "./findings.js";
import type { RuleDescription } from "./rule.js";
import type { RecordSink, Wire } from "./wire.js";

/** How long a subject may take to answer, unless the user or the transcript says otherwise. */
export const DEFAULT_TIMEOUT_MS = 5000;

/** Evidence is cut to this many characters, because people read it and many lines of it are kept at once. */
const MAX_SHOWN = 2000;

/** What holds for a whole transcript. */
export interface TranscriptSettings {
  readonly header: TranscriptHeader | undefined;
  readonly timeoutMs: number;
  readonly redact: boolean;
}

/** Judges one transcript by the rules of one suite. */
export interface SuiteJudge {
  /** `record` is whole, and `line` is what a report may show of it. */
  push(line: Line, record: TranscriptRecord): void;
  finish(): Findings;
}

/** The part of a suite that judges records. It is all that `lint` and the reports need. */
export interface Judging<Judged extends SuiteJudge = SuiteJudge> {
  /** The kind of subject, as in `turnwire check worker`. */
  readonly name: Side;
  readonly rules: readonly RuleDescription[];
  readonly wire: Wire;
  createJudge(settings: TranscriptSettings): Judged;
}

export interface JudgeOptions {
  /** This takes precedence over the timeout in a transcript's header. */
  timeoutMs?: number | undefined;
  redact?: boolean | undefined;
}

/** Judges transcripts record by record, in memory that doesn't grow with their length. The suites share one wire. */
export class Judge<Judged extends SuiteJudge = SuiteJudge> implements RecordSink {
  readonly #suites: readonly [Judging<Judged>, ...Judging<Judged>[]];
  readonly #options: JudgeOptions;
  readonly #findings = new Findings();
  #header: TranscriptHeader | undefined;
  readonly #judges = new Map<Judging<Judged>, Judged>();

  constructor(suites: readonly [Judging<Judged>, ...Judging<Judged>[]], options: JudgeOptions) {
    this.#suites = suites;
    this.#options = options;
  }

  /** The judge of the current transcript for one of the suites. A live check steers by its state. */
  judgeOf(suite: Judging<Judged>): Judged {
    const known = this.#judges.get(suite);
    if (known !== undefined) return known;
    const judge = suite.createJudge({
      header: this.#header,
      timeoutMs: this.#options.timeoutMs ?? this.#header?.check?.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      redact: this.#options.redact ?? false,
    });
    this.#judges.set(suite, judge);
    return judge;
  }

  /** Starts a transcript. Several may follow each other in one file. */
  begin(header: TranscriptHeader | undefined): void {
    this.finish();
    this.#header = header;
  }

  /** Judges a record, and returns it as evidence. */
  push(record: TranscriptRecord, number: number): Line {
    const line: Line = { number, record: shorten(this.#options.redact ? this.#suites[0].wire.redact(record) : record) };
    for (const suite of this.#suites) this.judgeOf(suite).push(line, record);
    return line;
  }

  /** Ends the current transcript, and returns what all the transcripts have shown. */
  finish(): Findings {
    for (const judge of this.#judges.values()) this.#findings.merge(judge.finish());
    this.#judges.clear();
    return this.#findings;
  }
}

function shorten(record: TranscriptRecord): TranscriptRecord {
  if (record.from === "os" || record.line.length <= MAX_SHOWN) return record;
  // A slice would keep the whole line alive.
  const line = Buffer.from(record.line.slice(0, MAX_SHOWN)).toString();
  return { ...record, line, bytes: record.bytes ?? Buffer.byteLength(record.line) };
}
