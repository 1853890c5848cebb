import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { defineCheck } from "./commands/check.js";
import { defineLint } from "./commands/lint.js";
import { defineReference } from "./commands/reference.js";
import { defineReplay } from "./commands/replay.js";
import { defineRules } from "./commands/rules.js";
import { defineSchema } from "./commands/schema.js";
import { defineTap } from "./commands/tap.js";

/** We could not judge, as opposed to 1: the subject failed. */
const CANNOT_JUDGE = 2;

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const program = new Command("turnwire")
  .description("Check AI subagent workers against the turnwire protocol.")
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
    "\nStart with: turnwire check worker -- python3 worker.py\nExit status: 0 passed, 1 the subject failed, 2 it could not be judged.",
  );
for (const define of [defineCheck, defineLint, defineReplay, defineTap, defineRules, defineSchema, defineReference])
  define(program);

// A reader such as `head` may go away before the report has been written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`turnwire: Can't write to standard output: ${error.message}\n`);
  process.exitCode = CANNOT_JUDGE;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : CANNOT_JUDGE;
  } else {
    const { InputError, printable } = await import("@turnwire/conformance/internal");
    const text =
      error instanceof InputError
        ? printable(error.message)
        : `This is a fault in turnwire itself.\n${(error as Error).stack}`;
    process.stderr.write(`turnwire: ${text}\n`);
    process.exitCode = CANNOT_JUDGE;
  }
}
