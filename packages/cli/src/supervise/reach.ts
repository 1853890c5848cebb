// The ways to a state directory: through the host that runs on it, or without one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@turnwire/conformance/internal";
import { type Agent, connectHost, type Host, HostError, type HostErrorCode } from "@turnwire/runtime";
import {
  type CallerContext,
  connectCommand,
  type Inspector,
  inspect,
  openPassiveHost,
} from "@turnwire/runtime/internal";
import type { Setup } from "../config/host-options.js";

/** Each try waits half a second for the lock. A host that is closing has ten for its workers. */
const OPEN_TRIES = 60;

/** A host, and whether this process is it. */
export interface Reached {
  host: Host;
  own: boolean;
}

export function hasCode(error: unknown, code: HostErrorCode): boolean {
  return error instanceof HostError && error.code === code;
}

export async function connectIfRunning(
  stateDir: string,
  signal?: AbortSignal,
  introduction?: CallerContext,
): Promise<Host | undefined> {
  try {
    return await (introduction ? connectCommand(stateDir, introduction, signal) : connectHost({ stateDir, signal }));
  } catch (error) {
    if (hasCode(error, "no_host")) return undefined;
    throw error;
  }
}

/** Another process may be opening or closing a host just now. */
async function connectOrOpen(setup: Setup, introduction: CallerContext | undefined): Promise<Reached> {
  for (let tries = 1; ; tries++) {
    const running = await connectIfRunning(setup.stateDir, undefined, introduction);
    if (running !== undefined) return { host: running, own: false };
    try {
      return { host: await openPassiveHost(setup), own: true };
    } catch (error) {
      if (!hasCode(error, "store_locked") || tries === OPEN_TRIES) throw error;
    }
  }
}

/** For a change that launches nothing. `change` must be safe to repeat, since the host may close under it. */
export async function changing<Value>(
  setup: Setup,
  change: (reached: Reached) => Promise<Value>,
  introduction?: CallerContext,
): Promise<Value> {
  for (let tries = 1; ; tries++) {
    const reached = await connectOrOpen({ ...setup, autoApprove: undefined }, introduction);
    try {
      return await change(reached);
    } catch (error) {
      if (!hasCode(error, "host_closed") || tries === OPEN_TRIES * 100) throw error;
    } finally {
      await reached.host.close({ detach: true });
    }
  }
}

/** For a look, which takes no lock. `source` is undefined if nothing has been stored there. */
export async function looking<Value>(
  stateDir: string,
  look: (source: Host | Inspector | undefined, running: boolean) => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  for (;;) {
    const running = await connectIfRunning(stateDir, signal);
    const source = running ?? inspect(stateDir);
    try {
      return await look(source, running !== undefined);
    } catch (error) {
      if (!hasCode(error, "host_closed")) throw error;
    } finally {
      await source?.close();
    }
  }
}

/** A command that changes agents creates no state directory, since a mistyped one would hide the mistake. */
export function hasStore({ stateDir }: Setup): boolean {
  return existsSync(join(stateDir, "store.db"));
}

export function noSuchAgent(id: string, { stateDir }: Setup): InputError {
  return new InputError(`There is no agent ${JSON.stringify(id)} in ${stateDir}. See: turnwire ps --all`);
}

export async function agentIn(host: Pick<Host, "get"> | undefined, id: string, setup: Setup): Promise<Agent> {
  const agent = await host?.get(id);
  if (agent === undefined) throw noSuchAgent(id, setup);
  return agent;
}
