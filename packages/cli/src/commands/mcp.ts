import { type Command, Option } from "commander";
import { append, configOption, parseDuration, parseWholeNumber, stateDirOption } from "../base/flags.js";

export function defineMcp(program: Command): void {
  program
    .command("mcp")
    .description("give an MCP client the config's agents as subagents, on standard input and output")
    .option("--id <id>", "the coordinator that owns the tasks, and their session", "mcp")
    .option("--agent <name>", "offer this agent of the config; repeatable (default: all)", append)
    .option("--deny-tool <name>", "deny a tool to the client and to every task; repeatable", append)
    .option(
      "--token-budget <tokens>",
      "the total number of tokens that the coordinator's tasks may use",
      parseWholeNumber,
    )
    .addOption(
      new Option("--max-wait <duration>", "the longest that a call waits; keep it under the client's timeout")
        .argParser(parseDuration)
        .default(50_000, "50s"),
    )
    .addOption(stateDirOption())
    .addOption(configOption())
    .action(async (flags) => (await import("../supervise/mcp.js")).mcp(flags, program.version() ?? ""));
}
