/** Why a prune has left an agent. New reasons may be added. */
export type PruneObstacle =
  "active" | "recent" | "has_children" | "outcome_not_taken" | "has_worktree" | "patch_not_applied";

/** An agent that a prune has looked at and left. */
export interface SkippedAgent {
  agentId: string;
  reason: PruneObstacle;
}

/** The options of `host.prune`. Give `olderThanMs`, `agentId` or both. */
export interface PruneOptions {
  /** Remove only the agents that have not changed for this long. */
  olderThanMs?: number;
  /** Remove only this agent and its descendants. */
  agentId?: string;
  /** Nothing is removed, and the result says what would be. */
  dryRun?: boolean;
  /** Remove an agent even if it has a worktree, or a patch that is not applied. That work is lost. */
  force?: boolean;
  /**
   * Called for each agent that is old enough but is not removed. With `agentId`, it is called for every agent that is
   * not removed.
   */
  onSkip?(skipped: SkippedAgent): void;
}
