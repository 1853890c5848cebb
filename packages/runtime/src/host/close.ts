import { setImmediate as nextTurn } from "node:timers/promises";
import type { Host } from "../api/host.js";
import { closeOptions } from "../api/schemas.js";
import { abortable } from "../base/abortable.js";
import { parse } from "../base/parse.js";
import type { AgentState } from "../core/agent/state.js";
import { treeOf } from "../core/agent/state.js";
import { canDetach } from "../core/launcher.js";
import type { Supervisor } from "../core/supervisor/supervisor.js";
import { ANY_AGENT, type Loop } from "./loop.js";
import type { Service } from "./service.js";
import type { Workspaces } from "./workspaces.js";

/** How many workers are stopped in one commit. Stopping thousands at once would hold all their last output in memory. */
const DISMISSED_AT_ONCE = 200;

/** Builds a host's `close`. It may be called several times, and all callers wait for the same shutdown. */
export function closer(
  loop: Loop,
  service: Service,
  workspaces: Workspaces,
  durable: boolean,
  release: () => Promise<void>,
): Host["close"] {
  const { supervisor } = loop;
  let closed: Promise<void> | undefined;
  /** A commit that fails must not keep the host from closing. */
  const nextCommit = (): Promise<void> => loop.request(() => {}).catch(() => {});

  const close = async (detach: boolean): Promise<void> => {
    // Requests that were made before the close are still handled.
    await nextCommit();
    service.closing = true;
    // Leave a worker running if this host only adopted it and could not start it again.
    const spare = ({ policy, record }: AgentState): boolean =>
      durable && (detach || !policy.launcher) && canDetach(record);
    for (const [index, id] of supervisor.close().entries()) {
      loop.input(() => supervisor.dismiss(id, spare));
      if ((index + 1) % DISMISSED_AT_ONCE === 0) await nextCommit();
    }
    while (supervisor.hasWorkers()) await loop.changed(ANY_AGENT, undefined);
    if (!durable) loop.input(() => supervisor.abandonQueues());
    // Repeat until no git job is left. A task that ends has its worktree removed, which may end its parent in turn.
    do await nextCommit();
    while (await workspaces.finish());
    await loop.stop();
    service.close();
    // Keep the store open for one more turn of the event loop, because the waits that have just ended still read it.
    await nextTurn();
    await release();
    if (loop.failure !== undefined) throw loop.failure;
  };

  return async (options = {}) => {
    const { detach, drain, signal } = parse(closeOptions, options, "close");
    if (drain && closed === undefined) {
      await loop.request(() => {}, signal);
      while (closed === undefined && hasWork(supervisor)) {
        await (supervisor.view.needsReconcile() ? loop.request(() => {}, signal) : loop.changed(ANY_AGENT, signal));
      }
      // Refuse new work with no `await` after the last check, so that no prompt is accepted and then cut short.
      service.closing = true;
    }
    closed ??= close(detach === true);
    await abortable(closed, signal);
  };
}

/** Whether any turn is open that this host can run, or is about to be. */
export function hasWork(supervisor: Supervisor): boolean {
  for (const { queue, policy, record } of supervisor.view.inMemory().values()) {
    const { task, tasks } = treeOf({ record });
    // A task that is ending counts as work, because its outcome will wake its parent.
    const isEnding = task !== undefined && !task.ended && !tasks?.length;
    if (policy.lacksVariables && record.launch === undefined) continue;
    if ((queue.length > 0 || isEnding) && policy.launcher !== undefined) return true;
  }
  return supervisor.view.needsReconcile();
}
