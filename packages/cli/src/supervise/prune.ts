import { lenientSetupOf } from "../config/host-options.js";
import type { StateFlags } from "../flags.js";
import { json } from "../output/json.js";
import { counted, print } from "../output/text.js";
import { changing, hasStore } from "./reach.js";

export async function prune(flags: StateFlags & { olderThan: number }): Promise<void> {
  const setup = lenientSetupOf(flags);
  const removed = hasStore(setup)
    ? await changing(setup, ({ host }) => host.prune({ olderThanMs: flags.olderThan }))
    : [];
  await print(flags.format === "json" ? json({ removed }) : `Removed ${counted(removed.length, "agent")}.\n`);
}
