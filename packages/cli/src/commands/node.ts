import type { Command } from "commander";
import { addNatsFlags, configOption, formatOption, parseDuration, parseWholeNumber } from "../base/flags.js";

export function defineNode(program: Command): void {
  const node = program
    .command("node")
    .description("offer this machine's slots to a host, for the agents of the config, until it is interrupted");
  addNatsFlags(node)
    .option("--name <name>", "the node's name, which ps shows (default: the machine's name)")
    .option("--slots <count>", "how many workers it runs at once (default: 8)", parseWholeNumber)
    .option(
      "--drain <duration>",
      "when interrupted, how long to wait before running turns are killed (default: 20m)",
      parseDuration,
    )
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("../supervise/node.js")).node(flags));
}
