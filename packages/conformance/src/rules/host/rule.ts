import type { HostScenario, TimeoutName } from "@turnwire/protocol/files";
import type { HostHandlers } from "../../host-judge/facts.js";
import type { Agent, HostState, Prompt } from "../../host-judge/state.js";
import type { Line } from "../../judge/state.js";
import type { Lines, RuleInfo } from "../rule.js";

/** A rule for hosts, with the means to check it. */
export interface HostRule extends RuleInfo {
  /** Why the verdict is unknown when it is: the situation that never arose. */
  readonly unseen: string;
  /** The shortest ways to bring the situation about. */
  readonly scenarios: readonly HostScenario[];
  /** It turns on how commands reach a worker, so its first scenario is run on each transport. */
  readonly everyTransport?: boolean;
  /** A fault against it can keep prompts from their outcome, and explains nothing else. */
  readonly narrow?: boolean;
  /** Called once for each transcript. */
  check(checker: HostChecker): HostHandlers;
}

/** Something that the host owes. Only a live check keeps debts, and one is broken only when the kit gives up on it. */
export interface HostDebt {
  /** The line that made it due. */
  from: Line;
  /** Completes "Expected ...". */
  expected: string;
  context?(): Lines;
  limitMs(): number;
  met(): boolean;
  /** Whether meeting it has shown that the rule holds. Default: it has. */
  proves?(): boolean;
  /** Nothing is owed after all, and nothing was learnt. */
  moot?(): boolean;
  /** The host has a worker to wait for, and its time stands still. */
  blocked?(): boolean;
  /** Its time starts again at this line. */
  since?(): Line;
  /** It is due when this timeout runs out. Only a scenario that names the timeout waits for it, but for the grace. */
  timeout?: TimeoutName;
  /** The earliest line at which the host can have started that timer. Default: `from`. */
  timerFrom?: Line | undefined;
  /** Only the driver's status can show that it is met. */
  needsStatus?: boolean;
  /** Many faults show in this way, so the rules that this agent is putting to the test are the first suspects. */
  symptomOf?: Agent;
  /** Plainer rules, whose violation would explain this one. */
  also?: readonly string[];
}

/** What a rule's checker can see and do. */
export interface HostChecker {
  readonly state: HostState;
  /** The situation arose, and the host did right. */
  hold(): void;
  /** The machine was too slow to tell, so the rule's scenarios are run again with longer timeouts. */
  blur(): void;
  /** `detail` must not quote a subject's free text. `also` lists plainer rules, whose violation would explain this. */
  violate(detail: string, offending: Line, context?: Lines, also?: readonly string[]): void;
  /** As `violate`, for a fault that leads to no others. The scenario goes on, so that a user can skip this rule. */
  note(detail: string, offending: Line, context?: Lines, also?: readonly string[]): void;
  /** As `violate`, but the rules that this agent is putting to the test are the first suspects. */
  fault(agent: Agent, detail: string, offending: Line, context?: Lines): void;
  expect(debt: HostDebt): void;
  /** If this prompt goes wrong, or the host dies, this rule is a first suspect. With no prompt, that goes for all. */
  suspect(prompt: Prompt | undefined): void;
  /** As `suspect`, and the rule holds if the prompt ends as it should. */
  stress(prompt: Prompt | undefined): void;
  /** If this rule is shown to be violated elsewhere, that explains whatever goes wrong from here on. */
  doubt(): void;
  /** This rule is the first suspect for whatever goes wrong from here on, but for the faults that are only noted. */
  lead(): void;
  /** Ends the tests that were made with this prompt. */
  conclude(prompt: Prompt, well: boolean): void;
}

/** The rules of one area for hosts. */
export function hostRules(...rules: Omit<HostRule, "side">[]): HostRule[] {
  return rules.map((rule) => ({ ...rule, side: "host" }));
}
