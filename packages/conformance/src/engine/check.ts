import type { Report } from "@turnwire/protocol/files";
import { Secrets } from "../base/secrets/secrets.js";
import { conclude } from "./conclude.js";
import { explore, type Plan, planOf } from "./explore.js";
import { DEFAULT_TIMEOUT_MS } from "./judge.js";
import { type CheckOptions, commandOf } from "./options.js";
import { saveReplays } from "./replay-file.js";
import type { RuleInfo } from "./rule.js";
import { liveResults } from "./rule-results.js";
import { Search, type SearchContext } from "./search.js";
import { Selection } from "./selection.js";
import type { AnyScenario, Suite } from "./suite.js";

/**
 * Checks a live subject with one suite, and saves a replay file for each violation. `allRules` are the rules of every
 * suite, since one baseline may serve several checks.
 */
export async function check<Options extends CheckOptions, Scenario extends AnyScenario, Shared extends SearchContext>(
  suite: Suite<Options, Scenario, Shared>,
  allRules: readonly RuleInfo[],
  options: Options,
  { searchOnly }: Pick<Plan, "searchOnly"> = { searchOnly: false },
): Promise<Report> {
  const selection = new Selection(options, suite.rules, allRules);
  const plan = planOf(options, suite.defaults, searchOnly);
  const search = new Search(
    suite,
    (rule) => selection.includes(rule),
    plan.shrinkMs,
    (rule) => selection.counts(rule),
  );
  let explored: Pick<Report, "scenarios" | "warnings"> = { scenarios: { directed: 0, generated: 0 }, warnings: [] };
  const summary = await suite.check(options, {
    plan,
    selection,
    search,
    async explore(context, sources) {
      explored = await explore(context, search, plan, sources);
    },
  });

  const { violated, results } = liveResults(suite, search.findings, summary);
  const warnings = [...explored.warnings, ...summary.warnings];
  if (options.replayDir !== undefined) {
    const selected = results.filter(({ id }) => selection.includes(id));
    const common = { seed: plan.seed, timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS, subject: commandOf(options) };
    const own = { format: suite.replayFormat, ...summary.replayFields };
    warnings.push(...saveReplays(options.replayDir, selected, violated, common, own));
  }
  const interrupted = options.signal?.aborted ?? false;
  const reasons = interrupted ? ["The check was interrupted, so this report is partial."] : summary.reasons;
  return new Secrets(options).maskAll({
    ...conclude(results, selection, { live: true, reasons, warnings }),
    seed: plan.seed,
    ...summary.reportFields,
    scenarios: explored.scenarios,
    ...(interrupted && { interrupted }),
  });
}
