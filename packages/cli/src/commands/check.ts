import { type Command, Option } from "commander";
import {
  addLaunchFlags,
  addReportFlags,
  addVerdictFlags,
  type LaunchFlags,
  parseWholeNumber,
  type ReportFlags,
  type VerdictFlags,
} from "../flags.js";
import { interruptibly } from "../interrupt.js";
import { showProgress } from "../output/progress.js";

interface Flags extends ReportFlags, VerdictFlags, LaunchFlags {
  seed?: number;
  runs?: number;
  jobs?: number;
  scripts?: "scripted" | "model" | "none";
  replayDir: string;
}

const PLACEHOLDERS = `
In the command and in --env values, these are replaced: {agent_id} {transport} {inbox} {state_dir}
{max_turns} {lifetime_turns} {current_run_turns} {heartbeat_ms} {max_output_bytes} {max_output_lines}
{epoch}, and {model_url}, the address of a loopback model that acts out the kit's scripts.`;

export function defineCheck(program: Command): void {
  const worker = program
    .command("check")
    .description("check a live subject")
    .command("worker")
    .description("start a worker many times, and find the rules that it breaks")
    .usage("[options] -- <command...>")
    .argument("[command...]", "the worker's program and its arguments")
    .option("--seed <number>", "repeat the sequences of an earlier check", parseWholeNumber)
    .option(
      "--runs <number>",
      "how many sequences to generate (default: 100, but stop early to finish within 20 s)",
      parseWholeNumber,
    )
    .option("--jobs <number>", "how many workers run at once (default: 4 for each core, 16 at most)", parseWholeNumber)
    .addOption(
      new Option("--scripts <way>", "fail unless the worker meets scripts in this way").choices([
        "scripted",
        "model",
        "none",
      ]),
    )
    .option("--replay-dir <folder>", "where failures are saved", ".turnwire/replays")
    .addHelpText("after", PLACEHOLDERS);
  addReportFlags(addVerdictFlags(addLaunchFlags(worker))).action((command: string[], flags: Flags) =>
    interruptibly(async (signal) => {
      const [{ checkWorker }, { deliverReport }] = await Promise.all([
        import("@turnwire/conformance"),
        import("../output/reports.js"),
      ]);
      const progress = showProgress(flags.format);
      const options = { ...flags, command, timeoutMs: flags.timeout, signal, onProgress: progress.update };
      await deliverReport(flags, () => checkWorker(options).finally(progress.clear));
    }),
  );
}
