import type { Count } from "../messages/envelope.js";
import type { Transport } from "../messages/launch.js";
import type { BaselineEntry } from "./baseline.js";
import type { ScriptMode, TranscriptRecord } from "./transcript.js";

/** `unknown` means that nothing was measured, and never counts as a pass. */
export type Verdict = "holds" | "violated" | "unknown";

/** A violated MUST fails a subject. A violated SHOULD fails it only in strict mode. */
export type Level = "MUST" | "SHOULD";

/** Whom a rule binds. */
export type Side = "worker" | "host" | "acp-agent" | "acp-client";

/** A transcript record that shows a violation. Long lines are shortened. */
export interface Evidence {
  /** The record's line number in its transcript, from 1. */
  line_number: Count;
  record: TranscriptRecord;
  /** This is the record at fault, or the one that went unanswered. */
  offending?: boolean;
}

/** What was found for one rule. */
export interface RuleResult {
  id: string;
  level: Level;
  verdict: Verdict;
  /** What was expected and what happened; or why the verdict is unknown. */
  detail: string;
  /** The file or scenario that shows the violation. */
  source?: string;
  exchange?: Evidence[];
  /** How to fix the violation. */
  hint?: string;
  /** The end of the subject's standard error in that scenario. */
  stderr?: string;
  /** The file that `turnwire replay` takes to run the scenario again. */
  replay?: string;
  /** On an unknown rule: the violated rule that keeps it from being judged. */
  blocked_by?: string;
  /** The baseline's entry for this rule. It excuses a violation, whose verdict stays `violated`. */
  baseline?: BaselineEntry;
  /** This result is among the reasons for a `fail`. */
  fails?: boolean;
}

/** What became of the baseline in a run. */
export interface BaselineResult {
  file: string;
  /** The entries that fail the run, because their rule holds or there is no such rule. */
  stale: string[];
  /** Present if the file was brought up to date. */
  updated?: { added: string[]; removed: string[] };
}

/** The outcome of one file among those that were linted. */
export interface FileResult {
  file: string;
  verdict: "pass" | "fail";
  violated: string[];
}

/** What became of the ordinary prompts, which reach a worker's own code with no test mode. */
export interface Production {
  /** How many turns the worker admitted. */
  turns: Count;
  succeeded: Count;
  /** How many the kit ended on purpose, by a cancel or a budget. */
  canceled: Count;
  /** How many requests the loopback model got from that worker. */
  model_calls: Count;
  /** The tool that the model was told to call, and the start of what the worker sent back. */
  tool?: { name: string; result: string };
}

/** What `--format json` prints. */
export interface Report {
  format: "turnwire-report";
  version: 1;
  verdict: "pass" | "fail";
  /** Every reason for a `fail`, as a sentence. */
  reasons: string[];
  warnings: string[];
  rules: RuleResult[];
  /** The seed of a live check. */
  seed?: Count;
  transport?: Transport;
  scripts?: ScriptMode;
  production?: Production;
  /** In a check of a host: the features that it declared, and the transports on which it was checked. */
  host?: { features: string[]; transports: Transport[] };
  /** In a check of an ACP agent: the name and version that it gave, and the versions of ACP that were checked. */
  acp?: { agent?: string; versions: Count[] };
  /** How many scenarios a live check finished. */
  scenarios?: { directed: Count; generated: Count };
  /** The check was stopped early, so the report is partial. */
  interrupted?: boolean;
  files?: FileResult[];
  baseline?: BaselineResult;
}
