import { availableParallelism } from "node:os";
import { type DriverGreeting, type HostReplay, type HostScenario, validateFile } from "@turnwire/protocol/files";
import type { Suite } from "../../engine/suite.js";
import { Abilities } from "./check/abilities.js";
import { batchHostScenarios } from "./check/batches.js";
import { DirectedScenarios } from "./check/directed.js";
import { unknownNames } from "./check/driver-lines.js";
import { linesLeadingTo } from "./check/lines-to-show.js";
import { type CheckHostOptions, type HostContext, hostContext } from "./check/options.js";
import type { HostTrial } from "./check/run-scenario.js";
import { hasStrays } from "./check/scenario.js";
import { simplifyHostScenario } from "./check/simplify.js";
import { HOST_JUDGING } from "./judge/host-judge.js";
import { TWO_TURNS } from "./rules/steps.js";

/** The code that runs a host is loaded on demand, so that the other checks don't wait for it. */
async function runHostScenario(context: HostContext, scenario: HostScenario): Promise<HostTrial> {
  return (await import("./check/run-scenario.js")).runHostScenario(context, scenario);
}

/** Checks a host through its driver. The kit plays the host's user, and its puppets play the workers. */
export const hostSuite: Suite<CheckHostOptions, HostScenario, HostContext, HostReplay> = {
  ...HOST_JUDGING,
  defaults: { runs: 40, shrinkMs: 15_000, jobs: Math.min(12, 3 * availableParallelism()) },
  replayFormat: "turnwire-host-replay",
  validateReplay: (value) => validateFile("host-replay", value),
  run: runHostScenario,
  simplify: simplifyHostScenario,
  endsAtFault: true,
  linesLeadingTo,

  async check(options, { plan, selection, search, explore }) {
    const refusals: string[] = [];
    const context = { ...hostContext(options), onRefusal: (reason: string) => void refusals.push(reason) };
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
    const directed = new DirectedScenarios(abilities, transports, (rule) => selection.includes(rule));
    const halt = context.signal.aborted ? "The check was interrupted." : haltReason(probed);
    if (halt === undefined) {
      const { generateHostScenarios } = await import("./check/generate/index.js");
      await explore(
        { ...context, onEarlyTimeout: directed.onEarlyTimeout },
        {
          directed: () => directed.next(search.findings),
          generated: generateHostScenarios(abilities, transports, plan.seed, plan.runs),
          batch: batchHostScenarios,
          isLong: hasStrays,
        },
      );
    }

    const warnings: string[] = [];
    if (refusals[0] !== undefined) {
      const example = context.redact ? "" : ` The first reason was ${JSON.stringify(refusals[0].slice(0, 200))}.`;
      warnings.push(
        `The host kept refusing ${refusals.length} of the follow-ups, so their scenarios tested less.${example}`,
      );
    }
    const unknown = unknownNames(greeting);
    if (unknown.length > 0)
      warnings.push(`The driver's greeting has names that this version doesn't know: ${unknown.join(", ")}.`);
    return {
      whyUnknown: ({ id }) => halt ?? directed.obstacle(id),
      warnings,
      reasons: halt === undefined ? [] : [halt],
      reportFields: { host: { features: [...abilities.features], transports: [...transports] } },
    };
  },

  async replay({ scenario }, options, attempt) {
    await attempt(hostContext(options), { ...scenario, transport: options.transport ?? scenario.transport });
    return {};
  },
};

/** Why the check stops after the probe. Every scenario begins with plain turns, and would fail in the same way. */
function haltReason({ launched, accepted, succeeded, findings }: HostTrial): string | undefined {
  if (!launched) return accepted === 0 ? "The host refused to spawn an agent." : "The host never started a worker.";
  if (succeeded === 0) return "The host did not get through one plain turn.";
  return accepted === 1 && findings.found.size === 0 ? "The host refused every follow-up." : undefined;
}
