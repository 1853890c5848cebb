import type { DescribedReport, DescribedResult } from "../described.js";
import type { Look } from "../look.js";
import { type Markup, markup, onLines } from "../markup.js";
import {
  areasOf,
  baselineNotesOf,
  capped,
  factsOf,
  notableFilesOf,
  productionOf,
  staleEntriesOf,
  standingOf,
} from "../outline.js";
import { violation } from "./text.js";

interface Case {
  group: string;
  name: string;
  /** A test case that passes has no such element. */
  outcome?: { tag: "failure" | "skipped"; type: string; message: string; body?: string };
}

/** A test case for each rule. Only a rule that holds passes, and some case fails exactly when the run does. */
export function junit(report: DescribedReport, look: Look): string {
  const stale = staleEntriesOf(report);
  const cases = [
    ...[...areasOf(report)].flatMap(([group, rules]) =>
      rules
        .filter((rule) => !stale.some(({ id }) => id === rule.id))
        .map((rule): Case => ({ group, name: rule.id, outcome: outcomeOf(rule, look) })),
    ),
    ...stale.map(({ id, detail }) => failure(id.replace(/:.*/s, ""), id, "stale", detail)),
  ];
  const count = (tag: string): number => cases.filter(({ outcome }) => outcome?.tag === tag).length;
  const reasons = capped(report.reasons);
  if (report.verdict === "fail" && (count("failure") === 0 || report.interrupted))
    cases.push(failure("run", "verdict", "run", reasons.join(" ")));

  const notes = [
    productionOf(report) ?? [],
    reasons,
    capped(report.warnings),
    baselineNotesOf(report),
    notableFilesOf(report),
    factsOf(report),
  ];
  const totals = markup`name="${report.title}" tests="${cases.length}" failures="${count("failure")}" errors="0"`;
  const prefix = report.title.replace(" check", "").replace(" ", ".");
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="${count("skipped")}" time="0">
${onLines(cases.map((each) => testCase(prefix, each)))}
    <system-out>${onLines(notes.flat())}</system-out>
  </testsuite>
</testsuites>`.toFile();
}

function outcomeOf(rule: DescribedResult, look: Look): Case["outcome"] {
  const type = standingOf(rule);
  if (type === "holds") return undefined;
  const tag = rule.fails ? "failure" : "skipped";
  if (type === "unknown") return { tag, type, message: `Unknown: ${rule.detail}` };
  const lead = rule.fails ? "" : `Violated ${rule.level}: `;
  const message = type === "excused" ? `Excused by the baseline: ${rule.baseline?.reason}` : lead + rule.detail;
  return { tag, type, message, body: violation(rule, { program: look.program }) };
}

function failure(group: string, name: string, type: string, message: string): Case {
  return { group, name, outcome: { tag: "failure", type, message } };
}

function testCase(prefix: string, { group, name, outcome }: Case): Markup {
  const head = markup`    <testcase classname="${prefix}.${group}" name="${name}" time="0"`;
  if (outcome === undefined) return markup`${head}/>`;
  const { tag, type, message, body } = outcome;
  // Some readers show only the attribute, and some only the text.
  const text = onLines(body?.split("\n") ?? [message]);
  return markup`${head}>
      <${tag}${tag === "failure" && markup` type="${type}"`} message="${message}">${text}</${tag}>
    </testcase>`;
}
