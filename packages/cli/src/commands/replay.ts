import type { Command } from "commander";
import { addLaunchFlags, addReportFlags, type LaunchFlags, passEnvOption, type ReportFlags } from "../base/flags.js";
import { interruptibly } from "../base/interrupt.js";

export function defineReplay(program: Command): void {
  const replayCommand = program
    .command("replay")
    .description("run a saved failure again")
    .usage("[options] <file> [-- <command...>]")
    .argument("<file>", "a replay file that a check saved")
    .argument("[command...]", "the worker or driver to run; without it, the command in the file is run");
  addReportFlags(addLaunchFlags(replayCommand).addOption(passEnvOption())).action(
    (file: string, given: string[], flags: ReportFlags & LaunchFlags) =>
      interruptibly(async (signal) => {
        const { replay } = await import("@turnwire/conformance");
        const { printable, quoted } = await import("@turnwire/conformance/internal");
        const { deliverReport, filesOf } = await import("../output/reports.js");
        const onStart = (command: readonly string[]): void => {
          if (flags.format === "text")
            process.stdout.write(`Replaying against: ${printable(command.map(quoted).join(" "))}\n\n`);
        };
        const command = given.length > 0 ? given : undefined;
        await deliverReport(flags, [file, ...filesOf(given, flags.cwd)], () =>
          replay(file, { ...flags, command, timeoutMs: flags.timeout, signal, onStart }),
        );
      }),
  );
}
