import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { configOption } from "../base/flags.js";
import { configFile } from "./file.js";

/** Lets each `check` command take from the config whatever the command line leaves out. */
export function takeSubjectsFromConfig(program: Command): void {
  for (const check of program.commands.find((command) => command.name() === "check")?.commands ?? []) {
    check.addOption(configOption()).hook("preAction", async () => {
      const file = configFile(check.opts().config);
      if (file === undefined) return;
      const { subjects, folder } = (await import("./read.js")).readConfig(file);
      const { command, ...options } = subjects?.[check.name() as keyof typeof subjects] ?? {};
      const given: string[] = check.processedArgs[0];
      if (given.length === 0 && command !== undefined) {
        given.push(...command);
        options.cwd ??= ".";
      }
      if (options.cwd !== undefined) options.cwd = resolve(folder, options.cwd);
      if (options.baseline !== undefined) options.baseline = relative(".", resolve(folder, options.baseline));
      if (options.env !== undefined) check.setOptionValue("env", { ...options.env, ...check.opts().env });
      for (const [name, value] of Object.entries(options)) {
        if (check.getOptionValueSource(name) !== "cli" && name !== "env")
          check.setOptionValueWithSource(name, value, "config");
      }
    });
  }
}
