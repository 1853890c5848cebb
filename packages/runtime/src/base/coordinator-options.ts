import type { Abortable } from "./abortable.js";
import type { SiblingFailurePolicy } from "./definitions.js";
import type { Scope } from "./values.js";

/**
 * The options of `host.coordinator`. Reopening a coordinator replaces its roster and its sibling policy, and adds to
 * its denied tools.
 */
export interface CoordinatorOptions extends Abortable {
  /** The coordinator's agent id. Use the same id to reopen it. */
  id: string;
  session?: string;
  scope?: Scope;
  /** The working directory of the coordinator's tasks. By default, each task uses that of its own definition. */
  cwd?: string;
  /** The roster: the names of the definitions that the coordinator may give tasks to. */
  delegates: string[];
  deniedTools?: string[];
  /**
   * The tokens that all of the coordinator's tasks may use together. Reopening may raise the budget, or lower it by as
   * much as is unspent.
   */
  tokenBudget?: number;
  siblingFailurePolicy?: SiblingFailurePolicy;
}
