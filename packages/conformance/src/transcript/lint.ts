import { open } from "node:fs/promises";
import type { FileResult, Report, RuleResult, Side } from "@turnwire/protocol/files";
import { InputError } from "../input-error.js";
import { Judge } from "../judge/judge.js";
import { conclude } from "../report/conclude.js";
import { ruleResults } from "../report/rule-results.js";
import { Selection, type VerdictOptions } from "../report/selection.js";
import { Secrets } from "../secrets/secrets.js";
import { logsIn, unreadable } from "./folder.js";
import { readInto } from "./reader.js";

const RANK = { unknown: 0, holds: 1, violated: 2 };

/** A file, a folder of `.jsonl`, `.ndjson` and `.log` files, or a named stream. */
export type LintInput = string | { name: string; stream: AsyncIterable<Uint8Array | string> };

/** What `lint` takes. */
export interface LintOptions extends VerdictOptions {
  /** How long the host must have waited before a missing answer counts. Default: 5,000. */
  timeoutMs?: number | undefined;
  /** Mask prompts, output and tool contents in the report. */
  redact?: boolean | undefined;
  /** Whom to judge. Default: `worker`. */
  side?: Side | "both" | undefined;
}

/** Judges transcripts or bare logs, each by itself. Rejects with an `InputError` if one can't be read as such. */
export async function lint(inputs: readonly LintInput[], options: LintOptions = {}): Promise<Report> {
  const selection = new Selection(options, options.side);
  const merged = new Map<string, RuleResult>();
  const judged: { file: string; blank: boolean; violated: string[] }[] = [];
  const warnings: string[] = [];
  const reasons: string[] = [];
  const all = inputs.flatMap((input): LintInput[] => (typeof input === "string" ? logsIn(input) : [input]));
  if (all.length === 0) throw new InputError("No transcript to judge. Name a file or a folder.");
  for (const input of all) {
    const name = typeof input === "string" ? input : input.name;
    const judge = new Judge(options);
    try {
      warnings.push(...(await readInto(judge, name, typeof input === "string" ? chunksOf(input) : input.stream)));
    } catch (error) {
      throw error instanceof Error && "syscall" in error ? unreadable(name, error) : error;
    }
    const findings = judge.finish();
    const results = ruleResults({ held: findings.held, ...findings.blame() });
    const violated = results.filter(({ id, verdict }) => verdict === "violated" && selection.includes(id));
    for (const result of violated) result.source = name;
    for (const result of results) {
      const earlier = merged.get(result.id);
      if (earlier === undefined || RANK[result.verdict] > RANK[earlier.verdict]) merged.set(result.id, result);
    }
    // With --only, a file need not touch the chosen rules. But it must show something.
    const blank = findings.held.size === 0 && violated.length === 0;
    if (blank && all.length > 1) reasons.push(`No rule held in ${name}.`);
    judged.push({ file: name, blank, violated: violated.map(({ id }) => id) });
  }
  const report = conclude([...merged.values()], selection, { live: false, reasons, warnings });
  const failing = new Set(report.rules.filter(({ fails }) => fails).map(({ id }) => id));
  const files = judged.map(({ file, blank, violated }): FileResult => {
    return { file, verdict: blank || violated.some((id) => failing.has(id)) ? "fail" : "pass", violated };
  });
  return new Secrets().maskAll({ ...report, files });
}

/** One buffer serves every read. A stream makes one for each, and they pile up between collections. */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(128 * 1024);
  try {
    for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
      yield buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await file.close();
  }
}
