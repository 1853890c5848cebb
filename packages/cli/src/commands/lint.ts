import type { Command } from "commander";
import { addReportFlags, addVerdictFlags, type ReportFlags, type VerdictFlags } from "../flags.js";

export function defineLint(program: Command): void {
  const command = program
    .command("lint")
    .description("judge recorded transcripts")
    .argument("<file...>", "transcripts, folders of them, or bare logs of envelopes; - is standard input");
  addReportFlags(addVerdictFlags(command)).action(async (files: string[], flags: ReportFlags & VerdictFlags) => {
    const [{ lint }, { deliverReport }] = await Promise.all([
      import("@turnwire/conformance"),
      import("../output/reports.js"),
    ]);
    const inputs = files.map((file) => (file === "-" ? { name: "standard input", stream: process.stdin } : file));
    await deliverReport(flags, () => lint(inputs, { ...flags, timeoutMs: flags.timeout }));
  });
}
