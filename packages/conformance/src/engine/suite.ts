// A suite is all that the engine needs to check one kind of program, which is called the subject.

import type { Report, SavedFailure } from "@turnwire/protocol/files";
import type { Line } from "./evidence.js";
import type { Plan, Sources } from "./explore.js";
import type { Findings } from "./findings.js";
import type { Judging } from "./judge.js";
import type { CheckOptions, SubjectOptions } from "./options.js";
import type { RuleInfo } from "./rule.js";
import type { LiveFinding, ScenarioRunner, Search, SearchContext } from "./search.js";
import type { Selection } from "./selection.js";

/** What all scenarios have in common. */
export interface AnyScenario {
  steps: unknown[];
}

/** A replay file. A suite adds the fields that it needs to run the scenario again. */
export interface SavedScenario<Scenario> extends SavedFailure {
  format: string;
  scenario: Scenario;
}

export interface Suite<
  Options extends CheckOptions = CheckOptions,
  Scenario extends AnyScenario = AnyScenario,
  Shared extends SearchContext = SearchContext,
  Saved extends SavedScenario<Scenario> = SavedScenario<Scenario>,
> extends Judging,
    Omit<ScenarioRunner<Scenario, Shared>, "rules"> {
  /** How many scenarios to generate, how many to run at once, and how long to shrink one failure. */
  readonly defaults: { runs: number; jobs: number; shrinkMs: number };
  /** The `format` of the suite's replay files. */
  readonly replayFormat: string;
  /** The rule that a subject violates if it exits before it has started properly, if the suite has one. */
  readonly startRule?: string;
  validateReplay(value: unknown): { ok: true; value: Saved } | { ok: false; message: string };
  /** Picks the lines that lead up to a fault. A report shows them beside the lines that the rule points at. */
  linesLeadingTo(finding: LiveFinding<Scenario>): Line[];
  /** Finds out what the subject can do, calls `run.explore` with the scenarios that suit it, and cleans up. */
  check(options: Options, run: CheckRun<Scenario, Shared>): Promise<CheckSummary>;
  /** Prepares what a saved scenario needs, calls `attempt`, and cleans up. */
  replay(saved: Saved, options: SubjectOptions, attempt: Attempt<Scenario, Shared>): Promise<RunSummary>;
}

/** What the engine gives a suite for one check. */
export interface CheckRun<Scenario extends AnyScenario, Shared extends SearchContext> {
  readonly plan: Plan;
  readonly selection: Selection;
  /** The suite adds the runs that it makes by itself, such as a first probe. */
  readonly search: Search<Scenario, Shared>;
  /** Runs the directed scenarios and then the generated ones, and shrinks those that fail. */
  explore(context: Shared, sources: Sources<Scenario>): Promise<void>;
}

/** Runs a saved scenario until its fault shows again, or it has been tried often enough. */
export type Attempt<Scenario, Shared> = (context: Shared, scenario: Scenario) => Promise<Findings>;

/** What a suite has learned in a live run, beside the findings. */
export interface RunSummary {
  /** Says why a rule is unknown, where the suite knows a better reason than the rule's own `unseen`. */
  whyUnknown?(rule: RuleInfo): string | undefined;
  /** The rules that can't be tested on this subject. They don't hold, even if a race made one seem to. */
  untestable?: readonly string[];
  /** The suite's own fields of the report. */
  reportFields?: Partial<Report>;
}

export interface CheckSummary extends RunSummary {
  warnings: string[];
  /** Reasons to fail that no rule covers. */
  reasons: string[];
  /** The suite's own fields of a replay file. */
  replayFields?: object;
}
