import type { Command } from "commander";

const ACP_SCRIPTS = `
A script is a list of steps, which "turnwire schema acp-script" describes. A prompt can hold one:
turnwire:[{"say":"Hello"},{"tool":"Delete the folder","ask":true},{"hold":true}]`;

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
  reference
    .command("acp-agent")
    .description("an ACP agent for the tests of a client: it acts out scripts, and repeats any other prompt")
    .option("--script <file>", "act out this script for each prompt that holds none")
    .option("--state-dir <folder>", "keep sessions here, and offer session/load, session/resume and session/close")
    .option("--login", "open no session until the client has called authenticate")
    .addHelpText("after", ACP_SCRIPTS)
    .action(async (flags) => {
      const { serveReferenceAgent } = await import("@turnwire/conformance/internal");
      await serveReferenceAgent({ ...flags, version: program.version() ?? "" });
    });
}
