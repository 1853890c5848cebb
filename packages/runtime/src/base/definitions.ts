import type { Transport } from "@turnwire/protocol";
import type { AgentLimits } from "./limits.js";

/** What the failure of one task does to the other tasks of its parent. */
export type SiblingFailurePolicy = "continue" | "cancel-siblings";

/** Whether an agent works in its parent's directory, or in a copy. */
export type Workspace = "shared" | "worktree";

/** What every kind of definition may have. */
export interface DefinitionOptions {
  /** Variables for the worker. `{agent_id}` and the other launch settings are replaced in the values. */
  env?: Record<string, string>;
  /** Names of the host's own variables to pass on. Their values are treated as secrets. */
  passEnv?: string[];
  /** Names of variables to pass on that are no secret, such as a model's name. They are not masked. */
  plainEnv?: string[];
  /** Capabilities without which the worker is refused. */
  requires?: string[];
  /** How often a turn runs again after its worker died under it. Default: 0. */
  retries?: number;
  limits?: Partial<AgentLimits>;
  /** What the agent is for. The agents that may delegate to it are told this. */
  description?: string;
  /** Its roster: the names of the definitions that it may give tasks to. */
  delegates?: string[];
  /** False empties the roster. */
  allowDelegation?: boolean;
  /** Tools that neither the agent nor any of its descendants may call. */
  deniedTools?: string[];
  /** Tools that the agent itself may not call, though its children may. */
  toolOverrides?: Record<string, "disabled">;
  persona?: string;
  /** Whether the model of a parent may give it another persona. A spawn from code always may. Default: false. */
  allowPersona?: boolean;
  /** Tool calls that a turn may run at once. Default: 8. */
  maxToolConcurrency?: number;
  /** The most tokens that the agent and its descendants may use, over its whole life. */
  tokenBudget?: number;
  /** What the failure of one of its tasks does to the others. Default: `continue`. */
  siblingFailurePolicy?: SiblingFailurePolicy;
  /** With `worktree` it works in a git worktree of its own, and its outcomes have a patch. Default: `shared`. */
  workspace?: Workspace;
}

/** A worker in a process of its own, in any language. */
export interface CommandDefinition extends DefinitionOptions {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  /** Default: `stdio`. */
  transport?: Transport;
  cwd?: string;
}
