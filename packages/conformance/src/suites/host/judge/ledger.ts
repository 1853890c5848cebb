import { seconds } from "../../../base/wording.js";
import type { Line, Lines } from "../../../engine/evidence.js";
import { Ledger, type OpenObligation, type RuleTest } from "../../../engine/ledger.js";
import type { HostChecker, HostObligation, HostRule } from "../rules/rule.js";
import { type Agent, type HostState, type Prompt, wallMs } from "../tracking/state.js";

type Open = OpenObligation<HostObligation>;

/** The ledger of one host. A host serves several agents at once, so blame follows the prompts that are being tested. */
export class HostLedger extends Ledger<HostState, Prompt | undefined, HostObligation> {
  /** A fault has been found after which nothing else in a live scenario can be trusted. */
  halted = false;
  /** The rules that have called `takeBlameForLaterFaults`. */
  readonly #firstSuspects = new Set<string>();
  readonly #explainOnlyOutcomes = new Set<string>();
  /** For each obligation, the time up to `#at` in which nothing else stood in its way. */
  readonly #waited = new WeakMap<Open, number>();
  /** The obligations that were blocked after the last record. */
  #blocked = new Set<Open>();
  #at = 0;

  override checkerFor(hostRule: HostRule): HostChecker {
    const rule = hostRule.id;
    if (hostRule.explainsOnlyOutcomes) this.#explainOnlyOutcomes.add(rule);
    return {
      ...super.checkerFor(hostRule),
      violateAndContinue: (detail, offending, context = [], { also = [] } = {}) => {
        if (!this.halted) super.report([...new Set([rule, ...also])], detail, offending, context);
      },
      blameTestedRules: (agent, detail, offending, context = []) =>
        this.report(this.#withPossibleCauses([...this.#beingTested(agent), rule], true), detail, offending, context),
      takeBlameForLaterFaults: () => void this.#firstSuspects.add(rule),
      endTests: (prompt, handled) => this.endTests((target) => target === prompt, handled),
    };
  }

  /** Blames the failure of the whole host on what was being tested. With nothing to blame, there is no finding. */
  blameFailure(what: string, line: Line, request: Line | undefined): void {
    // A worker that has kept the host waiting until a timer was about to fire has tested the code behind that timer.
    const timers = this.open.filter((open) => {
      const { timeout, timerFrom } = open.obligation;
      const limitMs = timeout === "grace_ms" ? this.state.graceMs : timeout && this.state.timeouts[timeout];
      const waitedMs = Math.max(this.waitedMs(open, this.#at), timerFrom === undefined ? 0 : wallMs(timerFrom, line));
      return waitedMs >= (limitMs ?? Infinity) / 2;
    });
    const suspects = [
      ...this.#firstSuspects,
      ...this.#beingTested(undefined),
      ...[...timers, ...this.tests.toReversed()].map(({ rule }) => rule),
    ];
    if (suspects.length === 0) return;
    const detail = `The driver ${what} after this rule had been put to the test. That is taken for a fault of the host.`;
    const timed = this.open.flatMap(({ rule, obligation }) => (obligation.timeout === undefined ? [] : rule));
    this.report([...suspects, ...timed], detail, line, [request]);
  }

  /** Moves the time on. The judge calls it before each record. */
  advance(at: number): void {
    for (const open of this.open) this.#waited.set(open, this.waitedMs(open, at));
    this.#at = Math.max(this.#at, at);
  }

  override closeMet(): void {
    if (this.open.length === 0 || this.halted) return;
    super.closeMet();
    this.#blocked = new Set(this.open.filter(({ obligation }) => obligation.blocked?.()));
  }

  /** The kit has stopped waiting, and has just asked for the status if it could. */
  override giveUp(): void {
    super.giveUp(this.#at);
  }

  protected override hold(rule: string): void {
    if (!this.halted) super.hold(rule);
  }

  protected override expect(open: Open): void {
    if (this.state.driven) super.expect(open);
  }

  protected override addTest(test: RuleTest<Prompt | undefined>): void {
    const { rule, target, proves } = test;
    const known = this.tests.some((other) => other.rule === rule && other.target === target);
    if (!this.state.driven || known || (proves && target === undefined)) return;
    super.addTest({ ...test, ended: target?.outcome !== undefined });
  }

  protected override suspects(rule: string, also: readonly string[] = []): string[] {
    return this.#withPossibleCauses([rule, ...also], false);
  }

  protected override suspectsIfMissed({ rule, obligation }: Open): string[] {
    const { symptomOf, also = [], needsStatus = false } = obligation;
    const first = symptomOf === undefined ? [] : this.#beingTested(symptomOf);
    return this.#withPossibleCauses([...first, rule, ...also], needsStatus);
  }

  protected override canBeLate(open: Open): boolean {
    return !this.#blocked.has(open);
  }

  protected override isOverdue(open: Open, at: number): boolean {
    return !this.#lacksStatus(open) && super.isOverdue(open, at);
  }

  protected override waitedMs(open: Open, at: number): number {
    if (open.obligation.since !== undefined) return at - open.obligation.since().record.at;
    const paused = this.#blocked.has(open) || this.#lacksStatus(open);
    return (this.#waited.get(open) ?? 0) + (paused ? 0 : Math.max(0, at - this.#at));
  }

  protected override reportOverdue(open: Open): void {
    const limit = seconds(this.limitMs(open.obligation));
    this.reportMissed(open, `Expected ${open.obligation.expected}. The kit waited ${limit}; --timeout raises that.`);
  }

  protected override report(suspects: readonly string[], detail: string, offending: Line, context: Lines): void {
    if (this.halted) return;
    this.halted = this.state.driven;
    super.report([...new Set([...this.#firstSuspects, ...suspects])], detail, offending, context);
  }

  /** Whether the obligation needs the driver's status, and the driver can't be asked at the moment. */
  #lacksStatus({ obligation }: Open): boolean {
    return obligation.needsStatus === true && this.state.occupied;
  }

  /** The oldest test comes first, as a stale acknowledgement comes before the crash that reveals it. */
  #beingTested(agent: Agent | undefined): string[] {
    return this.tests
      .filter(({ ended, target }) => !ended && (agent === undefined || (target?.agent ?? agent) === agent))
      .map(({ rule }) => rule);
  }

  /** A test by `holdIfHandled` may leave the host confused even after its prompt has ended well. */
  #withPossibleCauses(suspects: readonly string[], aboutOutcome: boolean): string[] {
    const tested = this.tests.filter(({ ended, proves }) => !ended || proves).map(({ rule }) => rule);
    const causes = [...tested.reverse(), ...this.possibleCauses];
    return [
      ...new Set([...suspects, ...causes.filter((rule) => aboutOutcome || !this.#explainOnlyOutcomes.has(rule))]),
    ];
  }
}
