import { decode, isEventType } from "@turnwire/protocol";
import type { RuleResult, Scenario, ScriptMode } from "@turnwire/protocol/files";
import { fieldsOf } from "../judge/facts.js";
import type { Findings } from "../judge/findings.js";
import type { Line } from "../judge/state.js";
import type { Context } from "../live/context.js";
import type { LiveFinding, ScenarioKind } from "../live/search.js";
import { ruleResults } from "../report/rule-results.js";
import { RULES } from "../rules/index.js";
import type { RuleInfo } from "../rules/rule.js";
import { runProduction } from "./production/run-production.js";
import { runScenario } from "./run-scenario.js";
import { simplifyScenario } from "./simplify.js";

/** Past this many lines, an exchange shows only those that the rule points at. */
const MAX_TOLD = 16;
const BACKGROUND = new Set(["agent.ready", "message.delta", "turn.progress", "turn.failed"]);

const UNLOCK =
  "It needs a worker that acts out scripts: interpret them when TURNWIRE_TEST=1, or point the worker's model at OPENAI_BASE_URL or {model_url}.";

type WorkerFinding = LiveFinding<Scenario>;

export const WORKER_SCENARIOS: ScenarioKind<Scenario, Context> = {
  run: (context, scenario) => (scenario.production ? runProduction : runScenario)(context, scenario),
  simplify: simplifyScenario,
  endsAtFault: false,
};

/** The verdicts of a live run of a worker. */
export function liveResults(
  findings: Findings<WorkerFinding>,
  { scripts, ready, capabilities }: { scripts: ScriptMode; ready: boolean; capabilities?: readonly unknown[] },
): { violated: Map<string, WorkerFinding>; results: RuleResult[] } {
  const held = new Set(findings.held);
  const locked = RULES.filter(({ needsScripts }) => needsScripts && scripts === "none").map(({ id }) => id);
  // Without scripts such a rule could hold only by the luck of a race.
  for (const rule of locked) held.delete(rule);
  return resultsOf(findings, held, story, ({ id, capability }) => {
    if (!ready) return "The worker never became ready.";
    if (capability !== undefined && capabilities?.includes(capability) === false)
      return "The worker doesn't list the capability.";
    return locked.includes(id) ? UNLOCK : undefined;
  });
}

/** The verdicts of any live run. `tell` picks the lines that lead up to a fault. */
export function resultsOf<Found extends LiveFinding<unknown>>(
  findings: Findings<Found>,
  held: ReadonlySet<string>,
  tell: (finding: Found) => Line[],
  whyUnknown: (rule: RuleInfo) => string | undefined,
): { violated: Map<string, Found>; results: RuleResult[] } {
  const { violated, excused } = findings.blame();
  const results = ruleResults({
    held,
    excused,
    violated: new Map(
      [...violated].map(([rule, finding]) => [rule, { ...finding, context: [...finding.context, ...tell(finding)] }]),
    ),
    whyUnknown,
  });
  for (const result of results) {
    const finding = violated.get(result.id);
    if (finding === undefined) continue;
    result.source = finding.source;
    if (finding.outcome.stderr.trim() !== "") result.stderr = finding.outcome.stderr;
  }
  return { violated, results };
}

/** A scenario is as short as it can be, so all of it up to the fault is worth showing. */
function story({ outcome, offending, context }: WorkerFinding): Line[] {
  const end = Math.max(offending.number, ...context.map(({ number }) => number));
  const told = outcome.lines.filter((line) => line.number <= end && matters(line));
  return told.length <= MAX_TOLD ? told : [];
}

function matters({ record, number }: Line): boolean {
  if (record.from === "os") return number > 1 && record.event !== "connect";
  const decoded = record.from === "worker" ? decode({ text: record.line }) : undefined;
  if (decoded?.kind !== "message") return record.from === "host";
  const { type, payload } = decoded.message;
  return isEventType(type) && !BACKGROUND.has(type) && fieldsOf(payload).nested_turn !== true;
}
