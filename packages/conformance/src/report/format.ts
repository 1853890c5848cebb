import type { Report } from "@turnwire/protocol/files";
import { InputError } from "../input-error.js";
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

const FORMATS: Record<ReportFormat, (report: Report, look: Look) => string> = {
  text,
  json: (report) => json(report),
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

/** A report as the whole text of a file. In every format, what a subject wrote stays text. */
export function formatReport(report: Report, { format = "text", ...look }: FormatOptions = {}): string {
  if (Object.hasOwn(FORMATS, format)) return FORMATS[format](report, look);
  throw new InputError(`There is no format ${format}. There are: ${Object.keys(FORMATS).join(", ")}.`);
}
