import type { Command } from "commander";

export function defineReference(program: Command): void {
  program
    .command("reference")
    .description("run a reference subject")
    .command("worker")
    .description("a worker that follows every rule: it acts out scripts, and repeats any other prompt")
    .action(async () => void (await import("../reference-worker.js")));
}
