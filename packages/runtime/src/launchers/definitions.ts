import type { CommandDefinition, DefinitionOptions } from "../base/definitions.js";
import type { Handler, HandlerOptions } from "../worker/turn.js";

/** A worker in a thread of the host's process. */
export interface ThreadDefinition extends DefinitionOptions {
  /** A module that calls `serve`. */
  thread: string | URL;
}

/** A worker on the host's own event loop. */
export interface HandlerDefinition extends DefinitionOptions, HandlerOptions {
  handler: Handler;
}

/** A worker on the host's own event loop. The host calls `factory` at each launch to get its handler. */
export interface FactoryDefinition extends DefinitionOptions, HandlerOptions {
  factory(launch: { agentId: string; cwd: string; env: Record<string, string> }): Handler | Promise<Handler>;
}

/** How to start the worker of an agent. */
export type AgentDefinition = CommandDefinition | ThreadDefinition | HandlerDefinition | FactoryDefinition;
