import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { AcpAgentReplay, AcpAgentScenario } from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";
import { fieldsOf, textOf } from "../../../base/json.js";
import { Secrets } from "../../../base/secrets/secrets.js";
import { excerpt } from "../../../base/wording.js";
import { commandOf, runContextOf, type SubjectOptions } from "../../../engine/options.js";
import type { RuleInfo } from "../../../engine/rule.js";
import type { Selection } from "../../../engine/selection.js";
import type { Attempt, CheckRun, CheckSummary, RunSummary } from "../../../engine/suite.js";
import { cleanUpOnExit } from "../../../process/cleanup.js";
import { withPlaceholders } from "../../../process/command.js";
import { safeEnvironment } from "../../../process/environment.js";
import { Scratch } from "../../../process/scratch.js";
import type { Conversation } from "../../acp/conversation.js";
import type { CheckAcpAgentOptions } from "../options.js";
import { AGENT_RULES } from "../rules/index.js";
import { VERSION_2 } from "../rules/rule.js";
import { advertises } from "../tracking/state.js";
import { AgentPool } from "./agent-pool.js";
import type { AgentContext } from "./context.js";
import { generateScenarios } from "./generate.js";
import { type Probed, probe } from "./probe.js";
import { CAN_RUN_COMMANDS } from "./shell-command.js";
import { SteeredModel } from "./steered-model.js";

export { runScenario } from "./run-scenario.js";

/** Whether a handshake offers the capability of a rule. A rule that is not listed here finds that out by itself. */
const OFFERS = new Map<string | undefined, (handshake: Conversation) => boolean>([
  [VERSION_2, ({ version }) => version === 2],
  ["loadSession", (handshake) => advertises(handshake, "load")],
  ["sessionCapabilities.resume", (handshake) => advertises(handshake, "resume")],
  ["sessionCapabilities.close", (handshake) => advertises(handshake, "close")],
  ["sessionCapabilities.list", (handshake) => advertises(handshake, "list")],
]);

const binds = ({ capability }: RuleInfo, handshake: Conversation): boolean =>
  OFFERS.get(capability)?.(handshake) ?? true;

export function checkAgent(
  options: CheckAcpAgentOptions,
  { plan, selection, search, explore }: CheckRun<AcpAgentScenario, AgentContext>,
): Promise<CheckSummary> {
  const { shellTool, authMethod } = options;
  const model = new SteeredModel(options.model === false ? "unused" : "without-tools", shellTool);
  return withContext(options, model, authMethod, async (context) => {
    plan.onProgress(0, plan.runs);
    const probed = await probe(context, shellTool);
    for (const trial of probed.trials) search.add(trial, "the first turn", 0);
    const versions = [...probed.handshakes.keys()];
    const directed = directedScenarios(selection, probed, model.use !== "unused");
    if (versions.length > 0) {
      const generated = generateScenarios(plan.seed, plan.runs, versions);
      await explore(context, { directed: () => directed.splice(0), generated });
    }
    const { agentInfo, info } = probed.trials[0]?.state.conversation.agentOffer ?? {};
    const { name, version } = fieldsOf(agentInfo ?? info);
    const agent = excerpt([name, version].flatMap((part) => textOf(part) ?? []).join(" ")) || undefined;
    const noCommand = versions.length > 0 ? whyNoCommand(probed, model) : undefined;
    const unserved = model.unserved.join(", ");
    return {
      whyUnknown: (rule) => whyUnknown(rule, probed, model, noCommand),
      warnings: [
        ...(noCommand === undefined ? [] : [noCommand]),
        ...(unserved === "" ? [] : [`The loopback model answered with 404, as it doesn't serve: ${unserved}.`]),
      ],
      reasons: versions.length === 0 && !search.failed ? ["The agent did not get through its first turn."] : [],
      reportFields: { acp: { agent, versions } },
      replayFields: { model: model.use, shell_tool: shellTool, auth_method: authMethod },
    };
  });
}

