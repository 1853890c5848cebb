import { type Command, Option } from "commander";
import type { Language } from "../init/languages.js";

export function defineInit(program: Command): void {
  const languages: Language[] = ["ts", "python", "go"];
  program
    .command("init")
    .description("start a project")
    .command("worker")
    .description("write a small worker that passes, with its CI workflow")
    .argument("[folder]", "where to write it; nothing there is overwritten", ".")
    .addOption(new Option("--lang <language>", "its language").choices(languages).makeOptionMandatory())
    .action(async (folder: string, { lang }: { lang: Language }) => {
      const { initWorker } = await import("../init/worker.js");
      process.stdout.write(initWorker(lang, folder));
    });
}
