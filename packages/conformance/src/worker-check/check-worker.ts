import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import type { Report, Scenario, ScriptMode } from "@turnwire/protocol/files";
import { conclude } from "../report/conclude.js";
import { Selection } from "../report/selection.js";
import { RULES } from "../rules/index.js";
import type { Context } from "./context.js";
import { generateScenarios } from "./generate.js";
import { liveResults } from "./live-results.js";
import { type CheckWorkerOptions, openContext, wholeNumber } from "./options.js";
import { type Probed, probe } from "./probe.js";
import { saveReplays } from "./replay-file.js";
import { Search } from "./search.js";

const DEFAULT_RUNS = 100;
/** Unless `runs` is given, nothing new starts after this, so that a verdict comes within 20 s. */
const BUDGET_MS = 17_000;
const SHRINK_MS = 6000;
/** Someone who gives `runs` wants a thorough check more than a quick one. */
const PATIENT_SHRINK_MS = 60_000;
/** Even a slow worker gets this many generated sequences, unless it has failed. */
const MIN_RUNS = 10;

/** Checks a live worker against the rules. Rejects with an `InputError` only if it can't judge at all. */
export async function checkWorker(options: CheckWorkerOptions): Promise<Report> {
  const selection = new Selection(options);
  const plan: Plan = {
    seed: wholeNumber("The seed", options.seed ?? randomInt(2 ** 31), 0, 2 ** 32 - 1),
    runs: wholeNumber("The number of runs", options.runs ?? DEFAULT_RUNS, 0, 1_000_000),
    jobs: wholeNumber("The number of jobs", options.jobs ?? Math.min(16, 4 * availableParallelism()), 1, 256),
    deadline: options.runs === undefined ? performance.now() + BUDGET_MS : Number.POSITIVE_INFINITY,
    onProgress: (finished, planned) => options.onProgress?.({ seed: plan.seed, finished, planned }),
  };
  const { context: base, model } = await openContext(options, options.scripts);
  try {
    const search = new Search(
      (rule) => selection.includes(rule),
      options.runs === undefined ? SHRINK_MS : PATIENT_SHRINK_MS,
    );
    const onRecord: Context["onRecord"] = (record) => {
      if (record.from === "os" && record.event === "spawn") plan.onProgress(0, plan.runs);
    };
    const probed = await probe({ ...base, onRecord }, model);
    search.add(probed.outcome, "the first turn", 0);
    const scripts = options.scripts === "none" ? "none" : probed.scripts;
    const context = { ...base, scripts, streams: probed.streams };
    const { scenarios, warnings } = probed.ready
      ? await explore(
          context,
          search,
          directedScenarios(selection, scripts, probed.capabilities),
          plan,
          probed.capabilities,
        )
      : { scenarios: { directed: 0, generated: 0 }, warnings: [] };

    const { violated, results } = liveResults(search.findings, { ...probed, scripts });
    if (options.replayDir !== undefined) {
      const selected = results.filter(({ id }) => selection.includes(id));
      warnings.push(...saveReplays(options.replayDir, selected, violated, context, plan.seed));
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

interface Plan {
  seed: number;
  runs: number;
  jobs: number;
  deadline: number;
  onProgress(finished: number, planned: number): void;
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
      distinct.set(JSON.stringify(scenario), scenario);
    }
  }
  return [...distinct.values()];
}

async function explore(
  context: Context,
  search: Search,
  directed: Scenario[],
  plan: Plan,
  capabilities: readonly unknown[],
): Promise<Pick<Report, "scenarios" | "warnings">> {
  const late = (): boolean => performance.now() > plan.deadline;
  // A worker that has failed gets no more time than the budget, even for the scenarios that are under way.
  const enough = new AbortController();
  const watch = setInterval(() => late() && search.failed && enough.abort(), 100);
  const bounded = { ...context, signal: AbortSignal.any([context.signal, enough.signal]) };
  let finished = 0;
  const count = (): void => plan.onProgress(++finished, directed.length + plan.runs);
  function* inTime(): Generator<Scenario> {
    let made = 0;
    for (const scenario of generateScenarios(plan.seed, plan.runs, capabilities)) {
      if (made++ >= MIN_RUNS && late()) return;
      yield scenario;
    }
  }
  try {
    const scenarios = { directed: 0, generated: 0 };
    scenarios.directed = await search.run(bounded, directed.values(), plan.jobs, (outcome, order) => {
      search.add(outcome, "a directed scenario", order);
      count();
    });
    search.shortenKnownWaits(context);
    scenarios.generated = await search.run(bounded, inTime(), plan.jobs, (outcome, order) => {
      count();
      return search.addGenerated(bounded, outcome, order);
    });
    const cut = scenarios.directed + scenarios.generated < directed.length + plan.runs && !context.signal.aborted;
    const warning = `The time budget ran out after ${scenarios.directed} of ${directed.length} directed scenarios and ${scenarios.generated} of ${plan.runs} generated sequences. --runs ${plan.runs} runs them all.`;
    return { scenarios, warnings: cut ? [warning] : [] };
  } finally {
    clearInterval(watch);
  }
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
