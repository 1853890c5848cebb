import { once } from "node:events";
import { InputError } from "@turnwire/conformance/internal";
import { type NodeOptions, startNode } from "@turnwire/runtime/nats";
import type { Format, NatsFlags } from "../base/flags.js";
import { interruptibly, onSecondInterrupt } from "../base/interrupt.js";
import { definitionsOf } from "../config/host-options.js";
import { natsOf } from "../config/nats.js";
import { readConfig } from "../config/read.js";
import { loggerFor } from "../output/logger.js";

/** A run's default lifetime, so that a drain cuts no turn short that the host would let run. */
const DRAIN_MS = 20 * 60_000;

interface Flags extends NatsFlags {
  format: Format;
  config?: string;
  name?: string;
  slots?: number;
  drain?: number;
}

export function node(flags: Flags): Promise<void> {
  const config = readConfig(flags.config);
  const { leaseMs: _lease, replicas: _replicas, ...nats } = natsOf(flags, config) ?? missingServer();
  // One config can serve the host and its nodes. Its modules are the host's to run.
  const offered = Object.entries(definitionsOf(config)).filter(([, definition]) => !("factory" in definition));
  if (offered.length === 0) {
    const where = config.file ?? "turnwire.config.json";
    throw new InputError(`A node runs only its own agents. Give ${where} one with a command or a thread.`);
  }
  const agents = Object.fromEntries(offered) as NodeOptions["agents"];
  const logger = loggerFor(flags.format);
  return interruptibly(async (signal) => {
    const starting = startNode({ ...nats, agents, name: flags.name, slots: flags.slots, logger, signal });
    const running = await starting.catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    if (!signal.aborted) await once(signal, "abort");
    logger.info({}, "Draining. Interrupt again to kill the turns that are running.");
    const hurry = new AbortController();
    const timer = setTimeout(() => hurry.abort(), Math.min(flags.drain ?? DRAIN_MS, 2 ** 31 - 1));
    onSecondInterrupt(() => hurry.abort());
    await running?.close({ signal: hurry.signal });
    clearTimeout(timer);
    logger.info({}, "Left the fleet.");
  });
}

function missingServer(): never {
  throw new InputError('Which server? Give --nats URL, or "nats": { "servers": URL } in the config.');
}
