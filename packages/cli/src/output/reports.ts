import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatReport, type Report } from "@turnwire/conformance";
import { causeOf, InputError } from "@turnwire/conformance/internal";
import type { Format, ReportFlags } from "../flags.js";
import { json } from "./json.js";

/** What a shell reports for a program that SIGINT ended. */
const INTERRUPTED = 130;

/** Runs something that judges, delivers its report, and sets the exit status. */
export async function deliverReport(flags: ReportFlags, judge: () => Promise<Report>): Promise<void> {
  const files = flags.report ?? [];
  for (const { file } of files) writing(file, () => assertWritable(file));
  const report = await judge();
  const { stdout, env } = process;
  const color = stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  stdout.write(render(report, flags.format, color, stdout.columns));
  process.exitCode = report.interrupted ? INTERRUPTED : report.verdict === "pass" ? 0 : 1;
  for (const { format, file } of files) {
    writing(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, render(report, format, false, undefined));
    });
  }
}

function render(report: Report, format: Format, color: boolean, columns: number | undefined): string {
  if (format === "json") return json(report);
  return formatReport(report, { color, columns: columns || undefined, program: process.env.TURNWIRE_PROGRAM });
}

function assertWritable(file: string): void {
  let nearest = resolve(file);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const isFile = nearest === resolve(file);
  if (statSync(nearest).isDirectory() === isFile)
    throw Object.assign(new Error(), { code: isFile ? "EISDIR" : "ENOTDIR" });
  accessSync(nearest, constants.W_OK);
}

function writing(file: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw new InputError(`Can't write the report ${file}: ${causeOf(error)}.`);
  }
}
