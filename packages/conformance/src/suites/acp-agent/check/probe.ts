import type { AcpAgentStep, ShellTool } from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { excerpt } from "../../../base/wording.js";
import type { Conversation } from "../../acp/conversation.js";
import { ERROR_CODES, type Version } from "../../acp/messages.js";
import { PROMPT, prompt } from "../rules/rule.js";
import type { AgentContext } from "./context.js";
import { type AgentTrial, runScenario } from "./run-scenario.js";

const NO_MODEL = `It gets the model's address in OPENAI_BASE_URL, ANTHROPIC_BASE_URL and GOOGLE_GEMINI_BASE_URL. If it takes its model from elsewhere, put {model_url} there, in its arguments or with --env. If it has a login of its own, hide that with --env HOME={state_dir}. To check only what needs no model, add --no-model.`;

/** What the first scenarios have shown of an agent. */
export interface Probed {
  readonly trials: AgentTrial[];
  /** The handshake of each version that the agent speaks. It is empty if no turn could be run. */
  readonly handshakes: Map<Version, Conversation>;
  /** Whether the agent ran the kit's command when its model called the shell tool. */
  ranCommand: boolean;
}

/** Finds the agent's versions and its shell tool. Throws an `InputError` if the user has to set something first. */
export async function probe(context: AgentContext, givenTool: ShellTool | undefined): Promise<Probed> {
  const probed: Probed = { trials: [], handshakes: new Map(), ranCommand: false };
  const run = async (version: Version, ...steps: AcpAgentStep[]): Promise<AgentTrial> => {
    const trial = await runScenario(context, { version, steps });
    probed.trials.push(trial);
    return trial;
  };
  const handshakes: Conversation[] = [];
  for (const version of [1, 2] as const) {
    const { conversation } = (await run(version)).state;
    if (context.signal.aborted || (version === 1 && conversation.initialize?.response === undefined)) return probed;
    handshakes.push(conversation);
  }
  const spoken = handshakes.filter(
    ({ version, agentOffer, clientOffer }) =>
      agentOffer.protocolVersion === version && clientOffer.protocolVersion === version,
  );
  const [first] = spoken;
  if (first === undefined) throw noKnownVersion(handshakes, context);

  const trial = await run(first.version, PROMPT);
  if (context.signal.aborted || !ranTurn(trial, context)) return probed;
  for (const handshake of spoken) probed.handshakes.set(handshake.version, handshake);
  const { shellTool, offeredTools, use } = context.model;
  if (shellTool !== undefined) {
    const { state } = await run(first.version, prompt({ model: "command" }));
    probed.ranCommand = [...state.turnsByTag.values()].some(({ command }) => command !== undefined);
  } else if (givenTool !== undefined && use !== "unused") {
    throw new InputError(
      offeredTools.includes(givenTool.name)
        ? `The kit can't tell which argument of ${givenTool.name} takes the command. Say so: --shell-tool '${givenTool.name}={"ARGUMENT":"{command}"}'`
        : `--shell-tool names ${givenTool.name}, but the agent offers its model ${excerpt(offeredTools.join(", ")) || "no tool"}.`,
    );
  }
  return probed;
}

/** The agent's own words about an error, as a sentence. */
function said(error: Fields | undefined, { redact }: AgentContext): string {
  if (error === undefined || redact) return "";
  const data = error.data === undefined ? "" : ` ${JSON.stringify(error.data)}`;
  return ` It said: "${excerpt(`${textOf(error.message) ?? ""}${data}`)}".`;
}

function noKnownVersion(handshakes: readonly Conversation[], context: AgentContext): InputError {
  const [response] = handshakes.map(({ initialize }) => initialize?.response);
  const version = response?.result.protocolVersion;
  const answer = response?.error ? "an error" : typeof version === "number" ? `version ${version}` : "no version";
  return new InputError(
    `The kit knows versions 1 and 2 of ACP, but the agent answered initialize with ${answer}.${said(response?.error, context)} Check that the command starts an ACP agent, and upgrade whichever of the two is older.`,
  );
}

/** Whether the first turn got far enough for the check to go on. If not, its findings say why. */
function ranTurn({ state, creation, lines }: AgentTrial, context: AgentContext): boolean {
  const [turn] = state.turnsByTag.values();
  const { authMethods } = state.conversation.agentOffer;
  const ids = [authMethods].flat().flatMap((method) => textOf(fieldsOf(method).id ?? fieldsOf(method).methodId) ?? []);
  const methods = ids.length > 0 ? ` Its methods are: ${excerpt(ids.join(", "))}.` : "";
  const crashed = lines.some(({ record }) => record.from === "os" && record.event === "exit");
  if (creation === undefined && !crashed && state.conversation.initialize?.response !== undefined)
    throw new InputError(`The agent did not accept the login that --auth-method names.${methods}`);
  const error = creation?.response?.error ?? turn?.call.response?.error;
  if (error?.code === ERROR_CODES.authRequired && !turn?.modelRequests.length) {
    throw new InputError(
      `The agent needs a login.${said(error, context)} Set it up to use an API key, of which the loopback model takes any, or name a method that needs no person with --auth-method.${methods}`,
    );
  }
  if (creation?.response?.error !== undefined) {
    throw new InputError(
      `The agent can't create a session.${said(error, context)} Give it what it lacks in its arguments or with --env.`,
    );
  }
  if (turn === undefined || crashed) return false;
  if (!state.seesModel || turn.modelRequests.length > 0) return true;
  const { unserved } = context.model;
  const asked = unserved.length > 0 ? ` It asked for ${unserved.join(", ")}, which the model doesn't serve.` : "";
  const how = turn.end === undefined ? " within the time that --timeout allows" : "";
  throw new InputError(`The agent never called the loopback model${how}.${said(error, context)}${asked} ${NO_MODEL}`);
}
