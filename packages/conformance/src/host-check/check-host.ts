import { availableParallelism } from "node:os";
import type { DriverGreeting, HostScenario, Report } from "@turnwire/protocol/files";
import { explore, type Plan, planOf } from "../live/explore.js";
import { saveReplays } from "../live/replay-file.js";
import { Search } from "../live/search.js";
import { conclude } from "../report/conclude.js";
import { Selection } from "../report/selection.js";
import { TWO_TURNS } from "../rules/host/steps.js";
import { Secrets } from "../secrets/secrets.js";
import { Abilities } from "./abilities.js";
import { batchHostScenarios } from "./batches.js";
import { hasStrays } from "./cast.js";
import type { HostContext } from "./context.js";
import { Directions } from "./directed.js";
import { unknownNames } from "./driver-lines.js";
import { generateHostScenarios } from "./generate/index.js";
import { type CheckHostOptions, hostContext } from "./options.js";
import { HOST_SCENARIOS, hostResults } from "./results.js";
import { type HostTrial, runHostScenario } from "./run-scenario.js";

const DEFAULTS = { runs: 40, shrinkMs: 15_000, jobs: Math.min(12, 3 * availableParallelism()) };

/**
 * Checks a live host through its driver. Rejects with an `InputError` if it can't judge, as when the driver doesn't
 * start or breaks the driver protocol.
 */
export async function checkHost(options: CheckHostOptions): Promise<Report> {
  return new Secrets(options).maskAll(await examineHost(options, { searchOnly: false }));
}

export async function examineHost(
  options: CheckHostOptions,
  { searchOnly }: Pick<Plan, "searchOnly">,
): Promise<Report> {
  const selection = new Selection(options, "host");
  const plan = planOf(options, DEFAULTS, searchOnly);
  const refusals: string[] = [];
  const context = { ...hostContext(options), onRefusal: (reason: string) => void refusals.push(reason) };
  const selected = (rule: string): boolean => selection.includes(rule);
  const search = new Search(HOST_SCENARIOS, selected, plan.shrinkMs, (rule) => selection.counts(rule));

  let greeting: DriverGreeting = { format: "turnwire-driver", version: 1 };
  const onGreeting: HostContext["onGreeting"] = (heard) => {
    greeting = heard;
    plan.onProgress(0, plan.runs);
  };
  const probe: HostScenario = { transport: options.transport, ...TWO_TURNS };
  const probed = await runHostScenario({ ...context, onGreeting }, probe);
  search.add(probed, "the first turns", 0);
  const abilities = new Abilities(greeting);
  const transports = options.transport === undefined ? abilities.transports : [options.transport];
  const directions = new Directions(abilities, transports, selected);
  const halt = context.signal.aborted ? "The check was interrupted." : haltReason(probed);
  const { scenarios, warnings } =
    halt === undefined
      ? await explore({ ...context, onHurried: directions.onHurried }, search, plan, {
          directed: () => directions.next(search.findings),
          generated: generateHostScenarios(abilities, transports, plan.seed, plan.runs),
          batch: batchHostScenarios,
          isLong: hasStrays,
        })
      : { scenarios: { directed: 0, generated: 0 }, warnings: [] };

  const { violated, results } = hostResults(search.findings, ({ id }) => halt ?? directions.obstacle(id));
  if (refusals[0] !== undefined) {
    const example = context.redact ? "" : ` The first reason was ${JSON.stringify(refusals[0].slice(0, 200))}.`;
    warnings.push(
      `The host kept refusing ${refusals.length} of the follow-ups, so their scenarios tested less.${example}`,
    );
  }
  const strangers = unknownNames(greeting);
  if (strangers.length > 0)
    warnings.push(`The driver's greeting has names that this version doesn't know: ${strangers.join(", ")}.`);
  if (options.replayDir !== undefined) {
    const common = { seed: plan.seed, timeoutMs: context.timeoutMs, subject: context.driver };
    const own = { format: "turnwire-host-replay" } as const;
    warnings.push(
      ...saveReplays(
        options.replayDir,
        results.filter(({ id }) => selected(id)),
        violated,
        common,
        own,
      ),
    );
  }
  const interrupted = context.signal.aborted;
  const reasons = interrupted ? ["The check was interrupted, so this report is partial."] : halt ? [halt] : [];
  return {
    ...conclude(results, selection, { live: true, reasons, warnings }),
    seed: plan.seed,
    host: { features: [...abilities.features], transports: [...transports] },
    scenarios,
    ...(interrupted && { interrupted }),
  };
}

/** Every scenario begins with plain turns. A host that fails at those would only fail each in the same way. */
function haltReason({ launched, accepted, succeeded, findings }: HostTrial): string | undefined {
  if (!launched) return accepted === 0 ? "The host refused to spawn an agent." : "The host never started a worker.";
  if (succeeded === 0) return "The host did not get through one plain turn.";
  return accepted === 1 && findings.found.size === 0 ? "The host refused every follow-up." : undefined;
}
