import { availableParallelism } from "node:os";
import { type AcpClientReplay, type AcpClientScenario, validateFile } from "@turnwire/protocol/files";
import type { Line } from "../../engine/evidence.js";
import type { LiveFinding } from "../../engine/search.js";
import { fewerSteps, without } from "../../engine/shrink.js";
import type { Suite } from "../../engine/suite.js";
import { type CheckAcpClientOptions, type ClientContext, clientContext } from "./check/options.js";
import { CLIENT_JUDGING } from "./judge/client-judge.js";

/** An exchange shows this many lines before the fault, beside those that the rule points at. */
const LINES_BEFORE = 6;

/** Checks a client of the Agent Client Protocol. The kit plays the agent. Its live parts are loaded at first use. */
export const acpClientSuite: Suite<CheckAcpClientOptions, AcpClientScenario, ClientContext, AcpClientReplay> = {
  ...CLIENT_JUDGING,
  defaults: { runs: 20, shrinkMs: 15_000, jobs: Math.min(12, 3 * availableParallelism()) },
  replayFormat: "turnwire-acp-client-replay",
  validateReplay: (value) => validateFile("acp-client-replay", value),
  endsAtFault: true,
  simplify,
  linesLeadingTo,
  run: async (context, scenario) => (await import("./check/run-scenario.js")).runClientScenario(context, scenario),
  check: async (options, run) => (await import("./check/check.js")).checkClient(options, run),

  async replay({ scenario }, options, attempt) {
    await attempt(clientContext(options), scenario);
    return {};
  },
};

function* simplify(scenario: AcpClientScenario): Generator<AcpClientScenario> {
  const { steps } = scenario;
  for (const fewer of fewerSteps(steps)) yield { ...scenario, steps: fewer };
  if (scenario.traits !== undefined) yield { steps };
  for (const [index, step] of steps.entries()) {
    for (const key of ["split", "joined", "times", "repeat", "mid_line", "id"].filter((each) => each in step))
      yield { ...scenario, steps: steps.with(index, without(step, key)) };
  }
}

/** The last lines up to the fault. A fault in the setup has no turn before it, and a later one needs no handshake. */
function linesLeadingTo({ trial: { lines }, offending }: LiveFinding<AcpClientScenario>): Line[] {
  const waited = lines.find(({ record }) => record.from === "os" && record.event === "waited");
  const before = lines.filter(({ number }) => number < offending.number);
  const prompt = before.findLast(({ record }) => record.from === "client" && record.line.includes('"session/prompt"'));
  const turn = before.filter(({ number }) => number >= (prompt?.number ?? 0));
  const after = lines.filter(({ number }) => number > offending.number && number <= (waited?.number ?? 0));
  return [...turn.slice(-LINES_BEFORE), ...after.slice(-LINES_BEFORE)];
}
