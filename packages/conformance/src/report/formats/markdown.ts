import { listed } from "../../base/wording.js";
import type { DescribedReport, DescribedResult } from "../described.js";
import type { Look } from "../look.js";
import {
  areasOf,
  baselineNotesOf,
  capped,
  factsOf,
  notableFilesOf,
  productionOf,
  rulesThatAre,
  staleEntriesOf,
  standingOf,
  tallyOf,
  unknownsOf,
} from "../outline.js";
import { inert, printable } from "../terminal.js";
import { violation } from "./text.js";

/**
 * The most bytes spent on violations. GitHub drops a step's whole summary past 1 MiB, and one step may run several
 * checks.
 */
const MAX_VIOLATIONS_BYTES = 200_000;
const MAX_PROSE = 600;
const COLUMNS = ["holds", "violated", "excused", "unknown"] as const;

/** GitHub's flavour of Markdown, for a job summary or a comment. */
export function markdown(report: DescribedReport, look: Look): string {
  const blocks = [
    `## ${report.verdict === "pass" ? "✅" : "❌"} ${report.title}: ${report.verdict.toUpperCase()}`,
    `**Rules: ${tallyOf(report)}.** ${prose(factsOf(report).join("; "))}`,
    prose(productionOf(report) ?? ""),
    list([
      ...capped(report.reasons),
      ...baselineNotesOf(report),
      ...capped(report.warnings).map((warning) => `Warning: ${warning}`),
    ]),
    ...violations(rulesThatAre("violated", report), look),
    ...section(
      "Stale entries in the baseline",
      staleEntriesOf(report).map(({ id, detail }) => `${id}: ${detail}`),
    ),
    ...section(
      "Excused by the baseline",
      rulesThatAre("excused", report).map(({ id, baseline }) => `${id}: ${baseline?.reason}`),
    ),
    ...section(
      "Unknown",
      unknownsOf(report).map(({ ids, reason }) => `${ids}: ${reason}`),
    ),
    ...section("Files", notableFilesOf(report)),
    `<details><summary>Rules by area</summary>\n\n${areaTable(report)}\n\n</details>`,
  ];
  return inert(`${blocks.filter(Boolean).join("\n\n")}\n`);
}

function violations(rules: DescribedResult[], look: Look): string[] {
  const blocks: string[] = [];
  let room = MAX_VIOLATIONS_BYTES;
  for (const [index, rule] of rules.entries()) {
    const block = `### ${prose(rule.id)}\n\n${fenced(violation(rule, { program: look.program }))}`;
    room -= Buffer.byteLength(block);
    if (room < 0) return [...blocks, prose(`Also violated: ${listed(rules.slice(index).map(({ id }) => id))}.`)];
    blocks.push(block);
  }
  return blocks;
}

function areaTable(report: DescribedReport): string {
  const rows = [...areasOf(report)].map(([area, rules]) => [
    prose(area),
    ...COLUMNS.map((standing) => rules.filter((rule) => standingOf(rule) === standing).length || ""),
  ]);
  const head = [
    ["Area", "Hold", "Violated", "Excused", "Unknown"],
    ["---", ...COLUMNS.map(() => "--:")],
  ];
  return [...head, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function section(title: string, items: string[]): string[] {
  return items.length === 0 ? [] : [`### ${title}`, list(items)];
}

function list(items: string[]): string {
  return items.map((item) => `- ${prose(item)}`).join("\n");
}

/** Escapes whatever could begin markup, a link or a formula. */
function prose(text: string): string {
  const safe = printable(text.trim());
  const short = safe.length > MAX_PROSE ? `${safe.slice(0, MAX_PROSE).replace(/[\ud800-\udbff]$/, "")}…` : safe;
  return short.replace(/[\\`*_[\]<>|&~#$@]|:(?=\/)|(?<=www|^\d+)[.)]|^[-+=]/gi, "\\$&");
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}
