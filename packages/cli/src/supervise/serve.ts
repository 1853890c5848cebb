import { once } from "node:events";
import { printable } from "@turnwire/conformance/internal";
import { type Logger, openHost } from "@turnwire/runtime";
import { setupOf } from "../config/host-options.js";
import { hostLimits } from "../config/schema.js";
import type { Format, StateFlags } from "../flags.js";
import { interruptibly } from "../interrupt.js";
import { json } from "../output/json.js";
import { closeWhenIdle } from "./idle.js";
import { limitsOf } from "./input.js";

/** Lines wait for a reader up to this size. Past it they are dropped: the store has the events anyway. */
const MAX_UNREAD_BYTES = 1024 * 1024;

interface Flags extends StateFlags {
  detach?: boolean;
  autoApprove?: boolean;
  exitWhenIdle?: number;
  limit?: Record<string, string>;
  transcripts?: string;
}

export function serve(flags: Flags): Promise<void> {
  const setup = setupOf(flags);
  const limits = limitsOf(hostLimits, flags.limit);
  for (const definition of Object.values(setup.agents)) {
    // A flag wins over the config, also where that gives one agent a limit of its own.
    definition.limits = Object.fromEntries(
      Object.entries(definition.limits ?? {}).filter(([name]) => !(name in limits)),
    );
  }
  const logger = loggerFor(flags.format);
  return interruptibly(async (signal) => {
    const host = await openHost({
      ...setup,
      autoApprove: flags.autoApprove ?? setup.autoApprove,
      limits: { ...setup.limits, ...limits },
      logger,
    });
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

function loggerFor(format: Format): Logger {
  const at = (level: keyof Logger) => (fields: object, message: string) => {
    if (process.stdout.writableLength > MAX_UNREAD_BYTES) return;
    const time = new Date().toISOString();
    const {
      agentId,
      error,
      err: _cause,
      ...rest
    } = fields as { agentId?: string; error?: { message: string }; err?: unknown };
    const words = [time, agentId, message, error?.message].filter(Boolean).join(" ");
    process.stdout.write(
      format === "json" ? json({ time, level, message, agentId, error, ...rest }, 0) : `${printable(words)}\n`,
    );
  };
  return { debug() {}, info: at("info"), warn: at("warn"), error: at("error") };
}