export function replayAgent(
  saved: AcpAgentReplay,
  options: SubjectOptions,
  attempt: Attempt<AcpAgentScenario, AgentContext>,
): Promise<RunSummary> {
  return withContext(options, new SteeredModel(saved.model, saved.shell_tool), saved.auth_method, async (context) => {
    const { held, found } = await attempt(context, saved.scenario);
    const prompted = saved.scenario.steps.some((step) => step.do === "prompt" && !step.cancel);
    // Without this, a replay against an agent that is not set up would say that the fault is gone.
    if (prompted && found.size === 0 && !held.has("acp-prompt:output")) await probe(context, saved.shell_tool);
    return {};
  });
}

/** Starts the model and makes the scratch folder, calls `use`, and leaves nothing behind. */
async function withContext<Result>(
  options: SubjectOptions,
  model: SteeredModel,
  authMethod: string | undefined,
  use: (context: AgentContext) => Promise<Result>,
): Promise<Result> {
  const basics = runContextOf(options, "turnwire check acp-agent -- opencode acp");
  const subject = commandOf(options);
  const scratch = new Scratch();
  let agents: AgentPool | undefined;
  const cleanUp = cleanUpOnExit(() => {
    agents?.discardAll();
    scratch.remove();
  });
  try {
    const [home, folder] = ["home", "sessions"].map((name) => {
      const path = join(realpathSync(scratch.stateDir), name);
      mkdirSync(path);
      return path;
    }) as [string, string];
    const modelUrl = await model.start();
    const { argv, env } = withPlaceholders(subject, { model_url: modelUrl, state_dir: home });
    const launch = { argv, env: { ...safeEnvironment(modelUrl, subject.passEnv), ...env }, cwd: subject.cwd };
    agents = new AgentPool({ ...launch, authMethod, timeoutMs: basics.timeoutMs }, basics.startGate);
    return await use({ ...basics, agents, model, folder });
  } catch (error) {
    // The message may quote the agent, which may have quoted a key.
    throw error instanceof InputError ? new InputError(new Secrets(subject).mask(error.message)) : error;
  } finally {
    cleanUp();
    await model.close();
  }
}

/** Each distinct scenario of the selected rules, in each version. */
function directedScenarios(selection: Selection, { handshakes }: Probed, hasModel: boolean): AcpAgentScenario[] {
  const distinct = new Map<string, AcpAgentScenario>();
  for (const [version, handshake] of handshakes) {
    for (const rule of AGENT_RULES) {
      const needsModel = rule.needsModel && rule.id !== "acp-cancel:early";
      if (!selection.includes(rule.id) || !binds(rule, handshake) || (needsModel && !hasModel)) continue;
      for (const own of rule.scenarios) distinct.set(JSON.stringify({ version, ...own }), { version, ...own });
    }
  }
  return [...distinct.values()];
}

function whyNoCommand({ ranCommand }: Probed, { use, shellTool }: SteeredModel): string | undefined {
  if (ranCommand || use === "unused") return undefined;
  if (!CAN_RUN_COMMANDS) return "The kit can't watch a shell command on Windows.";
  return shellTool === undefined
    ? "The kit found no shell tool among those that the agent offers its model. Name it with --shell-tool."
    : `The agent did not run the kit's command when its model called ${excerpt(shellTool.name)}. Let it run commands, or give the tool's arguments with --shell-tool.`;
}

function whyUnknown(
  rule: RuleInfo,
  { handshakes }: Probed,
  model: SteeredModel,
  noCommand?: string,
): string | undefined {
  if (handshakes.size === 0) return "The agent did not get through its first turn.";
  if (![...handshakes.values()].some((handshake) => binds(rule, handshake)))
    return rule.capability === VERSION_2 ? "The agent doesn't offer version 2." : "The agent doesn't advertise it.";
  if (rule.needsModel && model.use === "unused") return "It needs the loopback model, which --no-model leaves out.";
  const { scenarios = [] } = AGENT_RULES.find(({ id }) => id === rule.id) ?? {};
  const runsCommand = ({ steps }: AcpAgentScenario): boolean =>
    steps.some((step) => step.do === "prompt" && step.model?.endsWith("command"));
  return rule.needsModel && scenarios.every(runsCommand) ? noCommand : undefined;
}
