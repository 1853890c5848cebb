import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import spawn from "cross-spawn";
import type { CommandDefinition } from "../base/definitions.js";
import { quote } from "../base/errors.js";
import { removeSocket } from "../base/socket-path.js";
import type { Exit, Launcher, Link, Listener, SubprocessHandle } from "../core/launcher.js";
import { markVariable } from "../processes/marks.js";
import { ProcessTree } from "../processes/process-tree.js";
import { signalGroup } from "../processes/signals.js";
import { identify } from "../processes/table.js";
import { adoptSubprocess } from "./adopt-subprocess.js";
import { InboxClient } from "./inbox-client.js";
import { fillPlaceholders, type LaunchPlan } from "./launcher.js";
import { PacedLines } from "./paced-lines.js";
import { whyNotStarted } from "./start-failure.js";

/** How long the output is read after the exit. Only a grandchild that holds the pipe makes it last that long. */
const DRAIN_MS = 1000;
/**
 * The limit on commands that a worker leaves unread: four lines of the greatest length. It keeps such a worker from
 * filling the host's memory.
 */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** Runs each worker as the leader of a process group of its own. */
export const subprocessLauncher: Launcher<LaunchPlan> = { start, adopt: adoptSubprocess };

async function start(plan: LaunchPlan, listener: Listener): Promise<Link> {
  const { settings, cwd, token } = plan;
  const [program = "", ...args] = (plan.definition as CommandDefinition).command.map((word) =>
    fillPlaceholders(word, settings),
  );
  const env = {
    ...plan.env,
    TURNWIRE_LAUNCH: JSON.stringify(settings),
    ...markVariable({ kind: "launch", id: token }),
  };
  // On Windows a child that is not detached dies with its parent, which only an inbox worker must not.
  const detached = process.platform !== "win32" || settings.transport === "inbox";
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, { cwd, env, detached, stdio: "pipe", windowsHide: true }) as typeof child;
    if (child.pid === undefined) await once(child, "spawn");
  } catch (error) {
    throw new Error(`Can't start ${quote(program)}: ${whyNotStarted(error, cwd)}.`);
  }
  return supervise(child, plan, listener);
}

function supervise(child: ChildProcessWithoutNullStreams, plan: LaunchPlan, listener: Listener): Link {
  const { stdin, stdout, stderr, pid = 0 } = child;
  const family = ProcessTree.ofChild(child, { kind: "launch", id: plan.token }, true);
  const { inbox: path } = plan.settings;
  const inbox = path === undefined ? undefined : new InboxClient(path, plan.limits.reconnectMs, false, listener);
  const lines = new PacedLines(stdout, (frames) => listener.lines(frames));
  let error: string | undefined;
  let exit: Exit | undefined;
  let drain: NodeJS.Timeout | undefined;
  let over = false;

  const letGo = (): void => {
    over = true;
    clearTimeout(drain);
    inbox?.close();
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
  };
  const finish = (): void => {
    const ended = exit;
    if (over || ended === undefined) return;
    lines.flush(true);
    letGo();
    if (path !== undefined) removeSocket(path);
    void family.end({ graceMs: 0 }).then(() => listener.gone(ended));
  };
  const kill = (): void => {
    if (exit !== undefined) return;
    family.remember();
    signalGroup(pid, "SIGKILL");
  };

  // Writing to a dead worker fails. The exit event reports its death, so these errors are ignored.
  for (const source of [child, stdin, stdout, stderr]) source.on("error", () => {});
  stderr.setEncoding("utf8").on("data", (text: string) => listener.stderr(text));
  child.on("exit", (code, signal) => {
    exit = { code: code ?? undefined, signal: signal ?? undefined, error };
    lines.hurry();
    inbox?.hurry();
    // The extra turn of the event loop reads what came while the host was too busy to.
    if (!over) drain = setTimeout(() => setImmediate(finish), DRAIN_MS);
  });
  child.on("close", finish);
  setImmediate(() => {
    if (!over) listener.started({ ...identify(pid), token: plan.token, inbox: path } satisfies SubprocessHandle);
  });

  return {
    connect() {
      inbox?.open();
      return inbox !== undefined;
    },
    write(line) {
      if ((inbox?.unread ?? stdin.writableLength) > MAX_UNREAD_BYTES) {
        error = "The worker left 64 MiB of its commands unread, and was killed.";
        kill();
      } else if (inbox === undefined) stdin.write(line);
      else inbox.write(line);
    },
    pause(paused) {
      // Node resumes the pipes by itself at the exit, so the worker's last output is never lost.
      if (exit !== undefined) return;
      lines.hold(paused);
      if (paused) stderr.pause();
      else stderr.resume();
    },
    kill,
    release() {
      letGo();
      child.unref();
    },
  };
}
