import { randomUUID } from "node:crypto";
import type { Launch } from "@turnwire/protocol";
import { lineRecord, type OsRecord, type TranscriptRecord } from "@turnwire/protocol/files";
import type { Wait } from "../../../engine/ledger.js";
import type { Recorder } from "../../../engine/recorder.js";
import { SHORT_WAIT_MS } from "../../../engine/short-waits.js";
import type { FairClock } from "../../../process/fair-clock.js";
import { describeProcess, ProcessTree } from "../../../process/process-tree.js";
import { Subject } from "../../../process/subject.js";
import type { WorkerJudge } from "../judge/worker-judge.js";
import type { WorkerObligation } from "../rules/rule.js";
import type { WorkerState } from "../tracking/state.js";
import type { Context } from "./context.js";
import { invocation } from "./launch.js";

const TICK_MS = 20;
/** The share of the timeout that a worker's child processes get to exit after the worker has. */
const LINGER_SHARE = 0.2;
/** How long to wait for processes to go after SIGKILL. Only the kernel has work to do then. */
const KILL_WAIT_MS = 2000;
const NAMED_ORPHANS = 5;

/** One launch of the worker, from spawn to exit, and the waits on it. Everything that happens is put on record. */
export class LiveWorker {
  /** A wait has run out. That fault is on record, so the later waits of this launch are kept short. */
  waitRanOut = false;
  /** A wait for a fault that is known already was cut short. */
  waitCutShort = false;
  #subject: Subject | undefined;
  readonly context: Context;
  readonly launch: Launch;
  readonly clock: FairClock;
  readonly #recorder: Recorder<WorkerJudge>;
  #wake: (() => void) | undefined;

  constructor(context: Context, launch: Launch, clock: FairClock, recorder: Recorder<WorkerJudge>) {
    this.context = context;
    this.launch = launch;
    this.clock = clock;
    this.#recorder = recorder;
  }

