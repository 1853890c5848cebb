import { removeSocket } from "../control/socket-path.js";
import { InboxClient } from "./inbox-client.js";
import type { Link, Listener, Survivor, Traits } from "./launcher.js";
import { hurry, poll } from "./poll.js";
import { allProcesses, type Identity, type Process, processesOf, signalProcess } from "./processes.js";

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

/** What is left of a launch by an earlier host. */
export function survivorsOf(survivor: Pick<Survivor, "token" | "handle">): Process[] {
  return processesOf(survivor.token, ownHandle(survivor));
}

/** Takes over a subprocess that is not our child: no pipe leads to it, and its exit status can't be had. */
export function adoptSubprocess(survivor: Survivor, listener: Listener): Link {
  const handle = ownHandle(survivor);
  const path = handle?.inbox;
  const inbox = survivor.attach && path ? new InboxClient(path, survivor.reconnectMs, true, listener) : undefined;
  // A process that has cleared its environment is known only by its company, so it is remembered once it is seen.
  const known = new Map<number, string>();
  let first = true;
  let killing = false;
  let drained = false;

  const stopPolling = poll(() => {
    const alive = withKnown(survivorsOf(survivor), known);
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

function withKnown(found: Process[], known: Map<number, string>): Process[] {
  for (const { pid, born } of found) known.set(pid, born);
  const alive = allProcesses().filter(({ pid, born }) => known.get(pid) === born);
  known.clear();
  for (const { pid, born } of alive) known.set(pid, born);
  return alive;
}
