import { type Finding, Findings } from "../judge/findings.js";
import type { Line } from "../judge/state.js";
import { isAdvice } from "../rules/index.js";
import type { Context } from "./context.js";
import { Patience } from "./patience.js";
import { shrink } from "./shrink.js";

/** A failure that shows as a wait running out is shrunk with a shorter wait, then confirmed with the full one. */
const SHRINK_TIMEOUT_MS = 400;

/** What one scenario showed. */
export interface Trial<Scenario> {
  readonly scenario: Scenario;
  readonly findings: Findings;
  readonly lines: readonly Line[];
  readonly stderr: string;
  /** A wait ran out, so running it again takes that long again. */
  readonly lapsed: boolean;
  /** A wait for a fault that is known already was cut short. */
  readonly unpaid: boolean;
  /** In a batch: the subject ended before the last member had begun. */
  readonly cutShort?: boolean;
}

/** Scenarios that share a process, and the one scenario that does the steps of them all. */
export interface Batch<Scenario> {
  readonly joined: Scenario;
  readonly members: readonly Scenario[];
}

/** What a search needs of the context that its scenarios share. */
export type SearchContext = Pick<Context, "timeoutMs" | "patience" | "signal">;

/** The scenarios for workers, or those for hosts. */
export interface ScenarioKind<Scenario, Shared> {
  run(context: Shared, scenario: Scenario): Promise<Trial<Scenario>>;
  simplify(scenario: Scenario): Iterable<Scenario>;
  /** A scenario ends at any fault that could lead to others, so no finding is an aftermath. */
  readonly endsAtFault: boolean;
}

/** A finding, with the run that showed it. */
export interface LiveFinding<Scenario> extends Finding {
  readonly outcome: Trial<Scenario>;
  readonly source: string;
  /** Lower is plainer, and makes the better example. */
  readonly rank: number;
}

/** Gathers what scenarios show, and shrinks the ones that fail. */
export class Search<Scenario extends { steps: unknown[] }, Shared extends SearchContext> {
  readonly findings = new Findings<LiveFinding<Scenario>>();
  readonly #kind: ScenarioKind<Scenario, Shared>;
  readonly #selected: (rule: string) => boolean;
  readonly #counts: (rule: string) => boolean;
  readonly #shrinkMs: number;
  #shrinking: Promise<void> = Promise.resolve();

  /** `shrinkMs` is the time that one failure may be shrunk for. A selected rule `counts` unless it is excused. */
  constructor(
    kind: ScenarioKind<Scenario, Shared>,
    selected: (rule: string) => boolean,
    shrinkMs: number,
    counts = selected,
  ) {
    this.#kind = kind;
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
    return this.violated.some((rule) => !isAdvice(rule));
  }

  add(
    outcome: Trial<Scenario>,
    source: string,
    order: number,
    found: Iterable<Finding> = outcome.findings.found.values(),
  ): void {
    const rank = outcome.scenario.steps.length * 1000 + order;
    this.findings.addEvidence(outcome.findings);
    for (const finding of found)
      this.findings.add({ ...finding, outcome, source, rank }, (earlier) => rank < earlier.rank);
  }

  /** Runs a scenario once no failure is being shrunk, since shrinking goes faster with the machine to itself. */
  async attempt(context: Shared, scenario: Scenario): Promise<Trial<Scenario>> {
    await this.#shrinking;
    return this.#kind.run(context, scenario);
  }

  /** Whether a run has a finding that nothing known explains. */
  hasNews(outcome: Trial<Scenario>): boolean {
    return this.#news(outcome).length > 0;
  }

  /** Takes in a long run: what is new in it is shrunk first, so that its suspects are only those that matter. */
  addShrunk(context: Shared, outcome: Trial<Scenario>, source: string, order: number): Promise<void> | undefined {
    this.add(outcome, source, order, []);
    if (!this.hasNews(outcome)) return undefined;
    const next = async (): Promise<void> => {
      for (let [finding] = this.#news(outcome); finding !== undefined; [finding] = this.#news(outcome)) {
        // A rule that is not selected may be suspected first only for a step that has nothing to do with the fault.
        const smallest = finding.suspects.some(this.#selected)
          ? await this.#shrink(context, outcome, finding)
          : outcome;
        const found = smallest === outcome ? [finding] : this.#like(finding, smallest);
        this.add(smallest, smallest === outcome ? source : `${source}, shrunk`, order, found);
        // If the smaller case is blamed on a rule that the first never suspected, the first is a fault of its own.
        if (this.#news(outcome).includes(finding)) this.add(outcome, source, order, [finding]);
        this.shortenKnownWaits(context);
      }
    };
    this.#shrinking = this.#shrinking.then(next);
    return this.#shrinking;
  }

  shortenKnownWaits({ patience }: Shared): void {
    for (const rule of this.findings.blame().violated.keys()) patience.learn([rule]);
  }

  /** The findings of a run that nothing known explains, the plainest first. */
  #news({ findings, unpaid }: Trial<Scenario>): Finding[] {
    if (findings.found.size === 0) return [];
    const { violated } = this.findings.blame();
    const all = [...findings.blame().violated.values()];
    const news = all.filter(({ suspects }) => !suspects.some((rule) => violated.has(rule)));
    if (this.#kind.endsAtFault) return news;
    // Once a worker has broken a MUST, what follows in that run may be nothing but the aftermath.
    const known = all.filter((finding) => !news.includes(finding)).flatMap(({ suspects }) => suspects);
    const cutShort = unpaid ? [...violated.keys()] : [];
    return [...known, ...cutShort].some((rule) => violated.has(rule) && !isAdvice(rule)) ? [] : news;
  }

  #like(finding: Finding, outcome: Trial<Scenario>): Finding[] {
    return this.#news(outcome).filter(({ suspects: [rule = ""] }) => finding.suspects.includes(rule));
  }

  async #shrink(context: Shared, outcome: Trial<Scenario>, finding: Finding): Promise<Trial<Scenario>> {
    const timeoutMs = outcome.lapsed ? Math.min(SHRINK_TIMEOUT_MS, context.timeoutMs) : context.timeoutMs;
    // Each try needs its waits in full, but for those of the faults that are known already.
    const attempt = (scenario: Scenario, limitMs: number, signal = context.signal): Promise<Trial<Scenario>> => {
      const fresh = { ...context, signal, timeoutMs: limitMs, patience: new Patience() };
      this.shortenKnownWaits(fresh);
      return this.#kind.run(fresh, scenario);
    };
    const deadline = performance.now() + this.#shrinkMs;
    // A simpler scenario can be a far slower one, as when it loses a setting that kept a wait short.
    const overrun = AbortSignal.timeout(2 * this.#shrinkMs + 2 * context.timeoutMs);
    const signal = AbortSignal.any([context.signal, overrun]);
    let smallest = outcome;
    await shrink(
      outcome.scenario,
      this.#kind.simplify,
      async (scenario) => {
        const tried = await attempt(scenario, timeoutMs, signal);
        const fails = !overrun.aborted && this.#like(finding, tried).length > 0;
        if (fails) smallest = tried;
        return fails;
      },
      () => context.signal.aborted || performance.now() > deadline,
    );
    if (smallest === outcome || timeoutMs === context.timeoutMs || !smallest.lapsed) return smallest;
    const confirmed = await attempt(smallest.scenario, context.timeoutMs);
    return this.#like(finding, confirmed).length > 0 ? confirmed : outcome;
  }
}
