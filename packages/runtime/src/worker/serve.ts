import { type Mark, markVariable } from "../processes/marks.js";
import { GRACE_MS, ProcessTree } from "../processes/process-tree.js";
import { identify } from "../processes/table.js";
import { type Inbox, openInbox, readCommands } from "./command-channel.js";
import { descriptorChannel, type EventSink, EventStream } from "./event-stream.js";
import { parseLaunch, type Settings } from "./launch.js";
import { ReplaySink } from "./replay-sink.js";
import { withScripts } from "./scripts.js";
import { Session } from "./session.js";
import { serveThread } from "./thread.js";
import { flushTelemetry } from "./tracing.js";
import { type Handler, type HandlerOptions, optionsOf } from "./turn.js";

/** A host kills a worker 10 s after it asked it to stop, so a reader that is slower than this isn't coming. */
const LAST_FLUSH_MS = 30_000;
const STDOUT = 1;

/** What `serve` takes besides the handler. */
export interface ServeOptions extends HandlerOptions {
  /** The version of your software, for agent.ready. */
  version?: string;
  /** The model that you use, for agent.ready. */
  model?: string;
  /** How long a canceled handler may clean up before its turn ends without it. Default: 1,000. */
  cleanupMs?: number;
  /**
   * Whether to remember command ids across restarts (the capability `dedupe`), at one disk write per turn. Default:
   * true.
   */
  dedupe?: boolean;
  /** Capabilities not to list. Name `policy` if the handler can reach a tool or a model without the turn's knowledge. */
  without?: ("steer" | "policy" | "delegate" | "approve" | "typed")[];
  /**
   * Whether the SDK acts out the conformance kit's scripts in place of the handler. By default it does so under
   * `TURNWIRE_TEST=1`, unless the kit has pointed the worker at its loopback model.
   */
  scripts?: boolean;
}

/** Makes this process or thread a worker, and exits it when the worker stops. Call it once, before anything is printed. */
export function serve(handler: Handler, options: ServeOptions = {}): void {
  run(handler, options).then(
    () => flushTelemetry().then(() => process.exit(0)),
    (error: Error) => process.stderr.write(`turnwire worker: ${error.message}\n`, () => process.exit(2)),
  );
}

async function run(handler: Handler, options: ServeOptions): Promise<void> {
  const { env } = process;
  const settings = parseLaunch(env.TURNWIRE_LAUNCH);
  const inThread = env.TURNWIRE_THREAD === "1";
  // A child that inherited the variables would take itself for this agent.
  delete env.TURNWIRE_LAUNCH;
  delete env.TURNWIRE_THREAD;
  const scripts = options.scripts ?? (env.TURNWIRE_TEST === "1" && env.TURNWIRE_MODEL_URL === undefined);
  const create = (sink: EventSink, onExit: () => void): Session =>
    new Session(settings, scripts ? withScripts(handler) : handler, sink, {
      ...options,
      ...optionsOf(handler, options),
      cwd: process.cwd(),
      hasOwnLoop: true,
      onExit,
    });
  return inThread ? serveThread(create) : serveProcess(settings, create);
}

async function serveProcess(
  settings: Settings,
  create: (sink: EventSink, onExit: () => void) => Session,
): Promise<void> {
  const mark: Mark = { kind: "worker", id: `${process.pid}-${Date.now()}` };
  Object.assign(process.env, markVariable(mark));
  let inbox: Inbox | undefined;
  const path = settings.transport === "inbox" ? settings.inbox : undefined;
  const hostGone = (): void => session.stop({ reason: "inbox-closed" });
  const stdout = new EventStream(descriptorChannel(STDOUT), () => (inbox ? inbox.expectHost() : hostGone()));
  const events = path === undefined ? stdout : new ReplaySink(stdout);
  let onExit = (): void => {};
  const exited = new Promise<void>((resolve) => {
    onExit = resolve;
  });
  const session = create(events, onExit);
  const line = session.receive.bind(session);

  if (path !== undefined) {
    sendStrayOutputToStderr();
    inbox = await openInbox(path, settings.orphan_ms, { line, connected: () => session.reconnected(), hostGone });
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => session.stop({ reason: "cancelled" }));
  process.on("exit", () => events.flush());
  session.open();
  if (path === undefined) {
    // Node takes milliseconds to set up its streams. The host can store the first turn's delivery meanwhile.
    events.flush();
    sendStrayOutputToStderr();
    readCommands(process.stdin, (frame) => line(frame), hostGone);
  }

  await exited;
  const flushed = Promise.race([events.drained(), new Promise((resolve) => setTimeout(resolve, LAST_FLUSH_MS))]);
  // On Windows, Node's job object ends the children by itself.
  const processTree = process.platform === "win32" ? undefined : new ProcessTree(mark, identify(process.pid));
  await Promise.all([flushed, processTree?.end({ giveUpMs: 2 * GRACE_MS })]);
  inbox?.close();
}

function sendStrayOutputToStderr(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Something that pipes into standard output waits there for the drain.
  process.stderr.on("drain", () => process.stdout.emit("drain"));
  // The host that drained standard error may be gone before the worker is.
  process.stderr.on("error", () => {});
}
