import type { Counters } from "@turnwire/protocol";
import type { Act, Stray, Trait } from "@turnwire/protocol/files";

/** What a puppet is to do with one prompt. */
export interface PromptPlan {
  readonly prompt: string;
  /** Cleared once it has been played. */
  act: Act | undefined;
  /** Those of a phase are taken out when a puppet gets to it. */
  strays: readonly Stray[];
  /** How a held turn ends, once it may. */
  released: "succeeded" | "failed" | undefined;
}

/** What all the puppets of one agent share. */
export interface AgentPlan {
  readonly traits: ReadonlySet<Trait>;
  readonly capabilities: readonly string[];
  readonly maxTurns: number;
  readonly prompts: PromptPlan[];
  /** For a host that passes no counters, as if the worker kept them itself. */
  counters: Counters;
  /** The command id of the latest turn, which makes the most tempting stale one. */
  lastCommandId: string | undefined;
  launches: number;
  badCounters: number;
}
