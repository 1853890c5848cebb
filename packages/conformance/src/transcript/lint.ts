import { open } from "node:fs/promises";
import type { FileResult, Report, RuleResult, Side } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import { Secrets } from "../base/secrets/secrets.js";
import { conclude } from "../engine/conclude.js";
import type { Judging } from "../engine/judge.js";
import type { RuleDescription } from "../engine/rule.js";
import { ruleResults } from "../engine/rule-results.js";
import { Selection, type VerdictOptions } from "../engine/selection.js";
import { FileJudge } from "./file-judge.js";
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
  /** Whom to judge. Default: the worker, or both sides in a recording of ACP. */
  side?: Side | "both" | undefined;
}

/** Judges each input by those of `suites` that know its protocol. A baseline may name the rules of `allSuites`. */
export async function lintWith(
  suites: readonly [Judging, ...Judging[]],
  allSuites: readonly Judging[],
  inputs: readonly LintInput[],
  options: LintOptions,
): Promise<Report> {
  const select = (judging: readonly Judging[]): Selection =>
    new Selection(options, rulesOf(judging), rulesOf(allSuites));
  // A mistake in the options is reported before any file is read.
  const selection = select(suites);
  const used = new Set<Judging>();
  const merged = new Map<string, RuleResult>();
  const judged: { file: string; blank: boolean; violated: string[] }[] = [];
  const warnings: string[] = [];
  const reasons: string[] = [];
  const all = inputs.flatMap((input): LintInput[] => (typeof input === "string" ? logsIn(input) : [input]));
  if (all.length === 0) throw new InputError("No transcript to judge. Name a file or a folder.");
  for (const input of all) {
    const name = typeof input === "string" ? input : input.name;
    const judge = new FileJudge(suites, allSuites, name, options);
    try {
      warnings.push(...(await readInto(judge, name, typeof input === "string" ? chunksOf(input) : input.stream)));
    } catch (error) {
      throw error instanceof Error && "syscall" in error ? unreadable(name, error) : error;
    }
    const findings = judge.finish();
    for (const suite of judge.suites) used.add(suite);
    const results = ruleResults(rulesOf(judge.suites), { held: findings.held, ...findings.blame() });
    const violated = results.filter(({ id, verdict }) => verdict === "violated" && selection.includes(id));
    for (const result of violated) result.source = name;
    for (const result of results) {
      const earlier = merged.get(result.id);
      if (earlier === undefined || RANK[result.verdict] > RANK[earlier.verdict]) merged.set(result.id, result);
    }
    // With --only, a file need not test the chosen rules, but some rule must hold in it.
    const blank = findings.held.size === 0 && violated.length === 0;
    if (blank && all.length > 1) reasons.push(`No rule held in ${name}.`);
    judged.push({ file: name, blank, violated: violated.map(({ id }) => id) });
  }
  const report = conclude([...merged.values()], select([...used]), { live: false, reasons, warnings });
  const failing = new Set(report.rules.filter(({ fails }) => fails).map(({ id }) => id));
  const files = judged.map(({ file, blank, violated }): FileResult => {
    return { file, verdict: blank || violated.some((id) => failing.has(id)) ? "fail" : "pass", violated };
  });
  return new Secrets().maskAll({ ...report, files });
}

function rulesOf(suites: readonly Judging[]): RuleDescription[] {
  return suites.flatMap(({ rules }) => rules);
}

/** Reads a file through one buffer. A stream would make a buffer for each read, which raises the peak of memory. */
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
