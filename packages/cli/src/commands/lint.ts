import type { LintOptions } from "@turnwire/conformance";
import { type Command, Option } from "commander";
import { addReportFlags, addVerdictFlags, type ReportFlags, type VerdictFlags } from "../base/flags.js";

type Flags = ReportFlags & VerdictFlags & Pick<LintOptions, "side">;

const SIDES = ["worker", "host", "acp-agent", "acp-client", "both"];

export function defineLint(program: Command): void {
  const command = program
    .command("lint")
    .description("judge recorded transcripts")
    .argument("<file...>", "transcripts, folders of them, or bare logs of messages; - is standard input")
    .addOption(new Option("--side <side>", "whom to judge (default: the worker, or both sides of ACP)").choices(SIDES));
  addReportFlags(addVerdictFlags(command)).action(async (files: string[], flags: Flags) => {
    const [{ lint }, { logsIn }, { deliverReport }] = await Promise.all([
      import("@turnwire/conformance"),
      import("@turnwire/conformance/internal"),
      import("../output/reports.js"),
    ]);
    const inputs = files.map((file) => (file === "-" ? { name: "standard input", stream: process.stdin } : file));
    const read = files.filter((file) => file !== "-").flatMap(logsIn);
    await deliverReport(flags, [...read, flags.baseline], () => lint(inputs, { ...flags, timeoutMs: flags.timeout }));
  });
}
