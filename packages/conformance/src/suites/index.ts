import { InputError } from "../base/input-error.js";
import type { RuleDescription } from "../engine/rule.js";
import type { Suite } from "../engine/suite.js";
import { hostSuite } from "./host/suite.js";
import { workerSuite } from "./worker/suite.js";

/** Every suite. Reports, baselines, replay, lint and the list of rules work for each suite that is listed here. */
export const SUITES: readonly [Suite, ...Suite[]] = [workerSuite, hostSuite];

/** Every rule, in the order of the specification. */
export const ALL_RULES: readonly RuleDescription[] = SUITES.flatMap(({ rules }) => rules);

/** The suites that judge one side of a transcript. `both` stands for the two sides of the turnwire protocol. */
export function suitesFor(side: string): readonly [Suite, ...Suite[]] {
  if (side === "both") return [workerSuite, hostSuite];
  const suite = SUITES.find(({ name }) => name === side);
  if (suite !== undefined) return [suite];
  throw new InputError(`The side must be ${SUITES.map(({ name }) => name).join(", ")} or both, but is ${side}.`);
}
