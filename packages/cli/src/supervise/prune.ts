import { HostError, type PruneObstacle, type SkippedAgent } from "@turnwire/runtime";
import type { StateFlags } from "../base/flags.js";
import { lenientSetupOf } from "../config/host-options.js";
import { json } from "../output/json.js";
import { counted, print, printNotice, safeText } from "../output/text.js";
import { hasStore, withHost } from "./host-access.js";

const WEEK_MS = 7 * 24 * 3_600_000;

const ADVICE: Record<PruneObstacle, string> = {
  active: "it has a worker or an open turn. Stop it first.",
  recent: "it has changed within --older-than.",
  has_children: "it has a child that stays.",
  outcome_not_taken: "its parent has not taken its outcome. Stop the parent first.",
  has_worktree: "it has a worktree. Stop it first, or give --force to delete that work.",
  patch_not_applied: "its patch is not applied. Run turnwire apply, or give --force to delete that work.",
};

interface PruneFlags extends StateFlags {
  olderThan?: number;
  dryRun?: boolean;
  force?: boolean;
}

export async function prune(agentId: string | undefined, flags: PruneFlags): Promise<void> {
  const setup = lenientSetupOf(flags);
  const { dryRun, force, olderThan: olderThanMs = agentId === undefined ? WEEK_MS : undefined } = flags;
  const skipped: SkippedAgent[] = [];
  const options = { olderThanMs, agentId, dryRun, force, onSkip: (agent: SkippedAgent) => void skipped.push(agent) };
  if (agentId !== undefined && !hasStore(setup)) {
    throw new HostError("unknown_agent", `There is no agent ${JSON.stringify(agentId)}.`);
  }
  const removed = hasStore(setup) ? await withHost(setup, ({ host }) => host.prune(options)) : [];
  if (agentId !== undefined && !removed.includes(agentId)) process.exitCode = 1;
  if (flags.format === "json") return void (await print(json({ removed, ...(skipped.length > 0 && { skipped }) })));
  for (const { agentId: id, reason } of skipped) printNotice(`${id} stays: ${ADVICE[reason]}`);
  const names = dryRun ? removed.map((id) => `  ${safeText(id)}\n`).join("") : "";
  await print(`${dryRun ? "Would remove" : "Removed"} ${counted(removed.length, "agent")}.\n${names}`);
}
