import type { Wait } from "../../../engine/ledger.js";
import { Recorder } from "../../../engine/recorder.js";
import { describeProcess } from "../../../process/process-tree.js";
import type { Call } from "../../acp/conversation.js";
import { AGENT_JUDGING, type AgentJudge } from "../judge.js";
import { type AgentObligation, PROMPTLY } from "../rules/rule.js";
import type { AgentState } from "../tracking/state.js";
import type { AgentProcess } from "./agent-process.js";
import type { AgentContext } from "./context.js";

/** The share of the timeout in which an agent's children may follow it out. */
const LINGER_SHARE = 0.5;
/** After SIGKILL only the kernel has work to do. */
const KILL_WAIT_MS = 2000;
const NAMED_ORPHANS = 5;
const ORPHANS = ["acp-exit:no-orphans"];

/** The agent as one scenario has it: its transcript, its current process, and the waits on it. */
export class LiveAgent {
  readonly recorder: Recorder<AgentJudge>;
  /** A wait ran out. */
  waitRanOut = false;
  /** A wait for a fault that is known already was cut short. */
  waitCutShort = false;
  /** The agent has failed to do something without which the scenario can't go on. */
  stuck = false;
  stderr = "";
  /** It is undefined before the first start, and after an exit. */
  process: AgentProcess | undefined;
  readonly #context: AgentContext;
  readonly #abandoned = new Set<AgentObligation>();
  /** The time in the transcript at which the current process started. */
  #startedAt = 0;

  constructor(context: AgentContext) {
    const scripts = context.model.use === "unused" ? "none" : "model";
    this.recorder = new Recorder(AGENT_JUDGING, { timeout_ms: context.timeoutMs, scripts }, context.redact);
    this.#context = context;
  }

  get state(): AgentState {
    return this.recorder.judge.state;
  }

  /** Whether there is any point in going on. */
  get active(): boolean {
    return !this.stuck && !this.#context.signal.aborted && !this.process?.exited;
  }

  /** Takes a process, and puts its handshake on record. After an exit, it is always a new one. */
  async attach(version: number, onPermission: (call: Call) => void): Promise<AgentProcess> {
    const { agents, signal } = this.#context;
    const process = await (this.state.exit === undefined
      ? agents.take(version, signal)
      : agents.start(version, signal));
    this.process = process;
    process.attach({
      record: (record) => this.recorder.record({ ...record, at: record.at + this.#startedAt }),
      onPermission,
    });
    this.stuck = !process.ready;
    return process;
  }

  /** Resolves to whether `done` came true within the limit. */
  async until(done: () => boolean, limitMs: number): Promise<boolean> {
    this.process?.clock.beginStep();
    await this.process?.clock.until(() => done() || !this.active, limitMs);
    return done();
  }

  /** Waits until the agent owes nothing that `matters`, or its time has run out. */
  async settle(matters = (_: AgentObligation): boolean => true): Promise<void> {
    const { process } = this;
    const { shortWaits } = this.#context;
    const owed = (): Wait<AgentObligation>[] =>
      this.recorder.judge.ledger
        .waits((process?.clock.now() ?? 0) + this.#startedAt)
        .filter(({ obligation }) => matters(obligation) && !this.#abandoned.has(obligation));
    const isOver = (wait: Wait<AgentObligation>): boolean =>
      wait.waitedMs >= shortWaits.limit(wait.suspects, wait.limitMs);
    await this.until(() => owed().every(isOver), Number.POSITIVE_INFINITY);
    const late = this.active ? owed().filter(isOver) : [];
    for (const { obligation, suspects, waitedMs, limitMs } of late) {
      this.#abandoned.add(obligation);
      this.stuck ||= !obligation.aside;
      if (waitedMs < limitMs) this.waitCutShort = true;
      else {
        this.waitRanOut = true;
        shortWaits.learn(suspects);
      }
    }
    if (late.some(({ waitedMs, limitMs }) => waitedMs >= limitMs)) process?.recordOs({ event: "waited" });
  }

  /** Ends the process if it lives, reads its output to the end, and records its exit and what it has left running. */
  async reap(commandsRunning: () => number): Promise<void> {
    const { process } = this;
    if (process === undefined) return;
    const { clock, subject, tree } = process;
    const { agents, shortWaits, signal, timeoutMs } = this.#context;
    const wasTold = this.state.stop !== undefined && process.exited;
    // A command that has left the tree can still be seen by its pipe.
    const left = (): number => tree.members().length || commandsRunning();
    const limitMs = wasTold ? shortWaits.limit(ORPHANS, timeoutMs * LINGER_SHARE) : 0;
    await clock.until(() => signal.aborted || left() === 0, limitMs);
    const count = left();
    const counted = wasTold && !signal.aborted && (count === 0 || limitMs === timeoutMs * LINGER_SHARE);
    const names = tree.members().slice(0, NAMED_ORPHANS).map(describeProcess);
    if (counted && count > 0) shortWaits.learn(ORPHANS);

    if (!process.exited) process.signal("SIGKILL");
    tree.kill();
    await clock.until(() => process.exited && subject.drained, KILL_WAIT_MS);
    const { code, signal: cause } = subject.exit ?? { code: null, signal: "SIGKILL" };
    process.recordOs({
      event: "exit",
      ...(cause === null ? { code } : { signal: cause }),
      ...(counted && { orphans: count, orphan_names: names }),
    });
    this.#startedAt += clock.now();
    this.stderr = subject.stderr;
    this.process = undefined;
    agents.discard(process);
  }

  /** Leaves the process to the next scenario, if it is fit for that. */
  async detach(): Promise<void> {
    const { process } = this;
    if (process === undefined) return;
    const { agents, signal, timeoutMs } = this.#context;
    const sessions = [...this.state.sessions.values()].map(({ id, open, inactive }) => {
      return { id, open: open.length > 0, active: inactive === undefined };
    });
    this.stderr = process.subject.stderr;
    this.process = undefined;
    const mayBeFit = process.ready && !signal.aborted && !(this.stuck && this.waitRanOut);
    if (mayBeFit && (await process.retire(sessions, timeoutMs * PROMPTLY))) agents.giveBack(process);
    else agents.discard(process);
  }
}
