import { inspect } from "@turnwire/runtime/internal";
import type { StateFlags } from "../base/flags.js";
import { lenientSetupOf } from "../config/host-options.js";
import { json } from "../output/json.js";
import { counted, print, printNotice, safeText } from "../output/text.js";
import { noSuchAgent } from "./host-access.js";

/** Merges an agent's patch into the user's files. It reads the store directly, so it works with or without a host. */
export async function apply(agentId: string, flags: StateFlags): Promise<void> {
  const setup = lenientSetupOf(flags);
  const store = inspect(setup.stateDir);
  const result = await store?.applyPatch(agentId, process.cwd()).finally(() => store.close());
  if (result === undefined) throw noSuchAgent(agentId, setup);
  const { directory, changed, conflicts, undone, keptFiles } = result;
  if (conflicts.length > 0) process.exitCode = 1;
  if (flags.format === "json") return void (await print(json(result)));
  const place = safeText(directory);
  if (conflicts.length > 0) {
    await print(`Nothing was applied, because the patch conflicts with ${place} in:\n${listOf(conflicts)}`);
    printNotice(
      "Undo your changes to those files and apply again, or merge by hand from the patch that turnwire ps --all shows.",
    );
  } else if (changed.length === 0)
    await print(`There is nothing to apply: the agent has no changes that are new to ${place}.\n`);
  else await print(`Changed ${counted(changed.length, "file")} in ${place}:\n${listOf(changed)}`);
  if (undone !== undefined) {
    await print(`Left out, because you undid the agent's changes to them:\n${listOf(undone)}`);
    printNotice("To get those changes back, apply again.");
  }
  if (keptFiles !== undefined) printNotice(`The agent's files that git doesn't store are in ${keptFiles}`);
}

function listOf(names: string[]): string {
  return names.map((name) => `  ${safeText(name).replaceAll("\n", "\\n")}\n`).join("");
}
