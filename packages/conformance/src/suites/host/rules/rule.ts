// What the host suite adds to the engine's way of writing a rule. Read engine/rule.ts first.

import type { HostScenario, TimeoutName } from "@turnwire/protocol/files";
import type { Line, Lines } from "../../../engine/evidence.js";
import { type Blame, type Checker, type Obligation, type Rule, rulesFor } from "../../../engine/rule.js";
import type { HostFacts } from "../tracking/facts.js";
import type { Agent, HostState, Prompt } from "../tracking/state.js";

/** A rule for hosts. Its `check` is called once for each transcript. */
export interface HostRule extends Rule<HostChecker, HostFacts, HostScenario> {
  /** The rule depends on how commands reach a worker, so its first scenario is run on each transport. */
  readonly everyTransport?: boolean;
  /** A violation of this rule can explain why a prompt has no outcome, and no other fault. */
  readonly explainsOnlyOutcomes?: boolean;
}

/** Only a live check keeps a host's obligations. Their time doesn't run while they are blocked. */
export interface HostObligation extends Obligation {
  /** The line from which the obligation's time is counted, if that is not `from`. */
  since?(): Line;
  /**
   * The obligation is due when this timeout of the host runs out. The kit waits for that only in a scenario that sets
   * the timeout, except for `grace_ms`, for which it always waits.
   */
  timeout?: TimeoutName;
  /** The earliest line at which the host can have started that timer. Default: `from`. */
  timerFrom?: Line | undefined;
  /** Only the status that the driver reports can show that the obligation is met. */
  needsStatus?: boolean;
  /**
   * Set this if many faults leave the obligation unmet. The rules that are being tested on this agent are then the
   * first suspects.
   */
  symptomOf?: Agent;
}

/**
 * A target is a prompt, and the host has handled it once it ends as it should. `addSuspect(undefined)` stands for every
 * prompt. `violate` ends a live scenario, because whatever follows may only be a consequence.
 */
export interface HostChecker extends Checker<HostState, Prompt | undefined, HostObligation> {
  /** Records a fault that leads to no others. The scenario goes on, so that a user can skip this rule. */
  violateAndContinue(detail: string, offending: Line, context?: Lines, blame?: Blame): void;
  /** Records a fault whose first suspects are the rules that are being tested on this agent, and then this rule. */
  blameTestedRules(agent: Agent, detail: string, offending: Line, context?: Lines): void;
  /** Makes this rule the first suspect for every later fault that ends the scenario. */
  takeBlameForLaterFaults(): void;
  /** Ends what `addSuspect` and `holdIfHandled` began for this prompt. `handled` says whether it ended as it should. */
  endTests(prompt: Prompt, handled: boolean): void;
}

/** Lists the rules of one area for hosts. */
export const hostRules = rulesFor<HostRule>("host");
