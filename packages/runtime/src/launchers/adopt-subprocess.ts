import { removeSocket } from "../base/socket-path.js";
import type { Link, Listener, StoredLaunch, SubprocessHandle } from "../core/launcher.js";
import { poll, pollSoon } from "../processes/poll.js";
import { ProcessTree } from "../processes/process-tree.js";
import { signalProcess } from "../processes/signals.js";
import { InboxClient } from "./inbox-client.js";

/**
 * Returns the handle if it belongs to this launch. A handle with another token comes from the state directory of which
 * this one is a copy.
 */
function ownHandle({ token, handle }: Pick<StoredLaunch, "token" | "handle">): SubprocessHandle | undefined {
  return handle !== undefined && "token" in handle && handle.token === token ? handle : undefined;
}

/** The processes of a launch by an earlier host. */
function processTreeOf(launch: Pick<StoredLaunch, "token" | "handle">): ProcessTree {
  return new ProcessTree({ kind: "launch", id: launch.token }, ownHandle(launch));
}

/** Whether the worker of a launch by an earlier host is running, or anything of the launch if it has no stored pid. */
export function hasSurvived(launch: Pick<StoredLaunch, "token" | "handle">): boolean {
  const worker = ownHandle(launch);
  return processTreeOf(launch)
    .members()
    .some(({ pid }) => worker === undefined || pid === worker.pid);
}

/**
 * Takes over a subprocess that is not our child: no pipe leads to it, and its exit status can't be had. A worker that
 * died with its host has no handle, and then this ends the processes that it left.
 */
export function adoptSubprocess(launch: StoredLaunch, listener: Listener): Link {
  const handle = ownHandle(launch);
  const path = handle?.inbox;
  const inbox = launch.attach && path ? new InboxClient(path, launch.reconnectMs, true, listener) : undefined;
  const processes = processTreeOf(launch);
  let first = true;
  let killing = false;
  let drained = false;

  const stopPolling = poll(() => {
    const alive = processes.members().filter(({ pid }) => signalProcess(pid, 0));
    const leaderless = handle !== undefined && !alive.some(({ pid }) => pid === handle.pid);
    if (alive.length === 0 && (drained || !inbox?.isOpen)) {
      inbox?.close();
      if (path !== undefined) removeSocket(path);
      listener.gone({});
      return true;
    }
    drained = alive.length === 0;
    if (killing || leaderless) for (const { pid } of alive) signalProcess(pid, "SIGKILL");
    else if (first && inbox !== undefined) inbox.open();
    else if (first) for (const { pid } of alive) signalProcess(pid, "SIGTERM");
    first = false;
    return false;
  });

  return {
    connect: () => false,
    write: (line) => inbox?.write(line),
    kill() {
      killing = true;
      pollSoon();
    },
    release() {
      stopPolling();
      inbox?.close();
    },
  };
}
