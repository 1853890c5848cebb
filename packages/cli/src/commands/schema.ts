import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Command } from "commander";

const CONFIG = new URL("../../config.schema.json", import.meta.url);

export function defineSchema(program: Command): void {
  program
    .command("schema")
    .description("list the JSON Schemas, or print one")
    .argument("[name]", "such as envelope, launch, turn.result or config; bundle is for code generators")
    .action((name: string | undefined, _flags: unknown, command: Command) => {
      const folder = dirname(createRequire(import.meta.url).resolve("@turnwire/protocol/schemas/v1/envelope.json"));
      const files = new Map<string, string | URL>([
        ...readdirSync(folder).map((file): [string, string] => [file.replace(/\.json$/, ""), join(folder, file)]),
        ["bundle", `${folder}.bundle.json`],
        ["config", CONFIG],
      ]);
      const names = [...files.keys()].sort();
      const file = files.get(name?.replace(/\.json$/, "") ?? "");
      if (name === undefined) process.stdout.write(`${names.join("\n")}\n`);
      else if (file === undefined)
        command.error(`There is no schema ${JSON.stringify(name)}. There are: ${names.join(", ")}.`);
      else process.stdout.write(readFileSync(file));
    });
}
