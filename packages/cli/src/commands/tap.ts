import type { Command } from "commander";
import type { TapFlags } from "../tap/tap.js";

export function defineTap(program: Command): void {
  program
    .command("tap")
    .description("stand in for a worker or an ACP agent, pass everything through, and record a transcript")
    .usage("-o <file> [options] -- <command...>")
    .argument("<command...>", "the worker's or agent's program and its arguments")
    .requiredOption("-o, --output <file>", "the transcript; a folder gets one file for each launch")
    .option("--redact", "mask prompts, output and tool contents")
    .option("--inbox <path>", "the worker's inbox, for a host that doesn't set TURNWIRE_LAUNCH")
    .action(async (command: string[], flags: TapFlags) => (await import("../tap/tap.js")).tap(command, flags));
}
