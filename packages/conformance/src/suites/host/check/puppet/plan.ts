import type { Counters, RequestType } from "@turnwire/protocol";
import type { Act, Repeat, Stray, Trait } from "@turnwire/protocol/files";

/** A request that a scenario has a puppet make. */
export interface PlannedRequest {
  readonly type: RequestType;
  readonly payload: object;
  readonly repeat?: Repeat | undefined;
  readonly unacknowledged?: boolean | undefined;
}

/** What a puppet is to do with one prompt. */
export interface PromptPlan {
  readonly prompt: string;
  /** The act is cleared once a puppet has played it. */
  act: Act | undefined;
  /** The strays of a phase are removed when a puppet gets to that phase. */
  strays: readonly Stray[];
  /** The requests that the turn has made, by their ids, if it is resumable. */
  asked?: Map<string, PlannedRequest>;
  /** The status with which a held turn ends, once the scenario has released it. */
  released?: "succeeded" | "failed";
}

/** What all the puppets of one agent share. */
export class AgentPlan {
  readonly prompts: PromptPlan[] = [];
  /** The result for each command id that a puppet has admitted. A puppet that lists `dedupe` answers from it. */
  readonly results = new Map<string, { turn_id: string; command_id: string }>();
  /** A puppet starts from these counters if its host passes none, as if the worker had stored them. */
  counters: Counters = { lifetime_turns: 0, current_run_turns: 0 };
  launches = 0;
  /** How many bad counters have been sent, so that the next one is of another kind. */
  badCounters = 0;
  readonly traits: ReadonlySet<Trait>;
  readonly capabilities: readonly string[];
  readonly maxTurns: number;

  constructor(traits: readonly Trait[], capabilities: readonly string[], maxTurns: number) {
    this.traits = new Set(traits);
    this.capabilities = capabilities;
    this.maxTurns = maxTurns;
  }
}
