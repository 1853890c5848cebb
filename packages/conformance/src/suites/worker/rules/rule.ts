// What the worker suite adds to the engine's way of writing a rule. Read engine/rule.ts first.

import type { Scenario } from "@turnwire/protocol/files";
import type { Handlers } from "../../../engine/dispatcher.js";
import type { Line, Lines } from "../../../engine/evidence.js";
import { type Blame, type Checker, type Obligation, type Rule, rulesFor } from "../../../engine/rule.js";
import type { Facts } from "../tracking/facts.js";
import type { WorkerState } from "../tracking/state.js";

/** A rule for workers. Its `check` is called once for each worker process. */
export type WorkerRule = Rule<WorkerChecker, Facts, Scenario>;

export type WorkerHandlers = Handlers<Facts>;

export interface WorkerBlame extends Blame {
  /** The rules that are tested by these commands, or by earlier ones that have no answer yet, are the first suspects. */
  after?: Lines;
}

export interface WorkerObligation extends Obligation {
  /** Whether later lines show that the worker went on without doing it. It is then violated even if it isn't late. */
  skipped?(): boolean;
  /** It still applies after the worker has been told to stop. */
  outlastsStop?: boolean;
}

/** A target is the line of a command. The worker has handled it once it answers that command or a later one. */
export interface WorkerChecker extends Checker<WorkerState, Line, WorkerObligation, WorkerBlame> {
  /** Lists this rule as a possible cause of whatever goes wrong with this command. */
  mayExplain(command: Line): void;
  /** Blames a crash on the obligation that the worker was busy with, or on this rule if there was none. */
  blameCrash(line: Line): void;
}

/** Lists the rules of one area for workers. */
export const workerRules = rulesFor<WorkerRule>("worker");
