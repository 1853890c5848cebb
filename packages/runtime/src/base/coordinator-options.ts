import type { Abortable } from "./abortable.js";
import type { SiblingFailurePolicy } from "./definitions.js";
import type { Scope } from "./values.js";

/** What `coordinator` takes. Reopening replaces the roster and the sibling policy, and adds to the denies. */
export interface CoordinatorOptions extends Abortable {
  id: string;
  session?: string;
  scope?: Scope;
  /** Where its tasks work. Default: each one's own definition says. */
  cwd?: string;
  /** Its roster. */
  delegates: string[];
  deniedTools?: string[];
  /** What its tasks may use, over its whole life. Reopening may raise it, and lower it as far as it is unspent. */
  tokenBudget?: number;
  siblingFailurePolicy?: SiblingFailurePolicy;
}
