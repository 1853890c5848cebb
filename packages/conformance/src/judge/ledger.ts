import type { Checker, Debt, Doubts, Lines, Rule } from "../rules/rule.js";
import { Findings } from "./findings.js";
import { type Line, pushBounded, type WorkerState } from "./state.js";
import { describeEnd, seconds } from "./wording.js";

/** Bounds the work for each line when a worker never pays. The oldest debt is then judged as it stands. */
const MAX_DEBTS = 64;

interface OpenDebt extends Debt {
  readonly rule: string;
  /** The host stopped waiting before the limit, so time can no longer break it. */
  excused: boolean;
}

interface Stress {
  readonly command: Line;
  readonly rule: string;
}

/** A debt that a live check should wait for. */
export interface Awaited {
  readonly suspects: readonly string[];
  readonly since: number;
  readonly limitMs: number;
}

/** Keeps the accounts of one worker process: what it owes, what it has been put through, and what was found. */
export class Ledger {
  readonly findings = new Findings();
  readonly #state: WorkerState;
  readonly #isAdvice: (rule: string) => boolean;
  #debts: OpenDebt[] = [];
  #stresses: Stress[] = [];
  readonly #clouds = new Set<string>();
  /** The worker's last sign of work when a debt last lapsed. A worker that hangs has one fault, not one for each debt. */
  #lapsedAfter: Line | undefined;

  constructor(state: WorkerState, isAdvice: (rule: string) => boolean) {
    this.#state = state;
    this.#isAdvice = isAdvice;
  }

  checkerFor({ id: rule }: Rule): Checker {
    const state = this.#state;
    const suspect = (command: Line): void => {
      command.suspects = [...(command.suspects ?? []), rule];
    };
    return {
      state,
      hold: () => this.findings.held.add(rule),
      violate: (detail, offending, context = [], doubts = {}) => this.#add(rule, doubts, detail, offending, context),
      expect: (debt) => {
        const excused = !debt.outlastsStop && state.stops.some(({ kind }) => kind !== "disconnect");
        if (this.#debts.push(Object.assign(debt, { rule, excused })) > MAX_DEBTS)
          this.#judge(this.#debts.splice(0, 1), true);
      },
      suspect,
      stress: (command) => {
        suspect(command);
        pushBounded(this.#stresses, { command, rule });
      },
      doubt: (command) => {
        command.doubts = [...(command.doubts ?? []), rule];
      },
      cloud: () => this.#clouds.add(rule),
      blameCrash: (line) => this.#blameCrash(rule, line),
    };
  }

  /** Closes the debts that have been met, and credits the stresses that the worker got through. */
  settle(): void {
    const answered = this.#state.lastAnswered?.number ?? 0;
    if (this.#stresses.length > 0) {
      for (const { command, rule } of this.#stresses) if (command.number <= answered) this.findings.held.add(rule);
      this.#stresses = this.#stresses.filter(({ command }) => command.number > answered);
    }
    if (this.#debts.length === 0) return;
    this.#debts = this.#debts.filter((debt) => {
      if (debt.moot?.()) return false;
      if (!debt.met()) return true;
      if (!debt.provesNothing) this.findings.held.add(debt.rule);
      return false;
    });
  }

  /** The host has stopped waiting: for good, or because it is stopping the worker. */
  giveUp(final: boolean): void {
    this.settle();
    this.#debts = this.#judge(this.#debts, final);
    for (const debt of this.#debts) debt.excused ||= !debt.outlastsStop;
  }

  /** The host has stopped waiting for what it asked before, and has asked again. */
  giveUpOverdue(): void {
    this.#debts = this.#judge(this.#debts, false);
  }

  /** A new connection takes over from the old one, and what was still unread on that is lost. */
  forgiveCommands(): void {
    this.giveUpOverdue();
    this.#debts = this.#debts.filter(({ from }) => from.record.from !== "host");
  }

  /** The answer to any debt may have been among events that are lost. */
  forgiveAll(): void {
    this.#debts = [];
  }

  awaited(): Awaited[] {
    return this.#debts
      .filter((debt) => this.#isTimed(debt) && !debt.blocked?.() && Number.isFinite(this.#limit(debt)))
      .map((debt) => ({
        suspects: this.#suspects(debt.rule, { also: debt.also, after: [debt.from] }),
        since: this.#since(debt),
        limitMs: this.#limit(debt),
      }));
  }

  /** Returns the debts that are still open. */
  #judge(debts: OpenDebt[], final: boolean): OpenDebt[] {
    const { last, lastWork, eventsClosed } = this.#state;
    return debts.filter((debt) => {
      const doubts = { also: debt.also, after: [debt.from] };
      if (this.#isTimed(debt) && last.record.at - this.#since(debt) >= this.#limit(debt)) {
        if (debt.blocked?.()) return true;
        if (this.#lapsedAfter === lastWork && debt.from.number > lastWork.number) return false;
        this.#lapsedAfter = lastWork;
        const detail = `Expected ${debt.expected} within ${seconds(this.#limit(debt))}. --timeout raises the limit.`;
        this.#add(debt.rule, doubts, detail, debt.from, debt.context ?? []);
        return false;
      }
      if (!final || eventsClosed || !debt.proven?.()) return true;
      this.#add(
        debt.rule,
        doubts,
        `Expected ${debt.expected}, but the worker went on without it.`,
        debt.from,
        debt.context ?? [],
      );
      return false;
    });
  }

  #blameCrash(fallback: string, line: Line): void {
    this.giveUpOverdue();
    const open = this.#debts.filter(({ excused }) => !excused);
    const debt = open.find(({ from }) => from.record.from === "host") ?? open.at(-1);
    const others = [...open.flatMap(({ rule, also = [] }) => [rule, ...also]), fallback];
    const detail = `The worker ${describeEnd(line)}, though nobody had asked it to stop${debt === undefined ? "" : `. Expected ${debt.expected}`}.`;
    const context = [debt?.from, ...(debt?.context ?? [])];
    this.#add(
      debt?.rule ?? fallback,
      { also: others, after: [debt?.from, ...open.map(({ from }) => from), line] },
      detail,
      line,
      context,
    );
    this.#debts = [];
  }

  #add(rule: string, doubts: Doubts, detail: string, offending: Line, context: Lines): void {
    const suspects = this.#suspects(rule, doubts);
    const stressed = suspects[0] === rule ? [] : this.#stressesBefore(doubts.after ?? []).map(({ command }) => command);
    this.findings.add({
      suspects,
      detail,
      offending,
      context: [...stressed, ...context].filter((line) => line !== undefined),
    });
  }

