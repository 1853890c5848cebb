import type { Transport } from "@turnwire/protocol";
import type { AgentLimits } from "./limits.js";
import type { OutputSchema } from "./standard-schema.js";

/** What the failure of one task does to the other tasks of its parent. */
export type SiblingFailurePolicy = "continue" | "cancel-siblings";

/** Whether an agent works in its parent's directory, or in a copy. */
export type Workspace = "shared" | "worktree";

/** The options that every kind of agent definition accepts. */
export interface DefinitionOptions {
  /** Variables for the worker. `{agent_id}` and the other launch settings are replaced in the values. */
  env?: Record<string, string>;
  /** Names of the host's own variables to pass on. Their values are treated as secrets. */
  passEnv?: string[];
  /** Names of variables to pass on that are no secret, such as a model's name. They are not masked. */
  plainEnv?: string[];
  /** The capabilities that the worker must have. The host refuses a worker that lacks one. */
  requires?: string[];
  /** How many times a turn is run again if its worker dies during the turn. Default: 0. */
  retries?: number;
  /** The schema that the value of each turn must fit, unless the send or the spawn gives another. */
  outputSchema?: OutputSchema;
  limits?: Partial<AgentLimits>;
  /** What the agent is for. The agents that may delegate to it are told this. */
  description?: string;
  /** The agent's roster: the names of the definitions that it may give tasks to. */
  delegates?: string[];
  /** Set this to false to forbid delegation, whatever `delegates` lists. */
  allowDelegation?: boolean;
  /** Tools that neither the agent nor any of its descendants may call. */
  deniedTools?: string[];
  /** Tools that the agent itself may not call, though its children may. */
  toolOverrides?: Record<string, "disabled">;
  /** Instructions on who the agent is. They are added to those of the worker's operator. */
  persona?: string;
  /** Whether the model of a parent may give it another persona. A spawn from code always may. Default: false. */
  allowPersona?: boolean;
  /** How many tool calls a turn may run at once. Default: 8. */
  maxToolConcurrency?: number;
  /** The most tokens that the agent and its descendants may use, over its whole life. */
  tokenBudget?: number;
  /** What the failure of one of its tasks does to the others. Default: `continue`. */
  siblingFailurePolicy?: SiblingFailurePolicy;
  /**
   * With `worktree`, the agent works in a git worktree of its own, and its outcomes have a patch. Default: `shared`.
   */
  workspace?: Workspace;
}

/** A worker in a process of its own, in any language. */
export interface CommandDefinition extends DefinitionOptions {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  /** How commands reach the worker: by standard input, or by a socket that outlives the host. Default: `stdio`. */
  transport?: Transport;
  /** The worker's working directory. */
  cwd?: string;
}
