import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createHostHandle } from "../api/handles.js";
import type { Host, HostOptions } from "../api/host.js";
import type { ConfigSource } from "../api/on-demand.js";
import { hostOptions } from "../api/schemas.js";
import { messageOf } from "../base/errors.js";
import { resolveLimits } from "../base/limits.js";
import { parse } from "../base/parse.js";
import { SchemaSources } from "../base/schema-sources.js";
import { serveControl, waitForLastHost } from "../control/server.js";
import type { AgentSpec } from "../core/agent/state.js";
import type { Store } from "../core/store.js";
import { createSupervisor, type Supervisor } from "../core/supervisor/supervisor.js";
import { traitsOf } from "../launchers/traits.js";
import { MemoryStore } from "../stores/memory-store.js";
import { SqliteStore } from "../stores/sqlite-store.js";
import { StateDirectory } from "../stores/state-directory.js";
import { toStoreError } from "../stores/store-file.js";
import { Approver } from "./approver.js";
import { Callers } from "./callers.js";
import { isOpen } from "./check-value.js";
import { HostClock } from "./clock.js";
import { closer, hasWork } from "./close.js";
import { ConfigFollower } from "./config-follower.js";
import { Definitions, type HostKind } from "./definitions.js";
import { leaveFleet, openFleet } from "./fleet.js";
import { IdleShutdown } from "./idle-shutdown.js";
import { safeLogger } from "./logging.js";
import { Loop } from "./loop.js";
import { Service } from "./service.js";
import { openTelemetry } from "./telemetry.js";
import { Workers } from "./workers.js";
import { Workspaces } from "./workspaces.js";

/** Opens a host in this process. With a state directory, it continues the work that the previous host left there. */
export function openHost(options: HostOptions = {}): Promise<Host> {
  return open(options, { passive: false });
}

/** Opens a host whose definitions and limits follow a config file. `options` has those that the file has now. */
export function openConfiguredHost(options: HostOptions, config: ConfigSource): Promise<Host> {
  return open(options, { passive: false, config });
}

/**
 * Opens a host that can store prompts and stop agents, but launches nothing. Commands use it when no host is running.
 */
export function openPassiveHost(options: HostOptions = {}): Promise<Host> {
  return open(options, { passive: true });
}

/** Runs a host for commands, until `starter` is aborted, no command holds it and it has no work. */
export async function serveOnDemand(
  options: HostOptions,
  kind: Pick<HostKind, "onDemand" | "config">,
  starter: AbortSignal,
): Promise<void> {
  const idleShutdown = new IdleShutdown();
  void idleShutdown.hold(starter);
  const host = await open(options, { ...kind, passive: false }, idleShutdown);
  if (!options.signal?.aborted) {
    await new Promise((resolve) => {
      options.signal?.addEventListener("abort", resolve);
      void idleShutdown.ended.then(resolve);
    });
  }
  await host.close();
}

async function open(
  options: HostOptions,
  kind: Omit<HostKind, "fleet">,
  idleShutdown = new IdleShutdown(),
): Promise<Host> {
  const { passive } = kind;
  const { stateDir, agents = {}, transcripts } = parse(hostOptions, options, "openHost");
  const limits = resolveLimits(options.limits);
  let specOf: (id: string) => AgentSpec | undefined;
  const callers = new Callers((id) => specOf(id));
  const definitions = new Definitions(agents, { ...limits }, { ...kind, fleet: options.fleet !== undefined }, callers);
  const directory = stateDir === undefined ? undefined : new StateDirectory(stateDir);
  const logger = safeLogger(options.logger);
  /** What has been opened, to be closed in reverse. */
  const opened: (() => unknown)[] = [];
  const closeOpened = async (): Promise<void> => {
    for (const close of opened.splice(0).reverse()) {
      await (async () => close())().catch((error) => logger.error({ err: error }, "A part of the host did not close."));
    }
  };

  try {
    const store = directory === undefined ? new MemoryStore() : await openStore(directory, opened);
    const clock = new HostClock();
    const telemetry = passive ? undefined : await openTelemetry(() => supervisor.view);
    opened.push(() => telemetry?.close());
    const supervisor: Supervisor = createSupervisor({
      traceTurn: telemetry?.traceTurn,
      traitsOf,
      store,
      clock,
      limits,
      policyOf: (spec) => definitions.policyOf(spec),
      maskPrompt: (spec, prompt): string => workers.maskPrompt(spec, prompt),
      perform({ spec, effect }) {
        try {
          service.perform(effect);
          workers.perform(spec, effect);
          telemetry?.perform(spec, effect);
        } catch (error) {
          // Only log an effect that fails, so that other agents go on. This agent's time limits end any wait for it.
          logger.error({ agentId: spec.id, err: error }, `Could not ${effect.type}: ${messageOf(error)}`);
        }
      },
    });
    specOf = (id) => supervisor.view.agent(id)?.spec;
    const loop = new Loop(supervisor, store, clock, logger);
    const workspaces = new Workspaces(loop, definitions, directory);
    const onApproval = options.onApproval?.bind(options);
    const approver = new Approver(loop, { onApproval, autoApprove: options.autoApprove }, callers, logger);
    opened.push(
      () => approver.close(),
      () => idleShutdown.stop(),
    );
    opened.push(() => workspaces.files.close());
    const service = new Service(loop, definitions, workspaces, { idleShutdown, telemetry, approver });
    const secrets = options.secrets?.bind(options);
    const fleet = await openFleet(options, supervisor, { directory, passive, agents: definitions.onFleet(), logger });
    opened.push(() => fleet?.close());
    const sources = new SchemaSources((bound) => isOpen(loop, bound));
    const workers = new Workers({
      sources,
      fleet,
      loop,
      telemetry,
      definitions,
      directory,
      workspaces,
      logger,
      secrets,
      transcripts: transcripts && resolve(transcripts),
    });
    let { call } = service;
    if (directory !== undefined) {
      const server = await serveControl(directory, (...args) => call(...args));
      opened.push(server.close);
    }
    options.signal?.throwIfAborted();
    supervisor.recover();
    if (telemetry !== undefined) {
      telemetry.recover();
      loop.request((transaction) => telemetry.traceOpenTurns(transaction)).catch(() => {});
    }
    if (kind.config !== undefined) {
      const follower = new ConfigFollower({ source: kind.config, loop, definitions, approver, fleet, limits });
      opened.push(() => follower.close());
      call = follower.before(call);
    }
    fleet?.begin(() => {
      loop.input(() => service.closing && leaveFleet(supervisor));
    });
    loop.wake();
    // The first check of adopted workers happens during this wait, so that a dead worker is never shown as alive.
    if (supervisor.hasWorkers()) await sleep(2);
    approver.start();

    if (kind.onDemand) {
      idleShutdown.watch({
        hasWork: () => hasWork(supervisor),
        refuseWork() {
          service.closing = true;
        },
      });
    }
    return createHostHandle(call, closer(loop, service, workspaces, directory !== undefined, closeOpened), sources);
  } catch (error) {
    await closeOpened();
    throw directory === undefined || options.signal?.aborted ? error : toStoreError(directory.path, error);
  }
}

async function openStore(directory: StateDirectory, opened: (() => unknown)[]): Promise<Store> {
  opened.push(await directory.lock());
  const store = await SqliteStore.open(directory.storeFile);
  opened.push(() => store.close());
  directory.makePrivate();
  await waitForLastHost(directory);
  return store;
}
