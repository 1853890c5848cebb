import type { Command } from "commander";

export function defineWorkerExec(worker: Command): void {
  worker
    .command("exec")
    .description("run a command once for each turn: the prompt in, its output out")
    .usage("-- <command...>")
    .argument(
      "<command...>",
      "the program and its arguments. The prompt is its input, or replaces an argument {prompt}",
    )
    .passThroughOptions()
    .action(async (command: string[]) => (await import("@turnwire/runtime/exec")).serveCommand(command));
}
