import { pushBounded } from "../../../base/lists.js";
import type { Line, Lines } from "../../../engine/evidence.js";
import { Ledger, type OpenObligation, type RuleTest } from "../../../engine/ledger.js";
import { adviceAmong, type RuleInfo } from "../../../engine/rule.js";
import { describeEnd } from "../../wire/messages.js";
import { WORKER_RULES } from "../rules/index.js";
import type { WorkerBlame, WorkerChecker, WorkerObligation } from "../rules/rule.js";
import type { WorkerState } from "../tracking/state.js";

/** This bounds the work for each line when a worker meets no obligation. The oldest is then judged as it stands. */
const MAX_OPEN = 64;
const ADVICE = adviceAmong(WORKER_RULES);

type Open = OpenObligation<WorkerObligation>;
type Test = Pick<RuleTest<Line>, "rule" | "target">;

/** The ledger of one worker process. A worker reads its commands in order, so blame follows the order of the lines. */
export class WorkerLedger extends Ledger<WorkerState, Line, WorkerObligation, WorkerBlame> {
  /** The host stopped waiting for these obligations before their limit, so they can't be late any more. */
  readonly #abandoned = new WeakSet<Open>();
  /** The worker's last sign of work when an obligation last ran out of time. A worker that hangs has only one fault. */
  #hungAfter: Line | undefined;

  override checkerFor(rule: RuleInfo): WorkerChecker {
    return Object.assign(super.checkerFor(rule), {
      mayExplain(command: Line) {
        command.possibleCauses = [...(command.possibleCauses ?? []), rule.id];
      },
      blameCrash: (line: Line) => this.#blameCrash(rule.id, line),
    });
  }

  override closeMet(): void {
    if (this.tests.length > 0) {
      const answered = this.state.lastAnswered?.number ?? 0;
      this.endTests((command) => command.number <= answered, true);
      this.tests = this.tests.filter(({ ended }) => !ended);
    }
    super.closeMet();
  }

