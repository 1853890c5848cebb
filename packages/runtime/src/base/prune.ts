/** Why a prune has left an agent. New reasons may be added. */
export type PruneObstacle =
  "active" | "recent" | "has_children" | "outcome_not_taken" | "has_worktree" | "patch_not_applied";

/** An agent that a prune has looked at and left. */
export interface SkippedAgent {
  agentId: string;
  reason: PruneObstacle;
}

/** Give `olderThanMs`, `agentId` or both. */
export interface PruneOptions {
  /** Only agents that have not changed for this long go. */
  olderThanMs?: number;
  /** Only this agent and its descendants go. */
  agentId?: string;
  /** Nothing is removed, and the result says what would be. */
  dryRun?: boolean;
  /** An agent goes even if it has a worktree, or a patch that is not applied. That work is lost. */
  force?: boolean;
  /** Called for each agent that is old enough and stays, and for any that stays if `agentId` is given. */
  onSkip?(skipped: SkippedAgent): void;
}
