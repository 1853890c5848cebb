import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatReport, type Report, type ReportFormat } from "@turnwire/conformance";
import { assertWritable, causeOf, InputError, realPathOf } from "@turnwire/conformance/internal";
import type { ReportFlags } from "../base/flags.js";
import { shortName } from "../init/program.js";

/** What a shell reports for a program that SIGINT ended. */
const INTERRUPTED = 130;

interface Destination {
  format: ReportFormat;
  file: string;
  /** Other commands of the same step write to a job summary too. */
  shared?: boolean;
}

/** Runs something that judges, delivers its report, and sets the exit status. No report may replace one of `inputs`. */
export async function deliverReport(
  flags: ReportFlags,
  inputs: readonly (string | undefined)[],
  judge: () => Promise<Report>,
): Promise<void> {
  const { stdout, env } = process;
  const destinations: Destination[] = [...(flags.report ?? [])];
  if (flags.format === "github" && env.GITHUB_STEP_SUMMARY)
    destinations.push({ format: "markdown", file: env.GITHUB_STEP_SUMMARY, shared: true });
  checkDestinations(destinations, inputs);

  const report = await judge();
  const look = { program: shortName(), workspace: env.GITHUB_WORKSPACE };
  const color = stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  stdout.write(formatReport(report, { ...look, format: flags.format, color, columns: stdout.columns || undefined }));
  process.exitCode = report.interrupted ? INTERRUPTED : report.verdict === "pass" ? 0 : 1;
  // One file that can't be written must not cost the others.
  const problems = destinations.flatMap(({ format, file, shared }) => {
    const text = formatReport(report, { ...look, format });
    return problemWith(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      if (shared) appendFileSync(file, `${text}\n`);
      else writeFileSync(file, text);
    });
  });
  if (problems.length > 0) throw new InputError(problems.join(" "));
}

/** The files that a subject's command names, such as its source. */
export function filesOf(command: readonly string[], cwd = "."): string[] {
  return command.map((word) => resolve(cwd, word)).filter((file) => existsSync(file));
}

function checkDestinations(destinations: Destination[], inputs: readonly (string | undefined)[]): void {
  const taken = new Map(inputs.flatMap((file) => (file ? [[identityOf(file), "this command reads it"]] : [])));
  for (const { file } of destinations) {
    const [problem] = problemWith(file, () => {
      assertWritable(file);
      const identity = identityOf(file);
      if (identity !== undefined && taken.has(identity)) throw new Error(`${taken.get(identity)}. Choose another name`);
      taken.set(identity, "another report goes there");
    });
    if (problem !== undefined) throw new InputError(problem);
  }
}

/** Returns a key that is equal for two names of one file. It is undefined for a device, a pipe or a missing file. */
function identityOf(file: string): string | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() === false ? undefined : realPathOf(file);
  } catch {
    return undefined;
  }
}

function problemWith(file: string, act: () => void): string[] {
  try {
    act();
    return [];
  } catch (error) {
    return [`Can't write the report ${file}: ${causeOf(error)}.`];
  }
}
