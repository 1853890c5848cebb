import picocolors from "picocolors";
import { renderExchange } from "../columns.js";
import type { DescribedReport, DescribedResult } from "../described.js";
import { type Look, replayCommand } from "../look.js";
import {
  baselineNotesOf,
  capped,
  factsOf,
  notableFilesOf,
  productionOf,
  rulesThatAre,
  staleEntriesOf,
  stderrOf,
  tallyOf,
  unknownsOf,
} from "../outline.js";
import { inert, printable, wrap } from "../terminal.js";

type Colors = ReturnType<typeof picocolors.createColors>;

/** A report for people. It leads with how much of the user's code ran and what is wrong, and ends with the verdict. */
export function text(report: DescribedReport, look: Look): string {
  const colors = picocolors.createColors(look.color ?? false);
  const width = widthOf(look);
  const noted = (mark: string, head: string, body: string, paint: Colors["red"]): string[] => [
    ...wrap(printable(head), width).map((line, index) => paint(`${index === 0 ? mark : " "} ${line}`)),
    ...wrap(printable(body), width).map((line) => `  ${line}`),
  ];
  const production = productionOf(report);
  const blocks = [
    production === undefined ? [] : wrap(printable(production), width + 2),
    ...rulesThatAre("violated", report).map((rule) => [violation(rule, look)]),
    staleEntriesOf(report).flatMap(({ id, detail }) => noted("✗", `${id} (a stale entry)`, detail, colors.red)),
    rulesThatAre("excused", report).flatMap(({ id, level, baseline }) =>
      noted("~", `${id} (${level}) is violated, and the baseline excuses it`, baseline?.reason ?? "", colors.cyan),
    ),
    unknownsOf(report).flatMap(({ ids, reason }) => noted("?", ids, reason, colors.yellow)),
    notableFilesOf(report).map((line) => printable(line).replace(/^fail/, colors.red).replace(/^pass/, colors.yellow)),
    baselineNotesOf(report).flatMap((note) => labelled("Baseline", note, width + 2)),
    capped(report.warnings)
      .flatMap((warning) => labelled("Warning", warning, width + 2))
      .map(colors.yellow),
    summary(report, width, colors),
  ];
  const filled = blocks.filter((block) => block.length > 0);
  return inert(`${filled.map((block) => block.join("\n")).join("\n\n")}\n`);
}

/** One violation in full: the rule, the exchange, the fix and the command that replays it. */
export function violation(rule: DescribedResult, look: Look): string {
  const colors = picocolors.createColors(look.color ?? false);
  const width = widthOf(look);
  const paint = rule.level === "MUST" ? colors.red : colors.yellow;
  const stderr = stderrOf(rule).map((line) => colors.dim(`| ${printable(line)}`));
  const replay = replayCommand(rule, look);
  const body = [
    ...wrap(rule.text, width).map(colors.dim),
    ...wrap(printable(rule.detail), width),
    "",
    ...renderExchange(rule, width, { dim: colors.dim, red: paint }),
    "",
    ...(stderr.length === 0 ? [] : ["The end of its standard error:", ...stderr, ""]),
    ...labelled("Fix", rule.hint ?? "", width),
    ...(replay === undefined ? [] : [`Replay: ${printable(replay)}`]),
  ];
  const source = rule.source === undefined ? "" : colors.dim(` in ${printable(rule.source)}`);
  return [
    `${colors.bold(paint(`✗ ${rule.id}`))} (${rule.level})${source}`,
    ...body.map((line) => (line === "" ? "" : `  ${line}`)),
  ].join("\n");
}

function widthOf({ columns = 100 }: Look): number {
  return Math.max(60, Math.min(columns, 140)) - 2;
}

function summary(report: DescribedReport, width: number, colors: Colors): string[] {
  const verdict = colors.bold(report.verdict === "pass" ? colors.green("PASS") : colors.red("FAIL"));
  return [
    `${verdict} Rules: ${tallyOf(report)}.`,
    ...capped(report.reasons)
      .flatMap((reason) => wrap(printable(reason), width - 3))
      .map((line) => `     ${line}`),
    colors.dim(`     ${printable(factsOf(report).join("; "))}`),
  ];
}

function labelled(label: string, prose: string, width: number): string[] {
  const indent = label.length + 2;
  return wrap(printable(prose), width - indent).map(
    (line, index) => (index === 0 ? `${label}: ` : " ".repeat(indent)) + line,
  );
}
