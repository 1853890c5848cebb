// What the engine and the reports are told about a protocol, since they know none of its messages.

import type { Evidence, LineRecord, RuleResult, TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import type { Fields } from "../base/json.js";

/** How the records of one protocol are masked, described and read. The suites of one protocol share it. */
export interface Wire {
  /** What the protocol calls the two sides, if not host and worker. */
  readonly partyNames?: PartyNames;
  /** The values of `from` in the records of this protocol's lines. */
  readonly senders: readonly LineRecord["from"][];
  /** Masks the user's text in a record, without changing any verdict. */
  redact(record: TranscriptRecord): TranscriptRecord;
  /** Puts the records that show a violation into words. */
  describe(result: RuleResult): DescribedRecord[];
  /** Whether a line of a file is a message of this protocol. Such a file is a bare log, and not a transcript. */
  isMessage(value: Fields): boolean;
  /** Starts to turn the lines of a bare log into records. */
  readLog(sink: RecordSink): LogReader;
}

/** Takes the records of transcripts, in order. */
export interface RecordSink {
  begin(header: TranscriptHeader | undefined): void;
  push(record: TranscriptRecord, lineNumber: number): void;
}

export interface LogReader {
  /** `value` is the JSON object on the line, if there is one. */
  push(line: string, value: Fields | undefined, lineNumber: number, fault?: LineRecord["fault"]): void;
  end(): void;
}

/** A column of a report's diagram. The `host` starts and commands the `worker`, and the `kit` may drive the host. */
export type Party = "kit" | "host" | "worker";

export type PartyNames = Readonly<Partial<Record<Party, string>>>;

/** One record in words. Its texts still come from the subject, and need escaping. */
export interface DescribedRecord extends Evidence {
  label: string;
  body: string;
  actor: Party;
  /** The party that the record is aimed at, if there is one. */
  target: Party | undefined;
  /** The record is a line between the host and the worker. */
  onWire: boolean;
  /** The agent or process that the record belongs to. It is empty unless the exchange has several. */
  owner: string;
}
