import type { Line } from "./evidence.js";
import { type Finding, Findings } from "./findings.js";
import type { RunContext } from "./options.js";
import { adviceAmong, type RuleInfo } from "./rule.js";
import { ShortWaits } from "./short-waits.js";
import { shrink } from "./shrink.js";

/** The shorter timeout for shrinking a failure in which a wait runs out. The result is confirmed with the full one. */
const SHRINK_TIMEOUT_MS = 400;

/** What one scenario showed. */
export interface Trial<Scenario> {
  readonly scenario: Scenario;
  readonly findings: Findings;
  readonly lines: readonly Line[];
  readonly stderr: string;
  /** A wait ran out, so running it again takes that long again. */
  readonly waitRanOut: boolean;
  /** A wait for a fault that is known already was cut short. */
  readonly waitCutShort: boolean;
  /** In a batch: the subject ended before the last member had begun. */
  readonly cutShort?: boolean;
}

/** Scenarios that share a process, and the one scenario that does the steps of them all. */
export interface Batch<Scenario> {
  readonly joined: Scenario;
  readonly members: readonly Scenario[];
}

/** What a search needs of the context that its scenarios share. */
export type SearchContext = Pick<RunContext, "timeoutMs" | "shortWaits" | "signal">;

/** The part of a suite that runs and shrinks scenarios. */
export interface ScenarioRunner<Scenario, Shared> {
  readonly rules: readonly RuleInfo[];
  /** Runs one scenario on a new process, and leaves nothing behind. */
  run(context: Shared, scenario: Scenario): Promise<Trial<Scenario>>;
  /** Lists smaller versions of a scenario, the largest cuts first. */
  simplify(scenario: Scenario): Iterable<Scenario>;
  /** A scenario ends at any fault that could lead to others, so no finding is only the consequence of another. */
  readonly endsAtFault: boolean;
}

/** A finding, with the run that showed it. */
export interface LiveFinding<Scenario> extends Finding {
  readonly trial: Trial<Scenario>;
  readonly source: string;
  /** A finding with a lower rank is simpler, and makes the better example. */
  readonly rank: number;
}

/** Gathers what scenarios show, and shrinks the ones that fail. */
export class Search<Scenario extends { steps: unknown[] }, Shared extends SearchContext> {
  readonly findings = new Findings<LiveFinding<Scenario>>();
  readonly #runner: ScenarioRunner<Scenario, Shared>;
  readonly #selected: (rule: string) => boolean;
  readonly #counts: (rule: string) => boolean;
  readonly #advice: ReadonlySet<string>;
  readonly #shrinkMs: number;
  #shrinking: Promise<void> = Promise.resolve();

  /** `shrinkMs` is the time that one failure may be shrunk for. A selected rule `counts` unless it is excused. */
  constructor(
    runner: ScenarioRunner<Scenario, Shared>,
    selected: (rule: string) => boolean,
    shrinkMs: number,
    counts = selected,
  ) {
    this.#runner = runner;
    this.#advice = adviceAmong(runner.rules);
    this.#selected = selected;
    this.#counts = counts;
    this.#shrinkMs = shrinkMs;
  }

