import type { Report, RuleResult } from "@turnwire/protocol/files";
import type { Judging } from "../engine/judge.js";
import type { DescribedRecord, Party } from "../engine/wire.js";

/** A rule's result, with what its suite says about it. */
export interface DescribedResult extends RuleResult {
  /** What the specification demands. */
  text: string;
  /** The records of `exchange`, in words. */
  steps: DescribedRecord[];
  /** The heading of each party's column. */
  parties: Record<Party, string>;
}

/** A report with all that the formats show, so that no format has to know a suite. */
export interface DescribedReport extends Report {
  /** The command that made the report. */
  title: string;
  rules: DescribedResult[];
}

export function describeReport(suites: readonly [Judging, ...Judging[]], report: Report): DescribedReport {
  const known = new Map(suites.flatMap((suite) => suite.rules.map(({ id, text }) => [id, { suite, text }])));
  const checked = report.rules.map(({ id }) => known.get(id)?.suite).find(Boolean) ?? suites[0];
  return {
    ...report,
    title: `turnwire ${report.files ? "lint" : report.scenarios ? `check ${checked.name}` : "replay"}`,
    // A report from a later version may have rules that this one doesn't know.
    rules: report.rules.map((result) => {
      const { suite = checked, text = "" } = known.get(result.id) ?? {};
      const parties = { kit: "kit", host: "host", worker: "worker", ...suite.wire.partyNames };
      return { ...result, text, steps: suite.wire.describe(result), parties };
    }),
  };
}
