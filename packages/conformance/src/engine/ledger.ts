import { seconds } from "../base/wording.js";
import type { Line, Lines } from "./evidence.js";
import { Findings } from "./findings.js";
import type { Blame, Checker, Obligation, RuleInfo } from "./rule.js";

/** An obligation that has been neither met nor judged, and the rule that it belongs to. */
export interface OpenObligation<Expected> {
  readonly rule: string;
  readonly obligation: Expected;
}

/** A rule that is a suspect for whatever goes wrong with one target. */
export interface RuleTest<Target> {
  readonly rule: string;
  readonly target: Target;
  /** The rule holds if the subject gets through the target. */
  readonly proves: boolean;
  ended: boolean;
}

/** An obligation that a live check should wait for. */
export interface Wait<Expected> {
  readonly obligation: Expected;
  /** The rules that would be suspected if the time ran out. */
  readonly suspects: readonly string[];
  readonly waitedMs: number;
  readonly limitMs: number;
}

/**
 * Keeps the obligations of one subject and the rules that are being tested on it, and turns its faults into findings.
 * A suite's judge calls `closeMet` after each record, and `giveUp` when the other side has stopped waiting.
 *
 * It can be used as it is. A suite that counts time or assigns blame in its own way overrides the protected methods.
 */
export class Ledger<
  State extends { readonly timeoutMs: number },
  Target,
  Expected extends Obligation = Obligation,
  Causes extends Blame = Blame,
> {
  readonly findings = new Findings();
  protected readonly state: State;
  /** The rules that have called `mayExplainLaterFaults`. */
  protected readonly possibleCauses = new Set<string>();
  protected open: OpenObligation<Expected>[] = [];
  protected tests: RuleTest<Target>[] = [];

  constructor(state: State) {
    this.state = state;
  }

  checkerFor({ id: rule }: RuleInfo): Checker<State, Target, Expected, Causes> {
    return {
      state: this.state,
      hold: () => this.hold(rule),
      violate: (detail, offending, context = [], blame) => this.violate(rule, detail, offending, context, blame),
      expect: (obligation) => this.expect({ rule, obligation }),
      addSuspect: (target) => this.addTest({ rule, target, proves: false, ended: false }),
      holdIfHandled: (target) => this.addTest({ rule, target, proves: true, ended: false }),
      mayExplainLaterFaults: () => void this.possibleCauses.add(rule),
      markInconclusive: () => void this.findings.inconclusive.add(rule),
    };
  }

  /** Closes the obligations that have been met or waived. */
  closeMet(): void {
    if (this.open.length === 0) return;
    this.open = this.open.filter(({ rule, obligation }) => {
      if (obligation.waived?.()) return false;
      if (!obligation.met()) return true;
      if (obligation.proves?.() ?? true) this.findings.held.add(rule);
      return false;
    });
  }

  /** Ends the tests of the targets that `matches` picks. `handled` says whether the subject got through them. */
  endTests(matches: (target: Target) => boolean, handled: boolean): void {
    for (const test of this.tests) {
      if (test.ended || !matches(test.target)) continue;
      test.ended = true;
      if (handled && test.proves) this.findings.held.add(test.rule);
    }
  }

  /** The obligations that only the subject is holding up, as they stand at the time `at`. */
  waits(at: number): Wait<Expected>[] {
    return this.open
      .filter((open) => this.canBeLate(open))
      .map((open) => ({
        obligation: open.obligation,
        suspects: this.suspectsIfMissed(open),
        waitedMs: this.waitedMs(open, at),
        limitMs: this.limitMs(open.obligation),
      }));
  }

  /** Reports each obligation that is overdue at the time `at`. */
  giveUp(at: number): void {
    this.open = this.open.filter((open) => {
      if (!this.isOverdue(open, at)) return true;
      this.reportOverdue(open);
      return false;
    });
  }

  protected hold(rule: string): void {
    this.findings.held.add(rule);
  }

  protected violate(rule: string, detail: string, offending: Line, context: Lines, blame?: Causes): void {
    this.report(this.suspects(rule, blame?.also), detail, offending, context);
  }

  protected expect(open: OpenObligation<Expected>): void {
    this.open.push(open);
  }

  protected addTest(test: RuleTest<Target>): void {
    this.tests.push(test);
  }

  /** The rules that may be behind a fault, the likeliest first. */
  protected suspects(rule: string, also: readonly string[] = []): string[] {
    const tested = this.tests.filter(({ ended }) => !ended).map((test) => test.rule);
    return [...new Set([...tested, rule, ...also, ...this.possibleCauses])];
  }

  protected suspectsIfMissed({ rule, obligation }: OpenObligation<Expected>): string[] {
    return this.suspects(rule, obligation.also);
  }

  protected canBeLate({ obligation }: OpenObligation<Expected>): boolean {
    return !obligation.blocked?.();
  }

  protected isOverdue(open: OpenObligation<Expected>, at: number): boolean {
    return this.waitedMs(open, at) >= this.limitMs(open.obligation) && this.canBeLate(open);
  }

  protected waitedMs({ obligation }: OpenObligation<Expected>, at: number): number {
    return at - obligation.from.record.at;
  }

  protected limitMs({ limitMs = this.state.timeoutMs }: Expected): number {
    return typeof limitMs === "function" ? limitMs() : limitMs;
  }

  protected contextOf({ context = [] }: Expected): Lines {
    return typeof context === "function" ? context() : context;
  }

  protected reportOverdue(open: OpenObligation<Expected>): void {
    const limit = seconds(this.limitMs(open.obligation));
    this.reportMissed(open, `Expected ${open.obligation.expected} within ${limit}. --timeout raises the limit.`);
  }

  protected reportMissed(open: OpenObligation<Expected>, detail: string): void {
    this.report(this.suspectsIfMissed(open), detail, open.obligation.from, this.contextOf(open.obligation));
  }

  protected report(suspects: readonly string[], detail: string, offending: Line, context: Lines): void {
    this.findings.add({ suspects, detail, offending, context: context.filter((line) => line !== undefined) });
  }
}
