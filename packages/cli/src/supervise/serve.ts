import { once } from "node:events";
import { serveOnDemand } from "@turnwire/runtime/internal";
import type { StateFlags } from "../base/flags.js";
import { interruptibly } from "../base/interrupt.js";
import { projectOf, type Setup, setupOf } from "../config/host-options.js";
import { fleetNameOf } from "../config/nats.js";
import { hostLimits } from "../config/schema.js";
import { loggerFor } from "../output/logger.js";
import { closeWhenIdle } from "./idle.js";
import { limitsOf } from "./input.js";
import { openAfterOnDemandHost } from "./take-over.js";

interface Flags extends StateFlags {
  onDemand?: boolean;
  detach?: boolean;
  autoApprove?: boolean;
  exitWhenIdle?: number;
  limit?: Record<string, string>;
  transcripts?: string;
}

export function serve(flags: Flags): Promise<void> {
  const setup = setupOf(flags);
  if (flags.onDemand) return serveCommands(setup, flags);
  const limits = limitsOf(hostLimits, flags.limit);
  for (const definition of Object.values(setup.agents)) {
    // A flag wins over the config, also where that gives one agent a limit of its own.
    definition.limits = Object.fromEntries(
      Object.entries(definition.limits ?? {}).filter(([name]) => !(name in limits)),
    );
  }
  const logger = loggerFor(flags.format);
  return interruptibly(async (signal) => {
    const autoApprove = flags.autoApprove ?? setup.autoApprove;
    const options = { ...setup, autoApprove, limits: { ...setup.limits, ...limits }, logger, signal };
    const onWait = (): void => logger.info({}, "Waiting for the host that a command started to finish its turns.");
    const host = await openAfterOnDemandHost(options, onWait).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (host === undefined) return;
    const { stateDir, agents } = setup;
    const names = Object.keys(agents);
    logger.info(
      { stateDir, pid: process.pid, agents: names },
      `Serving ${stateDir}. Definitions: ${names.join(", ") || "none"}.`,
    );
    if (flags.exitWhenIdle !== undefined) await closeWhenIdle(host, flags.exitWhenIdle, flags.detach, signal);
    else if (!signal.aborted) await once(signal, "abort");
    logger.info({}, "Closing.");
    await host.close({ detach: flags.detach });
  });
}

/** The command that has started this host keeps its standard input open until it has connected, or has died. */
function serveCommands({ stateDir, agents, limits, fleet }: Setup, flags: Flags): Promise<void> {
  const starter = new AbortController();
  process.stdin.on("close", () => starter.abort()).resume();
  return interruptibly((signal) =>
    serveOnDemand(
      { stateDir, agents, limits, fleet, signal },
      { fleet: fleet && fleetNameOf(flags), load: projectOf },
      starter.signal,
    ),
  ).finally(() => process.stdin.destroy());
}
