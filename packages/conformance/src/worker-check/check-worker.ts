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
import { Secrets } from "../secrets/secrets.js";
import { batchScenarios, orderForBatching } from "./batches.js";
import { generateScenarios } from "./generate/index.js";
import { liveResults, WORKER_SCENARIOS } from "./live-results.js";
import { suits } from "./needs.js";
import { type Probed, probe } from "./probe.js";
import { checkPrompts, productionScenario } from "./production/prompts.js";
import { runProduction } from "./production/run-production.js";
import { summarize } from "./production/summary.js";

const DEFAULTS = { runs: 100, shrinkMs: 6000, jobs: Math.min(16, 4 * availableParallelism()) };

/** Checks a live worker against the rules. Rejects with an `InputError` only if it can't judge at all. */
export async function checkWorker(options: CheckWorkerOptions): Promise<Report> {
  return new Secrets(options).maskAll(await examineWorker(options, { searchOnly: false }));
}

export async function examineWorker(
  options: CheckWorkerOptions,
  { searchOnly }: Pick<Plan, "searchOnly">,
): Promise<Report> {
  const selection = new Selection(options);
  const plan = planOf(options, DEFAULTS, searchOnly);
  checkPrompts(options);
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
    const ordinary =
      probed.ready && !searchOnly && !base.signal.aborted
        ? await runProduction(context, productionScenario(options, probed.capabilities))
        : undefined;
    if (ordinary !== undefined) search.add(ordinary, "the ordinary prompts", 0);
    const summary = ordinary && summarize(ordinary, context, options.callTool);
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
    warnings.push(...probeWarnings(options.scripts, probed));
    const unserved = [...new Set([...model.unserved, ...(ordinary?.unserved ?? [])])];
    if (unserved.length > 0)
      warnings.push(`The loopback model answered with 404, as it doesn't serve: ${unserved.join(", ")}.`);
    if (options.replayDir !== undefined) {
      const selected = results.filter(({ id }) => selection.includes(id));
      const common = { seed: plan.seed, timeoutMs: base.timeoutMs, subject: base.target };
      const own = { format: "turnwire-replay", transport: base.target.transport, scripts } as const;
      warnings.push(...saveReplays(options.replayDir, selected, violated, common, own));
    }
    const interrupted = base.signal.aborted;
    const reasons = interrupted
      ? ["The check was interrupted, so this report is partial."]
      : [...(summary?.reasons ?? []), ...probeReasons(options.scripts, probed)];
    return {
      ...conclude(results, selection, { live: true, reasons, warnings }),
      seed: plan.seed,
      transport: base.target.transport,
      scripts,
      ...(summary && { production: summary.production }),
      scenarios,
      ...(interrupted && { interrupted }),
    };
  } finally {
    await model.close();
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

function probeWarnings(pinned: ScriptMode | undefined, { scripts, ready, answer }: Probed): string[] {
  if (pinned !== undefined || scripts !== "none" || !ready) return [];
  return [`The worker did not act out the probe's script: its turn ${answer}.`];
}

function probeReasons(pinned: ScriptMode | undefined, { scripts, ready, answer }: Probed): string[] {
  if (pinned === undefined || pinned === "none" || pinned === scripts || !ready) return [];
  const found = {
    none: `did not act out the probe's script: its turn ${answer}`,
    model: "gave it to the loopback model",
    scripted: "acted it out without the loopback model",
  };
  return [`Scripts are pinned to "${pinned}", but the worker ${found[scripts]}.`];
}
