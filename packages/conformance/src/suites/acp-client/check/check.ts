import type { AcpClientScenario } from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";
import { Secrets } from "../../../base/secrets/secrets.js";
import { seconds } from "../../../base/wording.js";
import type { CheckRun, CheckSummary } from "../../../engine/suite.js";
import { CLIENT_RULES } from "../rules/index.js";
import { PLAIN_TURN } from "../rules/steps.js";
import { generateClientScenarios } from "./generate.js";
import { type CheckAcpClientOptions, type ClientContext, clientContext } from "./options.js";
import { type ClientTrial, runClientScenario } from "./run-scenario.js";
import { isOffered } from "./services.js";

/** An error quotes this much of the end of standard error, where a stack trace has its message. */
const MAX_QUOTED = 300;

/** Runs one plain turn, then each rule's own scenarios, and then generated ones. */
export async function checkClient(
  options: CheckAcpClientOptions,
  { plan, selection, search, explore }: CheckRun<AcpClientScenario, ClientContext>,
): Promise<CheckSummary> {
  const context = clientContext(options);
  const first = await runClientScenario(context, PLAIN_TURN);
  if (context.signal.aborted) return { warnings: [], reasons: [], whyUnknown: () => "The check was interrupted." };
  search.add(first, "the first turn", 0);
  // A violated MUST may be why the turn didn't happen, and is then more use to the author than an error.
  if (!search.failed) refuseUnusable(context, first);
  plan.onProgress(0, plan.runs);
  if (!first.prompted || !first.exited) {
    const halt = "The client did not get through one plain turn.";
    return { warnings: [], reasons: [halt], whyUnknown: () => halt };
  }

  const usable = (scenario: AcpClientScenario): boolean =>
    scenario.steps.every((step) => isOffered(step.do, first.offer));
  const scenarios = CLIENT_RULES.filter(({ id }) => selection.includes(id)).flatMap((rule) => rule.scenarios);
  const distinct = new Map(scenarios.filter(usable).map((scenario) => [JSON.stringify(scenario), scenario]));
  distinct.delete(JSON.stringify(PLAIN_TURN));
  const directed = [...distinct.values()];
  await explore(context, {
    directed: () => directed.splice(0),
    generated: generateClientScenarios(first.offer, plan.seed, plan.runs),
  });
  const unoffered = CLIENT_RULES.filter((rule) => !rule.scenarios.some(usable)).map(({ id }) => id);
  return {
    warnings: [],
    reasons: [],
    whyUnknown: ({ id, capability }) =>
      unoffered.includes(id) ? `The client doesn't offer ${capability}.` : undefined,
  };
}

/** Throws if the command can't be checked at all, and says what to change. */
function refuseUnusable({ client, timeoutMs }: ClientContext, trial: ClientTrial): void {
  const { startedAgent, prompted, exited, offer, stderr } = trial;
  const what = exited ? "exited without" : `went ${seconds(2 * timeoutMs)} without`;
  const slow = exited ? "" : " If it is only slow, raise --timeout.";
  let fault: string;
  if (!startedAgent)
    fault = `The client ${what} starting the agent. Put {agent} where it takes the agent's program.${slow}`;
  else if (offer.protocolVersion === undefined)
    fault = `The client started the agent, but ${what} calling initialize. It must speak ACP on the agent's standard input.${slow}`;
  else if (!prompted && offer.protocolVersion !== 1)
    fault =
      "The client did not go on when the kit's agent chose version 1 of ACP, which is the only one that it speaks.";
  else if (!prompted)
    fault = `The client ${what} sending a prompt. Put {prompt} where it takes one, or have it read a line from standard input.${slow}`;
  else if (!exited)
    fault = `The client ${what} exiting after its turn. Give a command that sends one prompt and exits.${slow}`;
  else return;
  const words = new Secrets(client).mask(stderr).replace(/\s+/g, " ").trim();
  throw new InputError(words === "" ? fault : `${fault} It last said: ${words.slice(-MAX_QUOTED).toWellFormed()}`);
}
