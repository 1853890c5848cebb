import { withScripts } from "./act-out.js";
import { openInbox, readCommands } from "./command-channel.js";
import { endDescendants } from "./descendants.js";
import { EventStream } from "./event-stream.js";
import { parseLaunch } from "./launch.js";
import { Session } from "./session.js";
import type { Handler } from "./turn.js";

/** A host kills a worker 10 s after it asked it to stop, so a reader that is slower than this isn't coming. */
const LAST_FLUSH_MS = 30_000;

/** What `serve` takes besides the handler. */
export interface ServeOptions {
  /** The version of your software, for agent.ready. */
  version?: string;
  /** The model that you use, for agent.ready. */
  model?: string;
  /** How long a canceled handler may clean up before its turn ends without it. Default: 1,000. */
  cleanupMs?: number;
  /**
   * Whether the SDK acts out the conformance kit's scripts in place of the handler. By default it does so under
   * `TURNWIRE_TEST=1`, unless the kit has pointed the worker at its loopback model.
   */
  scripts?: boolean;
}

/** Makes this process a worker, and exits it when the worker stops. Call it once, before anything is printed. */
export function serve(handler: Handler, options: ServeOptions = {}): void {
  run(handler, options).then(
    () => process.exit(0),
    (error: Error) => process.stderr.write(`turnwire worker: ${error.message}\n`, () => process.exit(2)),
  );
}

async function run(handler: Handler, options: ServeOptions): Promise<void> {
  const { env } = process;
  const settings = parseLaunch(env.TURNWIRE_LAUNCH);
  // A child that inherited the variable would take itself for this agent.
  delete env.TURNWIRE_LAUNCH;
  sendStrayOutputToStderr();

  const scripts = options.scripts ?? (env.TURNWIRE_TEST === "1" && env.TURNWIRE_MODEL_URL === undefined);
  const hostGone = (): void => session.stop({ reason: "inbox-closed" });
  const events = new EventStream(process.stdout.fd, hostGone);
  const session = new Session(settings, scripts ? withScripts(handler) : handler, events, options.cleanupMs ?? 1000);
  const line = session.receive.bind(session);

  let closeInbox = (): void => {};
  if (settings.transport === "inbox" && settings.inbox !== undefined) {
    // The heartbeat tells a host that will connect again from one that has died: the write fails.
    const disconnected = (): void => session.beat();
    closeInbox = await openInbox(settings.inbox, settings.orphan_ms, { line, disconnected, hostGone });
  } else {
    readCommands(process.stdin, line, hostGone);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => session.stop({ reason: "cancelled" }));
  session.open({ version: options.version, model: options.model, cwd: process.cwd() });

  await session.exited;
  const flushed = Promise.race([events.drained(), new Promise((resolve) => setTimeout(resolve, LAST_FLUSH_MS))]);
  await Promise.all([flushed, endDescendants()]);
  closeInbox();
}

function sendStrayOutputToStderr(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Something that pipes into standard output waits there for the drain.
  process.stderr.on("drain", () => process.stdout.emit("drain"));
  // The host that drained standard error may be gone before the worker is.
  process.stderr.on("error", () => {});
}
