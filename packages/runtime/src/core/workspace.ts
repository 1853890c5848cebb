import type { AgentSpec } from "./agent/state.js";

/**
 * What the core needs for an agent that works in a worktree of its own. Each method reports its result to the agent's
 * machine, as the input `worktree`.
 */
export interface WorkspaceProvider {
  /** Makes the worktree for a `launch` effect. It resolves once the store knows of the worktree. */
  prepare(spec: AgentSpec): Promise<void>;
  /** Saves the agent's changes as a patch. The machine must get that patch before the result of the turn. */
  capture(spec: AgentSpec): Promise<void>;
  /** Saves a last patch and removes the worktree, for a `discard` effect. */
  discard(spec: AgentSpec): Promise<void>;
}
