import type { ReadFrame } from "../base/decoded-frame.js";
import { Secrets } from "../base/secrets.js";
import type { Exit, Launcher, Link, Listener } from "../core/launcher.js";
import { type Mark, markVariable } from "../processes/marks.js";
import { ProcessTree } from "../processes/process-tree.js";
import { Session } from "../worker/session.js";
import { type Handler, optionsOf } from "../worker/turn.js";
import { adoptSubprocess } from "./adopt-subprocess.js";
import type { FactoryDefinition, HandlerDefinition } from "./definitions.js";
import { DirectSink, type FrameReader } from "./direct-sink.js";
import type { LaunchPlan } from "./launcher.js";

/** Runs the SDK on the host's own event loop. It sends the same messages as any other worker. */
export const inProcessLauncher: Launcher<LaunchPlan> = {
  adopt: adoptSubprocess,
  async start(plan, listener) {
    const local = plan.definition as HandlerDefinition | FactoryDefinition;
    if ("handler" in local) return new InProcessWorker(plan, local.handler, listener);
    // Only a factory is given an environment, and so the mark, to pass on to its children.
    const mark: Mark = { kind: "launch", id: plan.token };
    const env = { ...plan.env, ...markVariable(mark) };
    const handler = await local.factory({ agentId: plan.settings.agent_id, cwd: plan.cwd, env });
    if (typeof handler !== "function") throw new Error(`The factory gave ${typeof handler}, and not a handler.`);
    return new InProcessWorker(plan, handler, listener, mark);
  },
};

/** One launch of a handler. */
class InProcessWorker implements Link, FrameReader {
  readonly #listener: Listener;
  readonly #mark: Mark | undefined;
  readonly #events = new DirectSink(this);
  readonly #session: Session;
  #isOver = false;

  constructor(plan: LaunchPlan, handler: Handler, listener: Listener, mark?: Mark) {
    this.#listener = listener;
    this.#mark = mark;
    // An in-process worker needs no journal, because it dies with its host, and the next host takes a turn that was
    // sent to it to have started.
    this.#session = new Session(plan.settings, handler, this.#events, {
      cwd: plan.cwd,
      secrets: Secrets.fromEnvironment(plan.env),
      dedupe: false,
      stateCell: plan.stateCell,
      onExit: () => queueMicrotask(() => this.#end({ code: 0 })),
      ...optionsOf(handler, plan.definition as HandlerDefinition | FactoryDefinition),
    });
    setImmediate(() => this.#isOver || this.#session.open());
  }

  lines(frames: ReadFrame[]): void {
    if (!this.#isOver) this.#listener.lines(frames);
  }

  connect(): boolean {
    return false;
  }

  write(line: string): void {
    queueMicrotask(() => this.#session.receive({ text: line.slice(0, -1) }));
  }

  /** A handler can't be killed. It is cut off, so that nothing that it does reaches the host or the agent's state. */
  kill(): void {
    setImmediate(() => this.#end({ signal: "SIGKILL" }));
  }

  release(): void {
    this.kill();
  }

  #end(exit: Exit): void {
    if (this.#isOver) return;
    this.#events.passOn();
    this.#isOver = true;
    this.#session.abandon();
    if (this.#mark === undefined) this.#listener.gone(exit);
    else void new ProcessTree(this.#mark).end().then(() => this.#listener.gone(exit));
  }
}