  /** The rules that count, and have been blamed so far. */
  get violated(): string[] {
    return [...this.findings.blame().violated.keys()].filter(this.#counts);
  }

  /** Whether the check has failed already, whatever else it finds. */
  get failed(): boolean {
    return this.violated.some((rule) => !this.#advice.has(rule));
  }

  add(
    trial: Trial<Scenario>,
    source: string,
    order: number,
    found: Iterable<Finding> = trial.findings.found.values(),
  ): void {
    const rank = trial.scenario.steps.length * 1000 + order;
    this.findings.addEvidence(trial.findings);
    for (const finding of found)
      this.findings.add({ ...finding, trial, source, rank }, (earlier) => rank < earlier.rank);
  }

  /** Runs a scenario once no failure is being shrunk, since shrinking goes faster with the machine to itself. */
  async attempt(context: Shared, scenario: Scenario): Promise<Trial<Scenario>> {
    await this.#shrinking;
    return this.#runner.run(context, scenario);
  }

  /** Whether a run has a finding that nothing known explains. */
  hasNewFaults(trial: Trial<Scenario>): boolean {
    return this.#newFaults(trial).length > 0;
  }

  /** Adds a long run. Each new fault in it is shrunk first, so that only the steps that matter add suspects. */
  addShrunk(context: Shared, trial: Trial<Scenario>, source: string, order: number): Promise<void> | undefined {
    this.add(trial, source, order, []);
    if (!this.hasNewFaults(trial)) return undefined;
    const next = async (): Promise<void> => {
      for (let [finding] = this.#newFaults(trial); finding !== undefined; [finding] = this.#newFaults(trial)) {
        // A rule that is not selected may be suspected first only for a step that has nothing to do with the fault.
        const smallest = finding.suspects.some(this.#selected) ? await this.#shrink(context, trial, finding) : trial;
        const found = smallest === trial ? [finding] : this.#similarTo(finding, smallest);
        this.add(smallest, smallest === trial ? source : `${source}, shrunk`, order, found);
        // If the smaller case is blamed on a rule that the first never suspected, the first is a fault of its own.
        if (this.#newFaults(trial).includes(finding)) this.add(trial, source, order, [finding]);
        this.shortenKnownWaits(context);
      }
    };
    this.#shrinking = this.#shrinking.then(next);
    return this.#shrinking;
  }

  shortenKnownWaits({ shortWaits }: Shared): void {
    for (const rule of this.findings.blame().violated.keys()) shortWaits.learn([rule]);
  }

  /** The findings of a run that nothing known explains, the simplest first. */
  #newFaults({ findings, waitCutShort }: Trial<Scenario>): Finding[] {
    if (findings.found.size === 0) return [];
    const { violated } = this.findings.blame();
    const all = [...findings.blame().violated.values()];
    const unexplained = all.filter(({ suspects }) => !suspects.some((rule) => violated.has(rule)));
    if (this.#runner.endsAtFault) return unexplained;
    // Once a subject has violated a MUST, what follows in that run may be only a consequence.
    const known = all.filter((finding) => !unexplained.includes(finding)).flatMap(({ suspects }) => suspects);
    const cutShort = waitCutShort ? [...violated.keys()] : [];
    return [...known, ...cutShort].some((rule) => violated.has(rule) && !this.#advice.has(rule)) ? [] : unexplained;
  }

  /** The new findings of a run that are blamed on one of the suspects of `finding`. */
  #similarTo(finding: Finding, trial: Trial<Scenario>): Finding[] {
    return this.#newFaults(trial).filter(({ suspects: [rule = ""] }) => finding.suspects.includes(rule));
  }

  async #shrink(context: Shared, trial: Trial<Scenario>, finding: Finding): Promise<Trial<Scenario>> {
    const timeoutMs = trial.waitRanOut ? Math.min(SHRINK_TIMEOUT_MS, context.timeoutMs) : context.timeoutMs;
    // Each try needs its waits in full, except those of the faults that are known already.
    const attempt = (scenario: Scenario, limitMs: number, signal = context.signal): Promise<Trial<Scenario>> => {
      const fresh = { ...context, signal, timeoutMs: limitMs, shortWaits: new ShortWaits() };
      this.shortenKnownWaits(fresh);
      return this.#runner.run(fresh, scenario);
    };
    const deadline = performance.now() + this.#shrinkMs;
    // A simpler scenario can be a far slower one, as when it loses a setting that kept a wait short.
    const overrun = AbortSignal.timeout(2 * this.#shrinkMs + 2 * context.timeoutMs);
    const signal = AbortSignal.any([context.signal, overrun]);
    let smallest = trial;
    await shrink(
      trial.scenario,
      (scenario) => this.#runner.simplify(scenario),
      async (scenario) => {
        const tried = await attempt(scenario, timeoutMs, signal);
        const fails = !overrun.aborted && this.#similarTo(finding, tried).length > 0;
        if (fails) smallest = tried;
        return fails;
      },
      () => context.signal.aborted || performance.now() > deadline,
    );
    if (smallest === trial || timeoutMs === context.timeoutMs || !smallest.waitRanOut) return smallest;
    const confirmed = await attempt(smallest.scenario, context.timeoutMs);
    return this.#similarTo(finding, confirmed).length > 0 ? confirmed : trial;
  }
}
