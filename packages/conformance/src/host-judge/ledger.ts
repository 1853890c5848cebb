import type { TimeoutName } from "@turnwire/protocol/files";
import { Findings } from "../judge/findings.js";
import type { Line } from "../judge/state.js";
import { seconds } from "../judge/wording.js";
import type { HostChecker, HostDebt, HostRule } from "../rules/host/rule.js";
import type { Lines } from "../rules/rule.js";
import { type Agent, type HostState, type Prompt, wallMs } from "./state.js";

/** A rule that a puppet or the kit has put to the test. */
interface Test {
  readonly rule: string;
  readonly prompt: Prompt | undefined;
  /** The rule holds if the prompt ends as it should. */
  readonly proves: boolean;
  over: boolean;
}

interface Open {
  readonly rule: string;
  readonly debt: HostDebt;
  /** Only the time in which nothing else stood in its way. */
  waitedMs: number;
  blocked: boolean;
}

/** A debt as a live check sees it. */
export interface Owed {
  readonly suspects: readonly string[];
  readonly timeout: TimeoutName | undefined;
  readonly needsStatus: boolean;
  readonly waitedMs: number;
  readonly limitMs: number;
}

/** Keeps what a host owes and which rules are being put to the test, and turns faults into findings. */
export class HostLedger {
  readonly findings = new Findings();
  /** A fault has been found after which nothing else in a live check can be trusted. */
  derailed = false;
  readonly #state: HostState;
  readonly #tests: Test[] = [];
  readonly #doubts = new Set<string>();
  readonly #leads = new Set<string>();
  readonly #narrow = new Set<string>();
  #open: Open[] = [];
  #at = 0;

  constructor(state: HostState) {
    this.#state = state;
  }

