import type { Transport } from "@turnwire/protocol";
import type { Handler } from "../worker/turn.js";
import type { AgentLimits } from "./limits.js";

/** What every kind of definition may have. */
export interface DefinitionOptions {
  /** Variables for the worker. `{agent_id}` and the other launch settings are replaced in the values. */
  env?: Record<string, string>;
  /** Names of the host's own variables to pass on. Their values are treated as secrets. */
  passEnv?: string[];
  /** Capabilities without which the worker is refused. */
  requires?: string[];
  /** How often a turn runs again after its worker died under it. Default: 0. */
  retries?: number;
  limits?: Partial<AgentLimits>;
}

/** A worker in a process of its own, in any language. */
export interface CommandDefinition extends DefinitionOptions {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  /** Default: `stdio`. */
  transport?: Transport;
  cwd?: string;
}

/** A worker in a thread of the host's process. */
export interface ThreadDefinition extends DefinitionOptions {
  /** A module that calls `serve`. */
  thread: string | URL;
}

/** A worker on the host's own event loop. */
export interface HandlerDefinition extends DefinitionOptions {
  handler: Handler;
}

/** The same, with a handler of its own for each launch. */
export interface FactoryDefinition extends DefinitionOptions {
  factory(launch: { agentId: string; cwd: string; env: Record<string, string> }): Handler | Promise<Handler>;
}

/** How to start the worker of an agent. */
export type AgentDefinition = CommandDefinition | ThreadDefinition | HandlerDefinition | FactoryDefinition;
