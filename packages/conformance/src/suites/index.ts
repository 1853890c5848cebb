import { InputError } from "../base/input-error.js";
import type { RuleDescription } from "../engine/rule.js";
import type { Suite } from "../engine/suite.js";
import { acpAgentSuite } from "./acp-agent/suite.js";
import { acpClientSuite } from "./acp-client/suite.js";
import { hostSuite } from "./host/suite.js";
import { workerSuite } from "./worker/suite.js";

/** Every suite. Reports, baselines, replay, lint and the list of rules work for each suite that is listed here. */
export const SUITES: readonly [Suite, ...Suite[]] = [workerSuite, hostSuite, acpAgentSuite, acpClientSuite];

/** Every rule, in the order of the specification. */
export const ALL_RULES: readonly RuleDescription[] = SUITES.flatMap(({ rules }) => rules);

/** The suites that `lint` may use. Without a side, they are all but that for hosts. */
export function suitesFor(side: string | undefined): readonly [Suite, ...Suite[]] {
  if (side === "both") return SUITES;
  if (side === undefined) return [workerSuite, ...SUITES.filter(({ wire }) => wire !== workerSuite.wire)];
  const suite = SUITES.find(({ name }) => name === side);
  if (suite !== undefined) return [suite];
  throw new InputError(`The side must be ${SUITES.map(({ name }) => name).join(", ")} or both, but is ${side}.`);
}