  /** The host has stopped waiting: for good if `final`, or else because it is stopping the worker. */
  stopWaiting(final: boolean): void {
    this.closeMet();
    if (final) this.open = this.open.filter((open) => !this.#judgeForGood(open));
    else this.giveUp();
    for (const open of this.open) if (!open.obligation.outlastsStop) this.#abandoned.add(open);
  }

  override giveUp(): void {
    super.giveUp(this.state.last.record.at);
  }

  /** A new connection takes over from the old one, and the commands that were still unread on that are lost. */
  waiveCommands(): void {
    this.giveUp();
    this.open = this.open.filter(({ obligation }) => obligation.from.record.from !== "host");
  }

  /** Events have been lost, and any obligation may have been met by one of them. */
  waiveAll(): void {
    this.open = [];
  }

  protected override expect(open: Open): void {
    const stopping = this.state.stops.some(({ kind }) => kind !== "disconnect");
    if (stopping && !open.obligation.outlastsStop) this.#abandoned.add(open);
    if (this.open.push(open) > MAX_OPEN) for (const oldest of this.open.splice(0, 1)) this.#judgeForGood(oldest);
  }

  protected override addTest(test: RuleTest<Line>): void {
    test.target.suspects = [...(test.target.suspects ?? []), test.rule];
    if (test.proves) pushBounded(this.tests, test);
  }

  protected override violate(
    rule: string,
    detail: string,
    offending: Line,
    context: Lines,
    blame: WorkerBlame = {},
  ): void {
    const suspects = this.suspects(rule, blame.also, blame.after);
    const tested = suspects[0] === rule ? [] : this.#testsUpTo(blame.after ?? []).map(({ target }) => target);
    this.report(suspects, detail, offending, [...tested, ...context]);
  }

  protected override suspects(rule: string, also: readonly string[] = [], after: Lines = []): string[] {
    const first = [...this.#testsUpTo(after).map((test) => test.rule), rule];
    const explaining = after.flatMap((line) => line?.possibleCauses ?? []);
    // If a MUST and a SHOULD could both be the cause, the SHOULD takes the blame, so that a guess fails no worker.
    const advice = [...first, ...this.possibleCauses].filter((id) => ADVICE.has(id));
    return [...new Set([...advice, ...first, ...also, ...explaining, ...this.possibleCauses])];
  }

  protected override suspectsIfMissed({ rule, obligation }: Open): string[] {
    return this.suspects(rule, obligation.also, [obligation.from]);
  }

  /** While nobody reads the events, only an exit can be late. */
  protected override canBeLate(open: Open): boolean {
    const observable = open.obligation.outlastsStop === true || !this.state.eventsClosed;
    const limited = Number.isFinite(this.limitMs(open.obligation));
    return observable && limited && !this.#abandoned.has(open) && super.canBeLate(open);
  }

  /** A host may write before the worker is ready, and the worker's time doesn't run until it is. */
  protected override waitedMs({ obligation }: Open, at: number): number {
    return at - Math.max(obligation.from.record.at, this.state.ready?.record.at ?? 0, this.state.listeningSince);
  }

  protected override limitMs(obligation: WorkerObligation): number {
    const { record } = obligation.from;
    // A line of a mebibyte or more takes time to read.
    const large = obligation.limitMs === undefined && record.from === "host" && (record.bytes ?? 0) >= 2 ** 20;
    return super.limitMs(obligation) * (large ? 2 : 1);
  }

  protected override reportOverdue(open: Open): void {
    const { lastWork } = this.state;
    if (this.#hungAfter === lastWork && open.obligation.from.number > lastWork.number) return;
    this.#hungAfter = lastWork;
    super.reportOverdue(open);
  }

  protected override reportMissed({ rule, obligation }: Open, detail: string): void {
    const { from, also } = obligation;
    this.violate(rule, detail, from, this.contextOf(obligation), { also, after: [from] });
  }

  /** Judges an obligation that nobody will wait for any longer. Returns whether it was violated. */
  #judgeForGood(open: Open): boolean {
    const { obligation } = open;
    const { last, eventsClosed } = this.state;
    if (this.isOverdue(open, last.record.at)) {
      this.reportOverdue(open);
      return true;
    }
    const late = !this.#abandoned.has(open) && this.waitedMs(open, last.record.at) >= this.limitMs(obligation);
    // An obligation that is late and not overdue is blocked by another one, which takes the blame.
    if (late || eventsClosed || !obligation.skipped?.()) return false;
    this.reportMissed(open, `Expected ${obligation.expected}, but the worker went on without it.`);
    return true;
  }

  #blameCrash(fallback: string, line: Line): void {
    this.giveUp();
    const awaited = this.open.filter((open) => !this.#abandoned.has(open));
    const blamed = awaited.find(({ obligation }) => obligation.from.record.from === "host") ?? awaited.at(-1);
    const missed = blamed?.obligation;
    const detail = `The worker ${describeEnd(line)}, though nobody had asked it to stop${missed ? `. Expected ${missed.expected}` : ""}.`;
    this.violate(blamed?.rule ?? fallback, detail, line, missed ? [missed.from, ...this.contextOf(missed)] : [], {
      also: [...awaited.flatMap(({ rule, obligation }) => [rule, ...(obligation.also ?? [])]), fallback],
      after: [missed?.from, ...awaited.map(({ obligation }) => obligation.from), line],
    });
    this.open = [];
  }

  /** The tests that these commands make, after those of the earlier commands that have had no answer. */
  #testsUpTo(commands: Lines): Test[] {
    const own = commands.filter((line) => line !== undefined);
    const newest = Math.max(0, ...own.map(({ number }) => number));
    return [
      ...this.tests.filter(({ target }) => target.number < newest),
      ...own.flatMap((target) => (target.suspects ?? []).map((rule) => ({ target, rule }))),
    ];
  }
}
