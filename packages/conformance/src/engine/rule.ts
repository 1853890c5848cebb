// How a rule is written, in every suite.
//
// A suite's trackers turn the records of a transcript into facts, such as "a ping was sent". A rule's `check` returns
// a handler for each fact that it cares about. A handler calls `hold` if the subject did right, `violate` if it did
// wrong, and `expect` if the subject must still do something. Most rules need nothing else.
//
// One fault often breaks several rules, and should be reported once. So a finding lists every rule that may be its
// cause, and is dropped if one of them is violated in a simpler case. The other methods of a checker add to that list.
import type { Level, Side } from "@turnwire/protocol/files";
import type { Handlers } from "./dispatcher.js";
import type { Line, Lines } from "./evidence.js";

/** A rule as its readers see it. */
export interface RuleInfo {
  /** `area:name`. An id never changes. */
  readonly id: string;
  readonly side: Side;
  readonly level: Level;
  /** What the specification demands. */
  readonly text: string;
  /** How a violation is usually fixed. */
  readonly hint: string;
  /** The URL of the rule's place in its specification, if that is not turnwire's own. */
  readonly spec?: string;
  /** The capability that a worker must list for the rule to bind it. */
  readonly capability?: string;
  /** The feature that a host must declare for the rule to bind it. A core rule needs neither. */
  readonly feature?: string;
  /** The kit can bring the situation about only in a worker that acts out scripts. */
  readonly needsScripts?: boolean;
  /** Only the loopback model can see it, so it is unknown for a worker that calls no model. It is no core rule. */
  readonly needsModel?: boolean;
  /** The kind of subject in which alone the situation can arise, as in "a client that…". It is no core rule. */
  readonly needs?: string;
}

/** All that is known of a rule without running it. */
export interface RuleDescription extends RuleInfo {
  /** The sentence that explains an unknown verdict. It names the situation that never arose. */
  readonly unseen: string;
}

/** A rule with the means to check it. */
export interface Rule<SuiteChecker, Facts, Scenario> extends RuleDescription {
  /** The shortest scenarios that bring the rule's situation about. A live check runs them before any generated one. */
  readonly scenarios: readonly Scenario[];
  /** Called once for each subject that is judged, so the handlers can share local variables. */
  check(checker: SuiteChecker): Handlers<Facts>;
}

/** What else may be to blame for a fault. */
export interface Blame {
  /** The ids of more basic rules. If one of them is violated, that explains this fault too. */
  also?: readonly string[] | undefined;
}

/** Something that the subject must do. It is violated only when the other side has stopped waiting for it. */
export interface Obligation extends Blame {
  /** The line that created the obligation. */
  from: Line;
  /** Completes the sentence "Expected ...". */
  expected: string;
  /** Other lines to show if it is violated. A function is called at that moment. */
  context?: Lines | (() => Lines);
  /** How long the subject may take. A function is called each time the limit is needed. Default: the timeout. */
  limitMs?: number | (() => number);
  /** Whether the subject has done it. This is asked after each record. */
  met(): boolean;
  /** Whether meeting the obligation shows that the rule holds. Default: it does. */
  proves?(): boolean;
  /** Whether the obligation has ceased to apply. It is then dropped, and shows nothing about the rule. */
  waived?(): boolean;
  /** Whether the subject has to wait for something else first, so that it is not late. */
  blocked?(): boolean;
}

/**
 * What a rule can see and do. A `Target` is something that the kit asks of the subject, such as one command. A suite
 * may add methods of its own.
 */
export interface Checker<State, Target, Expected extends Obligation = Obligation, Causes extends Blame = Blame> {
  /** What the trackers know. It already includes the fact that is being handled, unless that fact says otherwise. */
  readonly state: State;
  /** Records that the rule's situation arose, and that the subject did right. */
  hold(): void;
  /** Records a fault. `detail` must not quote the subject's own text, because only the lines are redacted. */
  violate(detail: string, offending: Line, context?: Lines, blame?: Causes): void;
  /** Records something that the subject must still do. */
  expect(obligation: Expected): void;
  /** Makes this rule a first suspect if the subject mishandles the target. */
  addSuspect(target: Target): void;
  /** Does what `addSuspect` does, and makes the rule hold if the subject gets through the target. */
  holdIfHandled(target: Target): void;
  /** Lists this rule as a possible cause of every later fault of this subject. */
  mayExplainLaterFaults(): void;
  /** Records that the machine was too slow to tell. The suite may run the rule's scenarios again with longer limits. */
  markInconclusive(): void;
}

/** Returns the function with which a suite lists the rules of one area. */
export function rulesFor<SuiteRule extends RuleInfo>(
  side: Side,
): (...rules: Omit<SuiteRule, "side">[]) => (Omit<SuiteRule, "side"> & { side: Side })[] {
  return (...rules) => rules.map((rule) => ({ ...rule, side }));
}

/** The ids of the rules that are a SHOULD. */
export function adviceAmong(rules: readonly RuleInfo[]): ReadonlySet<string> {
  return new Set(rules.filter(({ level }) => level === "SHOULD").map(({ id }) => id));
}
