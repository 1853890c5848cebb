import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { listed } from "../../base/wording.js";
import type { DescribedReport, DescribedResult } from "../described.js";
import { type Look, replayCommand } from "../look.js";
import { capped, rulesThatAre, staleEntriesOf } from "../outline.js";
import { printable } from "../terminal.js";
import { text } from "./text.js";

/** The runner keeps this many annotations of each kind for a step, and drops the rest without a word. */
const MAX_OF_A_KIND = 10;
/**
 * The longest paragraph of an annotation. The runner cuts a message at 4,096 characters, and ours have four paragraphs
 * at most.
 */
const MAX_PARAGRAPH = 1000;

interface Annotation {
  title: string;
  paragraphs: (string | undefined)[];
  file?: string | undefined;
  line?: number | undefined;
}

/** The text report, and then the workflow commands that GitHub Actions turns into annotations. */
export function github(report: DescribedReport, look: Look): string {
  const about = (rule: DescribedResult): Annotation => annotationOf(rule, report.files !== undefined, look);
  const violated = rulesThatAre("violated", report);
  const baseline = pathOf(report.baseline?.file, look);
  const errors = [
    ...violated.filter(({ fails }) => fails).map(about),
    ...staleEntriesOf(report).map(({ id, detail }) => ({
      title: `${id} (a stale entry)`,
      paragraphs: [detail],
      file: baseline,
    })),
  ];
  const unexplained = errors.length === 0 || report.rules.some(({ fails, verdict }) => fails && verdict === "unknown");
  if (report.verdict === "fail" && (unexplained || report.interrupted))
    errors.unshift({ title: `${report.title} failed`, paragraphs: report.reasons.slice(0, 4) });
  const warnings = [
    ...violated.filter(({ fails }) => !fails).map(about),
    ...capped(report.warnings).map((warning) => ({ title: report.title, paragraphs: [warning] })),
  ];
  const notices = rulesThatAre("excused", report).map(about);
  const lines = [commands("error", errors), commands("warning", warnings), commands("notice", notices)];
  return text(report, look) + lines.flat().join("");
}

function annotationOf(rule: DescribedResult, inFile: boolean, look: Look): Annotation {
  const file = inFile ? pathOf(rule.source, look) : undefined;
  const replay = replayCommand(rule, look);
  return {
    title: `${rule.id} (${rule.level})`,
    paragraphs: [
      rule.baseline && `Excused by the baseline: ${rule.baseline.reason}`,
      rule.detail,
      `Fix: ${rule.hint}`,
      replay && `Replay: ${replay}`,
    ],
    file,
    line: file === undefined ? undefined : rule.exchange?.find(({ offending }) => offending)?.line_number,
  };
}

/** The path from the repository's root, for a file that is in it. */
function pathOf(file: string | undefined, { workspace = "." }: Look): string | undefined {
  if (file === undefined || !existsSync(file)) return undefined;
  const parts = relative(workspace, file).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}

function commands(kind: "error" | "warning" | "notice", all: Annotation[]): string[] {
  const rest = all.slice(MAX_OF_A_KIND - 1).map(({ title }) => title);
  const more: Annotation = { title: `${rest.length} more`, paragraphs: [`${listed(rest)}. The log has them all.`] };
  const shown = rest.length > 1 ? [...all.slice(0, MAX_OF_A_KIND - 1), more] : all;
  return shown.map(({ paragraphs, ...properties }) => {
    const pairs = Object.entries(properties).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
    );
    const message = paragraphs.flatMap((each) => (each ? printable(each).slice(0, MAX_PARAGRAPH) : [])).join("\n");
    return `::${kind} ${pairs.join(",")}::${message.replace(/[%\n]/g, encodeURIComponent)}\n`;
  });
}
