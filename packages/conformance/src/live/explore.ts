import { randomInt } from "node:crypto";
import type { Report } from "@turnwire/protocol/files";
import { type CheckWorkerOptions, wholeNumber } from "./options.js";
import type { Search, SearchContext } from "./search.js";

/** Someone who gives `runs` wants a thorough check more than a quick one. */
const PATIENT_SHRINK_MS = 60_000;
/** Even a slow subject gets this many generated sequences, unless it has failed. */
const MIN_RUNS = 10;

/** How much one check does. */
export interface Plan {
  seed: number;
  runs: number;
  jobs: number;
  deadline: number;
  shrinkMs: number;
  /** Leaves the directed scenarios out, and ends at the first violation. That measures what the search can do alone. */
  searchOnly: boolean;
  onProgress(finished: number, planned: number): void;
}

export function planOf(
  { seed: given, runs, jobs, onProgress }: Pick<CheckWorkerOptions, "seed" | "runs" | "jobs" | "onProgress">,
  defaults: { runs: number; jobs: number; budgetMs: number; shrinkMs: number },
  searchOnly: boolean,
): Plan {
  const seed = wholeNumber("The seed", given ?? randomInt(2 ** 31), 0, 2 ** 32 - 1);
  return {
    seed,
    runs: wholeNumber("The number of runs", runs ?? defaults.runs, 0, 1_000_000),
    jobs: wholeNumber("The number of jobs", jobs ?? defaults.jobs, 1, 256),
    deadline: runs === undefined ? performance.now() + defaults.budgetMs : Number.POSITIVE_INFINITY,
    shrinkMs: runs === undefined ? defaults.shrinkMs : PATIENT_SHRINK_MS,
    searchOnly,
    onProgress: (finished, planned) => onProgress?.({ seed, finished, planned }),
  };
}

/** Runs rounds of directed scenarios until one is empty, and then generated ones. */
export async function explore<Scenario extends { steps: unknown[] }, Shared extends SearchContext>(
  context: Shared,
  search: Search<Scenario, Shared>,
  plan: Plan,
  { directed, generated }: { directed(): Scenario[]; generated: Iterable<Scenario> },
): Promise<Pick<Report, "scenarios" | "warnings">> {
  const late = (): boolean => performance.now() > plan.deadline;
  const over = (): boolean => (plan.searchOnly ? search.violated.length > 0 : late() && search.failed);
  // A subject that has failed gets no more time than the budget, even for the scenarios that are under way.
  const enough = new AbortController();
  const watch = setInterval(() => over() && enough.abort(), 100);
  const bounded = { ...context, signal: AbortSignal.any([context.signal, enough.signal]) };
  let planned = 0;
  let finished = 0;
  const count = (): void => plan.onProgress(++finished, planned + plan.runs);
  function* inTime(): Generator<Scenario> {
    let made = 0;
    for (const scenario of generated) {
      if ((made++ >= MIN_RUNS && late()) || (plan.searchOnly && over())) return;
      yield scenario;
    }
  }
  try {
    const scenarios = { directed: 0, generated: 0 };
    const nextRound = (): Scenario[] => (plan.searchOnly || bounded.signal.aborted ? [] : directed());
    for (let round = nextRound(); round.length > 0; round = nextRound()) {
      const before = planned;
      planned += round.length;
      scenarios.directed += await search.run(bounded, round.values(), plan.jobs, (outcome, order) => {
        search.add(outcome, "a directed scenario", before + order);
        count();
      });
    }
    search.shortenKnownWaits(context);
    scenarios.generated = await search.run(bounded, inTime(), plan.jobs, (outcome, order) => {
      count();
      return search.addGenerated(bounded, outcome, order);
    });
    const cut = scenarios.directed + scenarios.generated < planned + plan.runs && !context.signal.aborted;
    const warning = `The time budget ran out after ${scenarios.directed} of ${planned} directed scenarios and ${scenarios.generated} of ${plan.runs} generated sequences. --runs ${plan.runs} runs them all.`;
    return { scenarios, warnings: cut ? [warning] : [] };
  } finally {
    clearInterval(watch);
  }
}
