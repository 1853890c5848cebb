import type { Report, RuleResult } from "@turnwire/protocol/files";
import picocolors from "picocolors";
import { ALL_RULES } from "../rules/index.js";
import { renderExchange } from "./exchange.js";
import { printable, quoted, wrap } from "./terminal.js";

type Colors = ReturnType<typeof picocolors.createColors>;

const STDERR_LINES = 8;
const MAX_FILES_LISTED = 50;

/** How a text report looks. */
export interface TextOptions {
  /** Default: false. */
  color?: boolean | undefined;
  /** Default: 100. */
  columns?: number | undefined;
  /** How the reader runs the command line, for the replay commands. Default: `turnwire`. */
  program?: string | undefined;
}

/** A report for people. It leads with what is wrong, and ends with the verdict. */
export function formatReport(
  report: Report,
  { color = false, columns = 100, program = "turnwire" }: TextOptions = {},
): string {
  const colors = picocolors.createColors(color);
  const width = Math.max(60, Math.min(columns, 140)) - 2;
  const violated = report.rules.filter(({ verdict }) => verdict === "violated");
  const blocks = [
    ...violated
      .toSorted((a, b) => a.level.localeCompare(b.level))
      .map((rule) => violation(rule, width, program, colors)),
    unknowns(report, width, colors),
    files(report, colors),
    report.warnings.flatMap((warning) => labelled("Warning", printable(warning), width + 2)).map(colors.yellow),
    summary(report, width, colors),
  ];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join("\n"))
    .join("\n\n")}\n`;
}

function violation(rule: RuleResult, width: number, program: string, colors: Colors): string[] {
  const paint = rule.level === "MUST" ? colors.red : colors.yellow;
  const text = ALL_RULES.find(({ id }) => id === rule.id)?.text ?? "";
  const stderr = rule.stderr?.trimEnd().split(/\r?\n/).slice(-STDERR_LINES) ?? [];
  const body = [
    ...wrap(text, width).map(colors.dim),
    ...wrap(printable(rule.detail), width),
    "",
    ...renderExchange(rule.exchange ?? [], rule.id, width, { dim: colors.dim, red: paint }),
    "",
    ...(stderr.length === 0
      ? []
      : [
          "The end of its standard error:",
          ...stderr.map((line) => colors.dim(`| ${printable(line.slice(0, 300))}`)),
          "",
        ]),
    ...labelled("Mend", rule.hint ?? "", width),
    ...(rule.replay === undefined ? [] : [`Replay: ${printable(`${program} replay ${quoted(rule.replay)}`)}`]),
  ];
  const source = rule.source === undefined ? "" : colors.dim(` in ${printable(rule.source)}`);
  return [
    `${colors.bold(paint(`✗ ${rule.id}`))} (${rule.level})${source}`,
    ...body.map((line) => (line === "" ? "" : `  ${line}`)),
  ];
}

/** A transcript leaves most rules unknown, and that is no news. In a live check each one is. */
function unknowns({ rules, scenarios }: Report, width: number, colors: Colors): string[] {
  if (scenarios === undefined) return [];
  const byReason = new Map<string, string[]>();
  for (const { id, verdict, detail } of rules)
    if (verdict === "unknown") byReason.set(detail, [...(byReason.get(detail) ?? []), id]);
  return [...byReason].flatMap(([reason, ids]) => [
    ...wrap(ids.length > 12 ? `${ids.length} rules` : ids.join(", "), width).map((line, index) =>
      colors.yellow(`${index === 0 ? "?" : " "} ${line}`),
    ),
    ...wrap(reason, width).map((line) => `  ${line}`),
  ]);
}

function files({ files: results = [] }: Report, colors: Colors): string[] {
  if (results.length < 2) return [];
  const notable = results.filter(({ verdict, violated }) => verdict === "fail" || violated.length > 0);
  const lines = notable.slice(0, MAX_FILES_LISTED).map(({ file, verdict, violated }) => {
    const mark = verdict === "pass" ? colors.yellow("pass") : colors.red("fail");
    return `${mark} ${printable(file)}: ${violated.join(", ") || "no rule held"}`;
  });
  return notable.length > MAX_FILES_LISTED
    ? [...lines, `and ${notable.length - MAX_FILES_LISTED} more; --format json lists them all`]
    : lines;
}

function summary(report: Report, width: number, colors: Colors): string[] {
  const count = (verdict: string): number => report.rules.filter((rule) => rule.verdict === verdict).length;
  const { scenarios, transport, scripts, host, seed, files: results } = report;
  const about = [
    scenarios && `${scenarios.directed} directed and ${scenarios.generated} generated scenarios`,
    transport ?? host?.transports.join(" and "),
    host && `features: ${printable(host.features.join(", ")) || "none"}`,
    scripts && `scripts: ${scripts}`,
    seed !== undefined && `seed ${seed}`,
    results && `${results.length} ${results.length === 1 ? "file" : "files"}`,
  ].filter(Boolean);
  const verdict = colors.bold(report.verdict === "pass" ? colors.green("PASS") : colors.red("FAIL"));
  return [
    `${verdict} Rules: ${count("holds")} hold, ${count("violated")} violated, ${count("unknown")} unknown.`,
    ...report.reasons.flatMap((reason) => wrap(printable(reason), width - 3)).map((line) => `     ${line}`),
    colors.dim(`     ${about.join("; ")}`),
  ];
}

function labelled(label: string, text: string, width: number): string[] {
  const indent = label.length + 2;
  return wrap(text, width - indent).map((line, index) => (index === 0 ? `${label}: ` : " ".repeat(indent)) + line);
}
