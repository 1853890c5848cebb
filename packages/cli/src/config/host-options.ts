import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { AgentDefinition, Handler, HostOptions } from "@turnwire/runtime";
import type { StateFlags } from "../flags.js";
import { type LoadedConfig, readConfig } from "./read.js";

/** What a command opens a host with. */
export type Setup = HostOptions & Required<Pick<HostOptions, "stateDir" | "agents">>;

/** The config's settings, under the flags. */
export function setupOf(flags: StateFlags & { transcripts?: string }, config = readConfig(flags.config)): Setup {
  const { folder, agents = {}, limits } = config;
  return {
    stateDir: flags.stateDir ?? resolve(folder, config.stateDir ?? ".turnwire"),
    transcripts: flags.transcripts ?? (config.transcripts && resolve(folder, config.transcripts)),
    agents: Object.fromEntries(Object.entries(agents).map(([name, agent]) => [name, definitionOf(agent, folder)])),
    limits,
  };
}

function definitionOf(agent: NonNullable<LoadedConfig["agents"]>[string], folder: string): AgentDefinition {
  const { command, transport, cwd = ".", thread, module = "", ...options } = agent;
  if (command !== undefined) return { command, transport, cwd: resolve(folder, cwd), ...options };
  if (thread !== undefined) return { thread: resolve(folder, thread), ...options };
  return { factory: () => handlerIn(resolve(folder, module)), ...options };
}

async function handlerIn(file: string): Promise<Handler> {
  const { default: handler } = await import(pathToFileURL(file).href);
  if (typeof handler !== "function") throw new Error(`${file} must export a handler as its default.`);
  return handler;
}
