import { resolve } from "node:path";
import { InputError } from "@turnwire/conformance/internal";
import { serveMcp } from "@turnwire/runtime/mcp";
import type { StateFlags } from "../base/flags.js";
import { setupOf } from "../config/host-options.js";
import { readConfig } from "../config/read.js";
import { commandOf, connectOrStart } from "./on-demand-host.js";

/**
 * How long an idle host stays for the next call. An MCP client may stay open for days, so the server doesn't keep its
 * host alive.
 */
const LINGER_MS = 30_000;

interface Flags extends StateFlags {
  id: string;
  agent?: string[];
  denyTool?: string[];
  tokenBudget?: number;
  maxWait: number;
}

export async function mcp(flags: Flags, version: string): Promise<void> {
  const config = readConfig(flags.config);
  const setup = setupOf(flags, config);
  const stateDir = resolve(setup.stateDir);
  const delegates = flags.agent ?? Object.keys(setup.agents);
  if (delegates.length === 0) {
    const why = config.file === undefined ? `${process.cwd()} has no turnwire.config.json` : `${config.file} has none`;
    throw new InputError(`There are no agents to offer: ${why}. Give --config, with a file that has "agents".`);
  }
  const command = commandOf(setup, flags);
  command.introduction.autoApprove = setup.autoApprove;
  await serveMcp({
    async connect() {
      const host = await connectOrStart(command);
      await host.linger(LINGER_MS);
      return host;
    },
    coordinator: {
      id: flags.id,
      session: flags.id,
      delegates,
      deniedTools: flags.denyTool,
      tokenBudget: flags.tokenBudget,
    },
    maxWaitMs: flags.maxWait,
    version,
    approveCommand: `turnwire approve --state-dir ${forShell(stateDir)}`,
  });
}

function forShell(path: string): string {
  if (process.platform === "win32") return `"${path}"`;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
