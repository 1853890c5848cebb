import type { Report } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import type { Judging } from "../engine/judge.js";
import { type DescribedReport, describeReport } from "./described.js";
import { badge } from "./formats/badge.js";
import { github } from "./formats/github.js";
import { html } from "./formats/html.js";
import { junit } from "./formats/junit.js";
import { markdown } from "./formats/markdown.js";
import { text } from "./formats/text.js";
import type { Look } from "./look.js";
import { json } from "./terminal.js";

/** The forms that a report can take. */
export type ReportFormat = "text" | "json" | "junit" | "html" | "github" | "markdown" | "badge";

const FORMATS: Record<Exclude<ReportFormat, "json">, (report: DescribedReport, look: Look) => string> = {
  text,
  junit,
  html,
  github,
  markdown,
  badge,
};

/** What `formatReport` takes. */
export interface FormatOptions extends Look {
  /** Default: `text`. */
  format?: ReportFormat | undefined;
}

/** Formats a report. The suites give the texts of its rules, and put its records into words. */
export function formatWith(
  suites: readonly [Judging, ...Judging[]],
  report: Report,
  { format = "text", ...look }: FormatOptions,
): string {
  if (format === "json") return json(report);
  if (Object.hasOwn(FORMATS, format)) return FORMATS[format](describeReport(suites, report), look);
  throw new InputError(
    `There is no format ${format}. There are: ${Object.keys(FORMATS).toSpliced(1, 0, "json").join(", ")}.`,
  );
}
