import type { TranscriptRecord } from "@turnwire/protocol/files";

/** A transcript record as a finding shows it: numbered, shortened, and redacted if the user asked for that. */
export interface Line {
  readonly number: number;
  readonly record: TranscriptRecord;
  /** The rules that this line puts to the test. They are the first suspects if the subject mishandles it. */
  suspects?: string[];
  /** The rules whose violation elsewhere would explain a fault with this line. */
  possibleCauses?: string[];
}

/** Lines to show with a finding. An undefined entry is left out, so a rule can list lines that may not exist. */
export type Lines = readonly (Line | undefined)[];
