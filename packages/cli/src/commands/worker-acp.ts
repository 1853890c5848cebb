import { type Command, Option } from "commander";
import { parseDuration, parseVariable } from "../base/flags.js";

export function defineWorkerAcp(worker: Command): void {
  worker
    .command("acp")
    .description("run an agent that speaks the Agent Client Protocol")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the agent, with the arguments that start its ACP mode")
    .passThroughOptions()
    .addOption(
      new Option(
        "--permissions <answer>",
        "how to answer the agent's requests for permission; with ask, a person decides",
      )
        .choices(["ask", "allow", "deny"])
        .default("ask"),
    )
    .option("--mode <id>", "one of the agent's modes, such as plan")
    .option("--set <id=value>", "set one of the agent's config options, such as model; repeatable", parseVariable)
    .option("--auth <id>", "one of the agent's login methods that needs no person")
    .addOption(
      new Option("--start-timeout <duration>", "the time that the agent has to open its session")
        .argParser(parseDuration)
        .default(60_000, "60s"),
    )
    .action(async (command: string[], { startTimeout, ...flags }) => {
      const { serveAcp } = await import("@turnwire/runtime/acp");
      await serveAcp({ ...flags, command, startMs: startTimeout, version: worker.parent?.version() });
    });
}
