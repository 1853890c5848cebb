import type { Level, Scenario, Side } from "@turnwire/protocol/files";
import type { Facts } from "../judge/facts.js";
import type { Line, WorkerState } from "../judge/state.js";

/** A rule as its readers see it. */
export interface RuleInfo {
  /** `area:name`. An id never changes. */
  readonly id: string;
  readonly side: Side;
  readonly level: Level;
  /** What the specification demands. */
  readonly text: string;
  /** How a violation is usually mended. */
  readonly hint: string;
  /** The capability that a worker must list for the rule to bind it. */
  readonly capability?: string;
  /** The feature that a host must declare for the rule to bind it. A core rule needs neither. */
  readonly feature?: string;
  /** The kit can bring the situation about only in a worker that acts out scripts. */
  readonly needsScripts?: boolean;
  /** Only the loopback model can see it, so it is unknown for a worker that calls no model. It is no core rule. */
  readonly needsModel?: boolean;
}

/** A rule with the means to check it. */
export interface Rule extends RuleInfo {
  /** Why the verdict is unknown when it is: the situation that never arose. */
  readonly unseen: string;
  /** The shortest ways to bring the situation about. */
  readonly scenarios: readonly Scenario[];
  /** Called once for each worker process. */
  check(checker: Checker): Handlers;
}

export type Handlers = { readonly [Name in keyof Facts]?: (fact: Facts[Name]) => void };

export type Lines = readonly (Line | undefined)[];

/**
 * One fault often breaks several rules, and must give one finding. So a finding names every rule that may be behind
 * it, and is dropped if one of them is shown to be violated by a plainer case.
 */
export interface Doubts {
  /** Plainer rules, whose violation would explain this one. */
  also?: readonly string[];
  /** Commands whose stresses may explain it, as may those of all earlier commands that have had no answer since. */
  after?: Lines;
}

/** Something that the worker owes. Time alone never breaks it: the host must also have given up waiting. */
export interface Debt extends Pick<Doubts, "also"> {
  /** The line that made it due. */
  from: Line;
  /** Completes "Expected ...". */
  expected: string;
  context?: Lines;
  met(): boolean;
  /** Nothing is owed after all, and nothing was learnt. */
  moot?(): boolean;
  /** Another debt stands in its way, and takes the blame for the wait. */
  blocked?(): boolean;
  /** The order of later lines shows that it is missing, however short the wait was. */
  proven?(): boolean;
  /** Default: the timeout. */
  limitMs?: number;
  /** It is still owed after the worker has been told to stop. */
  outlastsStop?: boolean;
  /** Meeting it doesn't show that the rule holds. */
  provesNothing?: boolean;
}

/** What a rule's checker can see and do. */
export interface Checker {
  readonly state: WorkerState;
  /** The situation arose, and the worker did right. */
  hold(): void;
  /** `detail` must not quote a subject's free text, which only the lines may show. */
  violate(detail: string, offending: Line, context?: Lines, doubts?: Doubts): void;
  expect(debt: Debt): void;
  /** Marks a command as a test of this rule: if the worker mishandles it, this rule is the first suspect. */
  suspect(command: Line): void;
  /** As `suspect`, also for a worker that then crashes or goes deaf. Holds once it answers this or a later command. */
  stress(command: Line): void;
  /** If this rule is shown to be violated elsewhere, that explains whatever went wrong with this command. */
  doubt(command: Line): void;
  /** From here on the worker's state can't be followed, so this rule may be behind any later finding. */
  cloud(): void;
  /** Blames a crash on what the worker was busy with, and on this rule if that was nothing. */
  blameCrash(line: Line): void;
}

/** The rules of one area for workers. */
export function workerRules(...rules: Omit<Rule, "side">[]): Rule[] {
  return rules.map((rule) => ({ ...rule, side: "worker" }));
}
