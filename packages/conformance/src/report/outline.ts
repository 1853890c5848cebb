// What every format says about a report, so that they all say the same.

import type { FileResult } from "@turnwire/protocol/files";
import { listed } from "../base/wording.js";
import type { DescribedReport, DescribedResult } from "./described.js";

const MAX_LISTED = 50;
const STDERR_LINES = 8;
/** A verdict as a reader sees it: a violation that the baseline lists is `excused`. */
export type Standing = "holds" | "violated" | "excused" | "unknown";

export function standingOf({ verdict, baseline }: DescribedResult): Standing {
  return verdict === "violated" && baseline !== undefined ? "excused" : verdict;
}

/** The rules with one standing, the MUSTs first. */
export function rulesThatAre(standing: Standing, { rules }: DescribedReport): DescribedResult[] {
  return rules.filter((rule) => standingOf(rule) === standing).sort((a, b) => a.level.localeCompare(b.level));
}

/** The rules by area, in the order of the specification. */
export function areasOf({ rules }: DescribedReport): Map<string, DescribedResult[]> {
  return grouped(rules, ({ id }) => id.replace(/:.*/, ""));
}

/**
 * Groups the unknown rules by their reason. A live check lists them all. A recording leaves most rules unknown, so its
 * report lists only those that make it fail.
 */
export function unknownsOf(report: DescribedReport): { reason: string; ids: string }[] {
  const unknown = report.rules.filter((rule) => rule.verdict === "unknown" && (report.scenarios || rule.fails));
  return [...grouped(unknown, ({ detail }) => detail)].map(([reason, rules]) => ({
    reason,
    ids: rules.length > 12 ? `${rules.length} rules` : rules.map(({ id }) => id).join(", "),
  }));
}

/** Counts the verdicts, as in "60 hold, 1 violated, 9 unknown". */
export function tallyOf(report: DescribedReport): string {
  const count = (standing: Standing): number => rulesThatAre(standing, report).length;
  const excused = count("excused") > 0 ? `${count("excused")} excused, ` : "";
  return `${count("holds")} hold, ${count("violated")} violated, ${excused}${count("unknown")} unknown`;
}

/** How much of a worker's own code a check ran. Undefined for any other report. */
export function productionOf({ production }: DescribedReport): string | undefined {
  if (production === undefined) return undefined;
  const { turns, succeeded, canceled, model_calls: calls, tool } = production;
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const others = turns - succeeded - canceled;
  const outcomes = [
    `${succeeded} succeeded`,
    canceled > 0 && `${canceled} canceled on purpose`,
    others > 0 && `${others} failed or didn't end`,
  ];
  return [
    `${counted(turns, "turn")} reached the worker's own code, with no test mode: ${outcomes.filter(Boolean).join(", ")}.`,
    `It made ${calls === 0 ? "no call" : counted(calls, "call")} to the loopback model.`,
    ...(tool === undefined ? [] : [`Its tool ${tool.name} returned "${tool.result}".`]),
  ].join(" ");
}

/** Short phrases that say how the run was made. */
export function factsOf(report: DescribedReport): string[] {
  const { scenarios, transport, scripts, host, acp, seed, files, baseline } = report;
  return [
    acp?.agent,
    acp?.versions[0] && `ACP version ${acp.versions.join(" and ")}`,
    scenarios && `${scenarios.directed} directed and ${scenarios.generated} generated scenarios`,
    transport ?? host?.transports.join(" and "),
    host && `features: ${host.features.join(", ") || "none"}`,
    scripts && `scripts: ${scripts}`,
    seed === undefined ? undefined : `seed ${seed}`,
    files && `${files.length} ${files.length === 1 ? "file" : "files"}`,
    baseline && `baseline: ${baseline.file}`,
  ].flatMap((fact) => fact || []);
}

/** The baseline's entries that fail the run, each with its fix. */
export function staleEntriesOf({ baseline, rules }: DescribedReport): { id: string; detail: string }[] {
  return (baseline?.stale ?? []).slice(0, MAX_LISTED).map((id) => ({
    id,
    detail: rules.some((rule) => rule.id === id)
      ? `It holds now, but ${baseline?.file} still excuses it. Remove the entry, or run with --update-baseline. If the fault comes and goes, give the entry "flaky": true.`
      : `${baseline?.file} excuses it, but no rule has this id. Fix or remove the entry: "turnwire rules" lists the ids.`,
  }));
}

/** What else there is to say of the baseline: what an update did, and which flaky rules held this time. */
export function baselineNotesOf({ baseline, rules }: DescribedReport): string[] {
  const quiet = rules.filter((rule) => rule.baseline?.flaky && rule.verdict === "holds").map(({ id }) => id);
  const notes = quiet.length === 0 ? [] : [`Listed as flaky, and held in this run: ${listed(quiet)}.`];
  if (baseline?.updated === undefined) return notes;
  const { added, removed } = baseline.updated;
  const changes = [
    added.length > 0 && ` Added ${listed(added)}: put your own reason in place of each TODO.`,
    removed.length > 0 && ` Removed ${listed(removed)}.`,
  ];
  return [`${baseline.file} is up to date.${changes.filter(Boolean).join("")}`, ...notes];
}

/** Among several linted files, those that failed or broke a rule. */
export function notableFilesOf({ files = [] }: DescribedReport): string[] {
  const notable = files.length < 2 ? [] : files.filter(({ verdict, violated }) => verdict === "fail" || violated[0]);
  const line = ({ file, verdict, violated }: FileResult): string =>
    `${verdict} ${file}: ${listed(violated) || "no rule held"}`;
  return capped(notable.map(line));
}

/** Shortens a list that may have an entry for each of the user's files. */
export function capped(lines: readonly string[]): string[] {
  const more = lines.length - MAX_LISTED;
  return more > 0 ? [...lines.slice(0, MAX_LISTED), `and ${more} more; --format json lists them all`] : [...lines];
}

/** The last lines of the subject's standard error. */
export function stderrOf({ stderr }: DescribedResult): string[] {
  return (stderr?.trimEnd().split(/\r?\n/).slice(-STDERR_LINES) ?? []).map((line) => line.slice(0, 300));
}

function grouped(
  rules: readonly DescribedResult[],
  keyOf: (rule: DescribedResult) => string,
): Map<string, DescribedResult[]> {
  const groups = new Map<string, DescribedResult[]>();
  for (const rule of rules) groups.set(keyOf(rule), [...(groups.get(keyOf(rule)) ?? []), rule]);
  return groups;
}
