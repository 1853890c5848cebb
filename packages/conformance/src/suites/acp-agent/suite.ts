import { availableParallelism } from "node:os";
import { type AcpAgentReplay, type AcpAgentScenario, validateFile } from "@turnwire/protocol/files";
import type { Line } from "../../engine/evidence.js";
import type { LiveFinding } from "../../engine/search.js";
import { fewerSteps, without } from "../../engine/shrink.js";
import type { Suite } from "../../engine/suite.js";
import type { AgentContext } from "./check/context.js";
import { AGENT_JUDGING } from "./judge.js";
import type { CheckAcpAgentOptions } from "./options.js";

/** Past this many lines, an exchange shows only those that the rule points at. */
const MAX_TOLD = 16;
/** The lines that only set a scenario up, or that agents send at any time. */
const BACKGROUND =
  /"(protocolVersion|mcpServers)"|"result":\{.*"sessionId"|"method":"(_(?!turnwire)|\w+\/status_update)|"(available_commands|usage|session_info|config_option)_update"/;

/** The code that runs an agent is loaded on demand, so that the other checks don't wait for it. */
const live = () => import("./check/check.js");

/** Checks an agent that speaks the Agent Client Protocol. The kit plays its client, and its model. */
export const acpAgentSuite: Suite<CheckAcpAgentOptions, AcpAgentScenario, AgentContext, AcpAgentReplay> = {
  ...AGENT_JUDGING,
  defaults: { runs: 20, shrinkMs: 10_000, jobs: Math.min(8, 2 * availableParallelism()) },
  replayFormat: "turnwire-acp-agent-replay",
  validateReplay: (value) => validateFile("acp-agent-replay", value),
  startRule: "acp-init:answered",
  endsAtFault: false,
  simplify,
  linesLeadingTo,
  run: async (context, scenario) => (await live()).runScenario(context, scenario),
  check: async (options, run) => (await live()).checkAgent(options, run),
  replay: async (saved, options, attempt) => (await live()).replayAgent(saved, options, attempt),
};

function* simplify(scenario: AcpAgentScenario): Generator<AcpAgentScenario> {
  const { steps } = scenario;
  for (const fewer of fewerSteps(steps)) yield { ...scenario, steps: fewer };
  for (const [index, step] of steps.entries()) {
    for (const key of Object.keys(step))
      if (key !== "do") yield { ...scenario, steps: steps.with(index, without(step, key)) };
  }
}

function linesLeadingTo({ trial, offending, context }: LiveFinding<AcpAgentScenario>): Line[] {
  const end = Math.max(offending.number, ...context.map(({ number }) => number));
  const told = trial.lines.filter(({ number, record }) => {
    if (number > end || number === 1) return false;
    return record.from === "os" ? record.event !== "watched" : !BACKGROUND.test(record.line);
  });
  return told.length <= MAX_TOLD ? told : [];
}
