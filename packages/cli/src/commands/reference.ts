import type { Command } from "commander";

export function defineReference(program: Command): void {
  const reference = program.command("reference").description("run a reference subject");
  reference
    .command("worker")
    .description("a worker that follows every rule: it acts out scripts, and repeats any other prompt")
    .action(async () => void (await import("../reference/worker.js")));
  reference
    .command("host")
    .description("the driver of the reference runtime, for check host")
    .option("--nats <url>", "run the workers on a node, through this server; it leaves a namespace for each scenario")
    .action(async ({ nats }) => {
      const fleet = nats === undefined ? undefined : (await import("../reference/fleet.js")).throughNats(nats);
      await (await import("../reference/host.js")).drive(fleet);
    });
}