  checkerFor({ id: rule, narrow }: HostRule): HostChecker {
    if (narrow) this.#narrow.add(rule);
    const test = (prompt: Prompt | undefined, proves: boolean): void => {
      if (!this.#state.driven || this.#tests.some((known) => known.rule === rule && known.prompt === prompt)) return;
      this.#tests.push({ rule, prompt, proves, over: prompt?.outcome !== undefined });
    };
    return {
      state: this.#state,
      hold: () => void (this.derailed || this.findings.held.add(rule)),
      blur: () => void this.findings.blurred.add(rule),
      violate: (detail, offending, context = [], also = []) =>
        this.#add(this.#withDoubts([rule, ...also], false), detail, offending, context),
      note: (detail, offending, context = [], also = []) =>
        this.#add([rule, ...also], detail, offending, context, true),
      fault: (agent, detail, offending, context = []) =>
        this.#add(this.#withDoubts([...this.#underWay(agent), rule], true), detail, offending, context),
      expect: (debt) => {
        if (this.#state.driven) this.#open.push({ rule, debt, waitedMs: 0, blocked: false });
      },
      stress: (prompt) => prompt && test(prompt, true),
      suspect: (prompt) => test(prompt, false),
      doubt: () => void this.#doubts.add(rule),
      lead: () => void this.#leads.add(rule),
      conclude: (prompt, well) => {
        for (const known of this.#tests) {
          if (known.prompt !== prompt || known.over) continue;
          known.over = true;
          if (well && known.proves) this.findings.held.add(known.rule);
        }
      },
    };
  }

  /** Blames the failure of the whole host on what was being tested. With nothing to blame, there is no finding. */
  blameFailure(what: string, line: Line, request: Line | undefined): void {
    // A worker that has kept the host waiting until a timer was about to fire has tested the code behind that timer.
    const timers = this.#open.filter((open) => {
      const { timeout, timerFrom } = open.debt;
      const limitMs = timeout === "grace_ms" ? this.#state.graceMs : timeout && this.#state.timeouts[timeout];
      const waitedMs = Math.max(this.#waited(open, this.#at), timerFrom === undefined ? 0 : wallMs(timerFrom, line));
      return waitedMs >= (limitMs ?? Infinity) / 2;
    });
    const suspects = [
      ...this.#leads,
      ...this.#underWay(undefined),
      ...[...timers, ...this.#tests.toReversed()].map(({ rule }) => rule),
    ];
    if (suspects.length === 0) return;
    const detail = `The driver ${what} after this rule had been put to the test. That is taken for a fault of the host.`;
    const doubts = this.#open.flatMap(({ rule, debt }) => (debt.timeout === undefined ? [] : rule));
    this.#add([...new Set([...suspects, ...doubts])], detail, line, [request]);
  }

  /** Call it before a record is taken in. */
  advance(at: number): void {
    for (const open of this.#open) open.waitedMs = this.#waited(open, at);
    this.#at = Math.max(this.#at, at);
  }

  /** Call it after a record is taken in. */
  settle(): void {
    if (this.#open.length === 0 || this.derailed) return;
    this.#open = this.#open.filter((open) => {
      const { rule, debt } = open;
      if (debt.moot?.()) return false;
      open.blocked = debt.blocked?.() ?? false;
      if (!debt.met()) return true;
      if (debt.proves?.() ?? true) this.findings.held.add(rule);
      return false;
    });
  }

  /** The debts that only the host stands in the way of, as they will be at the time `at`. */
  owed(at: number): Owed[] {
    return this.#open
      .filter(({ blocked }) => !blocked)
      .map((open) => ({
        suspects: this.#suspectsOf(open),
        timeout: open.debt.timeout,
        needsStatus: open.debt.needsStatus ?? false,
        waitedMs: this.#waited(open, at),
        limitMs: open.debt.limitMs(),
      }));
  }

  /** The kit has stopped waiting, and has just asked for the status if it could. Only now does time break a debt. */
  giveUp(): void {
    const overdue = this.#open
      .filter(({ blocked, debt }) => !blocked && !(debt.needsStatus && this.#state.occupied))
      .filter((open) => this.#waited(open, this.#at) >= open.debt.limitMs());
    this.#open = this.#open.filter((open) => !overdue.includes(open));
    for (const open of overdue) {
      const { expected, from, context, limitMs } = open.debt;
      const detail = `Expected ${expected}. The kit waited ${seconds(limitMs())}; --timeout raises that.`;
      this.#add(this.#suspectsOf(open), detail, from, context?.() ?? []);
    }
  }

  #waited({ debt, waitedMs, blocked }: Open, at: number): number {
    if (debt.since !== undefined) return at - debt.since().record.at;
    const paused = blocked || (debt.needsStatus && this.#state.occupied);
    return waitedMs + (paused ? 0 : Math.max(0, at - this.#at));
  }

  #suspectsOf({ rule, debt }: Open): string[] {
    const first = debt.symptomOf === undefined ? [] : this.#underWay(debt.symptomOf);
    return this.#withDoubts([...first, rule, ...(debt.also ?? [])], debt.needsStatus ?? false);
  }

  /** The oldest first: a stale acknowledgement comes before the crash that brings it to light. */
  #underWay(agent: Agent | undefined): string[] {
    return this.#tests
      .filter(({ over, prompt }) => !over && (agent === undefined || (prompt?.agent ?? agent) === agent))
      .map(({ rule }) => rule);
  }

  /** A stress may leave the host confused even after its prompt has ended well. */
  #withDoubts(suspects: readonly string[], aboutOutcome: boolean): string[] {
    const tested = this.#tests.filter(({ over, proves }) => !over || proves).map(({ rule }) => rule);
    const doubts = [...tested.reverse(), ...this.#doubts].filter((rule) => aboutOutcome || !this.#narrow.has(rule));
    return [...new Set([...suspects, ...doubts])];
  }

  #add(suspects: readonly string[], detail: string, offending: Line, lines: Lines, harmless = false): void {
    if (this.derailed) return;
    this.derailed = this.#state.driven && !harmless;
    const context = lines.filter((line) => line !== undefined);
    const leads = harmless ? [] : this.#leads;
    this.findings.add({ suspects: [...new Set([...leads, ...suspects])], detail, offending, context });
  }
}
