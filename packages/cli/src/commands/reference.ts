import type { Command } from "commander";

export function defineReference(program: Command): void {
  const reference = program.command("reference").description("run a reference subject");
  reference
    .command("worker")
    .description("a worker that follows every rule: it acts out scripts, and repeats any other prompt")
    .action(async () => void (await import("../reference-worker.js")));
  reference
    .command("host")
    .description("the driver of the reference runtime, for check host")
    .action(async () => void (await import("../reference-host.js")));
}
