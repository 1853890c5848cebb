import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { defineCheck } from "./commands/check.js";
import { defineInit } from "./commands/init.js";
import { defineLint } from "./commands/lint.js";
import { defineMcp } from "./commands/mcp.js";
import { defineNode } from "./commands/node.js";
import { defineReference } from "./commands/reference.js";
import { defineReplay } from "./commands/replay.js";
import { defineRules } from "./commands/rules.js";
import { defineSchema } from "./commands/schema.js";
import { defineSupervision } from "./commands/supervision.js";
import { defineTap } from "./commands/tap.js";
import { defineWorker } from "./commands/worker.js";
import { takeSubjectsFromConfig } from "./config/subjects.js";

/** The exit status when the command itself could not be done. Status 1 means that the subject or the turn failed. */
const CANNOT_JUDGE = 2;

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const program = new Command("turnwire")
  .description("Run AI subagents under a durable supervisor, and check workers and hosts against its protocol.")
  .version(version)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (text, write) =>
      write(
        `turnwire: ${text
          .replace(/^error: /, "")
          .trim()
          .replace(/\n/g, " ")}\n`,
      ),
  })
  .addHelpText(
    "after",
    `
Start with: turnwire check worker -- python3 worker.py
        or: turnwire run "Review the diff" -- python3 worker.py
Exit status: 0 passed, 1 the subject or the turn failed, 2 it could not be judged or done.`,
  );
const checking = [defineCheck, defineLint, defineReplay, defineTap, defineRules, defineSchema, defineReference];
for (const define of [
  defineInit,
  ...checking,
  defineSupervision,
  defineNode,
  defineWorker,
  defineMcp,
  takeSubjectsFromConfig,
])
  define(program);

// A reader such as `head` may go away before the report has been written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`turnwire: Can't write to standard output: ${error.message}\n`);
  process.exitCode = CANNOT_JUDGE;
});
// The terminal may be closed, or standard error may go to the same reader. The command still has to clean up.
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : CANNOT_JUDGE;
  } else {
    const { InputError, printable } = await import("@turnwire/conformance/internal");
    // The runtime's class is not imported for this, since most commands never load the runtime.
    const text =
      error instanceof InputError || (error instanceof Error && error.name === "HostError")
        ? printable(error.message)
        : `This is a fault in turnwire itself.\n${(error as Error).stack}`;
    process.stderr.write(`turnwire: ${text}\n`);
    process.exitCode = CANNOT_JUDGE;
  }
}