  get subject(): Subject {
    if (this.#subject === undefined) throw new Error("The worker has not been launched.");
    return this.#subject;
  }

  get state(): WorkerState {
    return this.#recorder.judge.launched.state;
  }

  /** Whether there is any point in sending it more. */
  get active(): boolean {
    return this.#subject !== undefined && this.#subject.exit === undefined && !this.context.signal.aborted;
  }

  /** Resolves to whether the worker is ready for commands. */
  async start(): Promise<boolean> {
    const { context, launch } = this;
    const { startGate, cwd, signal } = context;
    await startGate(async () => {
      if (signal.aborted) return;
      const tree = new ProcessTree(randomUUID());
      this.#subject = await Subject.start({ ...invocation(context, launch, tree.marker), cwd }, tree, {
        lines: (frames, connection) => {
          const at = this.clock.now();
          this.clock.charge(() => {
            for (const frame of frames)
              this.record({ ...lineRecord("worker", at, frame), ...(connection && { connection }) });
          });
        },
        changed: () => this.#wake?.(),
      });
      this.recordOs({ event: "spawn", launch });
      await this.waitFor("ready:first", () => this.state.ready !== undefined, this.state.graceMs, false);
    });
    if (!this.active || this.state.ready === undefined) return false;
    return launch.inbox === undefined || this.connect(launch.inbox);
  }

  async connect(inbox: string): Promise<boolean> {
    const error = await this.subject.connect(inbox, this.state.sequence !== undefined);
    this.recordOs({ event: "connect", error });
    return error === undefined;
  }

  record(record: TranscriptRecord): void {
    this.#recorder.record(record);
    this.context.onRecord?.(record);
  }

  recordOs(record: Omit<OsRecord, "from" | "at">): void {
    this.record({ from: "os", at: this.clock.now(), ...record });
  }

  /** Waits for something that is no obligation. `learn` shortens later waits for the topic if this one runs out. */
  async waitFor(topic: string, done: () => boolean, limitMs: number, learn = true): Promise<boolean> {
    const since = this.clock.now();
    await this.#until(() => !this.active || done() || this.clock.now() - since >= this.#limit([topic], limitMs));
    if (done() || !this.active) return done();
    if (learn) this.context.shortWaits.learn([topic]);
    return false;
  }

  /** Waits until the worker owes nothing, or its time has run out. */
  async waitForObligations(matters: (wait: Wait<WorkerObligation>) => boolean): Promise<void> {
    const owed = (): Wait<WorkerObligation>[] =>
      this.#recorder.judge.launched.ledger.waits(this.clock.now()).filter(matters);
    await this.#until(
      () => !this.active || owed().every((wait) => wait.waitedMs >= this.#limit(wait.suspects, wait.limitMs)),
    );
    this.waitCutShort ||= this.active && !this.waitRanOut && owed().some((wait) => wait.waitedMs < wait.limitMs);
    // A worker that hangs owes many things, but only the oldest of them is its fault.
    const waitRanOut =
      this.active && !this.waitRanOut ? owed().find((wait) => wait.waitedMs >= wait.limitMs) : undefined;
    if (waitRanOut === undefined) return;
    this.context.shortWaits.learn(waitRanOut.suspects);
    this.waitRanOut = true;
  }

  /** Kills the worker if it lives, reads its output to the end, and records the exit. Returns its standard error. */
  async reap(): Promise<string> {
    const subject = this.#subject;
    if (subject === undefined) return "";
    const exitedAt = this.clock.now();
    const gone = (): boolean => subject.exit !== undefined && subject.drained && subject.tree.members().length === 0;
    let orphans: number | undefined;
    if (subject.exit === undefined) this.recordOs({ event: "signal", signal: "SIGKILL" });
    else orphans = await this.#countOrphans(gone);
    const names = orphans ? { orphan_names: subject.tree.members().slice(0, NAMED_ORPHANS).map(describeProcess) } : {};
    if (orphans !== 0 || !subject.drained) {
      const since = this.clock.now();
      await this.#until(() => {
        subject.tree.kill();
        return gone() || this.clock.now() - since >= KILL_WAIT_MS;
      });
    }
    const { code, signal } = subject.exit ?? { code: null, signal: "SIGKILL" };
    const at = Math.max(exitedAt, this.state.last.record.at);
    this.record({ from: "os", at, event: "exit", ...(signal === null ? { code } : { signal }), orphans, ...names });
    return subject.stderr;
  }

  dispose(): void {
    this.#subject?.dispose();
    this.#subject = undefined;
  }

  async #countOrphans(gone: () => boolean): Promise<number | undefined> {
    const { signal, shortWaits, timeoutMs } = this.context;
    // SIGTERM may have ended a launcher, such as a shell, while the worker behind it is still settling its turn.
    const [topic, limitMs] =
      this.subject.exit?.signal === "SIGTERM"
        ? ["exit:sigterm", this.state.graceMs]
        : ["exit:no-orphans", timeoutMs * LINGER_SHARE];
    const since = this.clock.now();
    const waited = (): number => this.clock.now() - since;
    let left = true;
    await this.#until(() => {
      left = !gone();
      return !left || signal.aborted || waited() >= this.#limit([topic], limitMs);
    });
    if (!left) return 0;
    if (waited() < limitMs) return undefined;
    const count = this.subject.tree.members().length;
    if (this.subject.exit?.code === 0) shortWaits.learn([topic]);
    return count;
  }

  #limit(suspects: readonly string[], limitMs: number): number {
    return this.waitRanOut ? Math.min(limitMs, SHORT_WAIT_MS) : this.context.shortWaits.limit(suspects, limitMs);
  }

  #until(done: () => boolean): Promise<void> | undefined {
    if (done()) return undefined;
    this.clock.beginWait();
    return new Promise((resolve) => {
      const ticker = setInterval(() => {
        this.clock.tick(() => this.#subject?.tree.starvedMs() ?? 0);
        // Timers run before reads, and the answer may be in the pipe already.
        setImmediate(() => this.#wake?.());
      }, TICK_MS);
      this.#wake = () => {
        if (!done()) return;
        clearInterval(ticker);
        this.#wake = undefined;
        resolve();
      };
    });
  }
}
