import { removeSocket } from "../control/socket-path.js";
import { Family } from "../processes/family.js";
import { hurry, poll } from "../processes/poll.js";
import { signalProcess } from "../processes/signals.js";
import type { Identity } from "../processes/table.js";
import { InboxClient } from "./inbox-client.js";
import type { Link, Listener, Survivor, Traits } from "./launcher.js";

/** What the store holds of a subprocess. */
export interface SubprocessHandle extends Identity {
  token: string;
  inbox?: string;
}

export const subprocessTraits: Traits = {
  locate: (handle) => ({ pid: (handle as SubprocessHandle).pid }),
  canDetach: (handle, replays) => replays && (handle as SubprocessHandle).inbox !== undefined,
};

/** A handle with another token was made for another state directory, of which this one is a copy. */
function ownHandle({ token, handle }: Pick<Survivor, "token" | "handle">): SubprocessHandle | undefined {
  return (handle as SubprocessHandle | undefined)?.token === token ? (handle as SubprocessHandle) : undefined;
}

/** The processes of a launch by an earlier host. */
function familyOf(survivor: Pick<Survivor, "token" | "handle">): Family {
  return new Family({ kind: "launch", id: survivor.token }, ownHandle(survivor));
}

/** Whether the worker of a launch by an earlier host is running, or anything of the launch if it has no stored pid. */
export function hasSurvived(survivor: Pick<Survivor, "token" | "handle">): boolean {
  const worker = ownHandle(survivor);
  return familyOf(survivor)
    .members()
    .some(({ pid }) => worker === undefined || pid === worker.pid);
}

/**
 * Takes over a subprocess that is not our child: no pipe leads to it, and its exit status can't be had. A worker that
 * died with its host has no handle, and then this ends the processes that it left.
 */
export function adoptSubprocess(survivor: Survivor, listener: Listener): Link {
  const handle = ownHandle(survivor);
  const path = handle?.inbox;
  const inbox = survivor.attach && path ? new InboxClient(path, survivor.reconnectMs, true, listener) : undefined;
  const family = familyOf(survivor);
  let first = true;
  let killing = false;
  let drained = false;

  const stopPolling = poll(() => {
    const alive = family.members().filter(({ pid }) => signalProcess(pid, 0));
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
      hurry();
    },
    release() {
      stopPolling();
      inbox?.close();
    },
  };
}
