import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../api/calls.js";
import { createHostHandle } from "../api/handles.js";
import type { Host } from "../api/host.js";
import { abortable } from "../base/abortable.js";
import type { CallerContext } from "../base/caller.js";
import { HostError } from "../base/errors.js";
import { type Connection, connectCalls } from "./connect-host.js";

const EXIT_POLL_MS = 5;
/**
 * How often to check whether a process has gone. The wait needs a limit, because a process that has exited seems to
 * exist until its parent reaps it, which in a container may be never.
 */
const EXIT_POLLS = 100;

/**
 * A host as the command line uses it. The agents that it spawns or sends to get the command's settings and environment.
 */
export interface CommandClient extends Host {
  /** Gives the tree of an agent the command's settings and environment. */
  introduce(agentId: string): Promise<void>;
  /**
   * Returns a cursor that is before all the events of a turn: the newest cursor if the turn has not been sent, and
   * otherwise 0.
   */
  cursorBefore(agentId: string, commandId: string): Promise<number>;
  /** Releases a host that was started on demand, and makes it stay open for `ms` after its last work. */
  linger(ms: number): Promise<void>;
  /** Closes the connection. If that leaves a host which was started on demand idle, it waits for that to exit. */
  leave(): Promise<void>;
}

/** Connects to a running host, and keeps that host open until `linger` or `leave` is called. */
export async function connectCommand(
  stateDir: string,
  introduction: CallerContext,
  signal?: AbortSignal,
): Promise<CommandClient> {
  const { call, close, closed } = await connectCalls({ stateDir, signal });
  const introduce = async (agentId: string): Promise<void> => void (await call("introduce", { agentId, introduction }));
  const introducing: Call = async (method, params, abort) => {
    if (method === "coordinator") await introduce((params as { id: string }).id);
    if (method === "send") await introduce((params as { agentId: string }).agentId);
    return call(method, method === "spawn" ? { ...params, introduction } : params, abort);
  };
  const holding = new AbortController();
  const held = call("hold", {}, holding.signal).catch(() => {});
  const release = async (lingerMs: number): Promise<number | null> => {
    if (lingerMs > 0) await call("linger", { ms: lingerMs });
    holding.abort();
    await held;
    return call("closeIfIdle", {});
  };
  return Object.assign(createHostHandle(introducing, close), {
    introduce,
    cursorBefore: (agentId: string, commandId: string) => call("cursorBefore", { agentId, commandId }),
    linger: async (ms: number) => void (await release(ms)),
    async leave() {
      const pid = await release(0).catch(() => null);
      if (pid === null) return close();
      await closed;
      for (let polls = 0; polls < EXIT_POLLS && exists(pid); polls++) await sleep(EXIT_POLL_MS);
    },
  });
}

/**
 * Asks a host that was started on demand to close once it is idle, and waits for that. Returns the kind of host that it
 * found on the state directory.
 */
export async function retireOnDemandHost(
  stateDir: string,
  onWait: () => void,
  signal: AbortSignal | undefined,
): Promise<"on-demand" | "permanent" | "none"> {
  let connection: Connection | undefined;
  try {
    connection = await connectCalls({ stateDir, signal });
    if (!(await connection.call("retire", {}, signal))) return "permanent";
    onWait();
    await abortable(connection.closed, signal);
    return "on-demand";
  } catch (error) {
    signal?.throwIfAborted();
    return error instanceof HostError && ["no_host", "host_closed"].includes(error.code) ? "none" : "permanent";
  } finally {
    await connection?.close();
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