  #suspects(rule: string, { also = [], after = [] }: Doubts): string[] {
    const first = [...this.#stressesBefore(after).map((stress) => stress.rule), rule];
    const doubts = after.flatMap((line) => line?.doubts ?? []);
    // Where it could be either, a SHOULD takes the blame: a doubt must not fail a worker.
    return [...new Set([...first.filter(this.#isAdvice), ...first, ...also, ...doubts, ...this.#clouds])];
  }

  #stressesBefore(commands: Lines): Stress[] {
    const own = commands.filter((line) => line !== undefined);
    const newest = Math.max(0, ...own.map(({ number }) => number));
    return [
      ...this.#stresses.filter(({ command }) => command.number < newest),
      ...own.flatMap((command) => (command.suspects ?? []).map((rule) => ({ command, rule }))),
    ];
  }

  /** While nobody reads the events, only an exit can be late. */
  #isTimed(debt: OpenDebt): boolean {
    return !debt.excused && (debt.outlastsStop === true || !this.#state.eventsClosed);
  }

  #limit(debt: Debt): number {
    const { record } = debt.from;
    // A line of a mebibyte or more takes time to read.
    const bytes = record.from === "host" ? (record.bytes ?? 0) : 0;
    return debt.limitMs ?? this.#state.timeoutMs * (bytes < 2 ** 20 ? 1 : 2);
  }

  /** A host may write before the worker is ready, and the worker owes nothing until it is. */
  #since(debt: Debt): number {
    return Math.max(debt.from.record.at, this.#state.ready?.record.at ?? 0, this.#state.listeningSince);
  }
}
