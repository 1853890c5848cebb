import { availableParallelism } from "node:os";
import type { Report, Scenario, ScriptMode } from "@turnwire/protocol/files";
import type { Context } from "../live/context.js";
import { explore, type Plan, planOf } from "../live/explore.js";
import { type CheckWorkerOptions, openContext } from "../live/options.js";
import { saveReplays } from "../live/replay-file.js";
import { Search } from "../live/search.js";
import { conclude } from "../report/conclude.js";
import { Selection } from "../report/selection.js";
import { RULES } from "../rules/index.js";
import { batchScenarios, orderForBatching } from "./batches.js";
import { generateScenarios } from "./generate/index.js";
import { liveResults, WORKER_SCENARIOS } from "./live-results.js";
import { suits } from "./needs.js";
import { type Probed, probe } from "./probe.js";

const DEFAULTS = { runs: 100, shrinkMs: 6000, jobs: Math.min(16, 4 * availableParallelism()) };

/** Checks a live worker against the rules. Rejects with an `InputError` only if it can't judge at all. */
export function checkWorker(options: CheckWorkerOptions): Promise<Report> {
  return examineWorker(options, { searchOnly: false });
}

export async function examineWorker(
  options: CheckWorkerOptions,
  { searchOnly }: Pick<Plan, "searchOnly">,
): Promise<Report> {
  const selection = new Selection(options);
  const plan = planOf(options, DEFAULTS, searchOnly);
  const { context: base, model } = await openContext(options, options.scripts);
  try {
    const search = new Search(
      WORKER_SCENARIOS,
      (rule) => selection.includes(rule),
      plan.shrinkMs,
      (rule) => selection.counts(rule),
    );
    const onRecord: Context["onRecord"] = (record) => {
      if (record.from === "os" && record.event === "spawn") plan.onProgress(0, plan.runs);
    };
    const probed = await probe({ ...base, onRecord }, model);
    search.add(probed.outcome, "the first turn", 0);
    const scripts = options.scripts === "none" ? "none" : probed.scripts;
    const context = { ...base, scripts, streams: probed.streams };
    const { transport } = base.target;
    const directed = orderForBatching(directedScenarios(selection, scripts, probed.capabilities), transport);
    const generated = generateScenarios(plan.seed, plan.runs, probed.capabilities, transport);
    const { scenarios, warnings } = probed.ready
      ? await explore(context, search, plan, {
          directed: () => directed.splice(0),
          generated,
          batch: (scenarios) => batchScenarios(scenarios, transport),
        })
      : { scenarios: { directed: 0, generated: 0 }, warnings: [] };

    const { violated, results } = liveResults(search.findings, { ...probed, scripts });
    if (options.replayDir !== undefined) {
      const selected = results.filter(({ id }) => selection.includes(id));
      const common = { seed: plan.seed, timeoutMs: base.timeoutMs, subject: base.target };
      const own = { format: "turnwire-replay", transport: base.target.transport, scripts } as const;
      warnings.push(...saveReplays(options.replayDir, selected, violated, common, own));
    }
    const interrupted = base.signal.aborted;
    const reasons = interrupted
      ? ["The check was interrupted, so this report is partial."]
      : probeReasons(options.scripts, probed);
    return {
      ...conclude(results, selection, { live: true, reasons, warnings }),
      seed: plan.seed,
      transport: base.target.transport,
      scripts,
      scenarios,
      ...(interrupted && { interrupted }),
    };
  } finally {
    await model?.close();
  }
}

/** Each distinct scenario of the selected rules. */
function directedScenarios(selection: Selection, scripts: ScriptMode, capabilities: readonly unknown[]): Scenario[] {
  const distinct = new Map<string, Scenario>();
  // The rules for stopping come last, and have the longest waits. Those should run beside the rest, not after it.
  const stopping = (id: string): number => Number(id === "shutdown:exits" || id.startsWith("exit:"));
  for (const rule of RULES.toSorted((a, b) => stopping(b.id) - stopping(a.id))) {
    if (!selection.includes(rule.id) || (rule.needsScripts && scripts === "none")) continue;
    if (rule.capability !== undefined && !capabilities.includes(rule.capability)) continue;
    for (const scenario of rule.scenarios) {
      if (suits(scenario, capabilities)) distinct.set(JSON.stringify(scenario), scenario);
    }
  }
  return [...distinct.values()];
}

function probeReasons(pinned: ScriptMode | undefined, { scripts, ready }: Probed): string[] {
  if (pinned === undefined || pinned === "none" || pinned === scripts || !ready) return [];
  const found = {
    none: "did not act out the probe's script",
    model: "gave it to the loopback model",
    scripted: "acted it out without the loopback model",
  };
  return [`Scripts are pinned to "${pinned}", but the worker ${found[scripts]}.`];
}
