import { setTimeout as sleep } from "node:timers/promises";
import {
  type AgentCapabilities,
  type AuthMethod,
  type LoadSessionRequest,
  type LoadSessionResponse,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { timerDelay } from "../../worker/launch.js";
import { TurnFailure } from "../../worker/turn-failure.js";
import type { AgentProcess } from "./agent-process.js";
import { failureOf, isSessionGone, needsLogin, textOf } from "./failures.js";
import type { AcpOptions } from "./options.js";
import { applySettings, choose } from "./settings.js";

/** Some agents answer `session/load` before they have replayed the history, which must not pass for new output. */
const REPLAY_QUIET_MS = 100;

/** The capabilities and login methods that the agent reported in its answer to `initialize`. */
interface AgentInfo {
  capabilities: AgentCapabilities;
  logins: AuthMethod[];
}

/** A conversation with one launch of the agent. */
export interface AcpSession {
  readonly id: string;
  readonly agentInfo: AgentInfo;
  /** True from when the agent agrees to go on with an earlier session, until it has answered a prompt in it. */
  unproven?: boolean;
  /** Why the previous session could not be resumed. It is cleared once a turn has reported it. */
  lost?: string;
}

type Opened = Omit<AcpSession, "agentInfo">;

/**
 * Goes on with the session `earlier` if the agent can, and otherwise begins one. A failure stops the agent.
 * `agentInfo` is given if this launch has had a session before.
 */
export async function openSession(
  child: AgentProcess,
  options: AcpOptions,
  cwd: string,
  earlier: string | undefined,
  agentInfo?: AgentInfo,
): Promise<AcpSession> {
  let known = agentInfo;
  const startTimer = setTimeout(() => {
    const fix = known
      ? "It may be waiting for a login. If it is only slow, raise --start-timeout."
      : "Check that the command starts its ACP mode, or raise --start-timeout.";
    const message = `The agent was not ready after ${options.startMs / 1000} s. ${fix}${child.stderrNote}`;
    void child.stop(new TurnFailure("start_failed", message));
  }, timerDelay(options.startMs));
  try {
    known ??= await initialize(child, options.version);
    if (agentInfo === undefined && options.auth !== undefined) {
      await child.agent.request("authenticate", { methodId: choose("--auth", options.auth, known.logins).id });
    }
    const session = await resumeOrBegin(child, known.capabilities, { cwd, earlier, options });
    return { ...session, agentInfo: known };
  } catch (error) {
    const failure = await failureOf(error, child, known?.logins ?? []);
    void child.stop();
    throw failure.code === "agent_exited" ? new TurnFailure("start_failed", failure.message) : failure;
  } finally {
    clearTimeout(startTimer);
  }
}

async function initialize(child: AgentProcess, version: string): Promise<AgentInfo> {
  const { protocolVersion, agentCapabilities, authMethods } = await child.agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    // An agent offers its boolean options only to a client that declares this.
    clientCapabilities: { session: { configOptions: { boolean: {} } } },
    clientInfo: { name: "turnwire", version },
  });
  if (protocolVersion !== PROTOCOL_VERSION) {
    const message = `The agent speaks version ${protocolVersion} of ACP, and the bridge version ${PROTOCOL_VERSION}.`;
    throw new TurnFailure("start_failed", message);
  }
  return { capabilities: agentCapabilities ?? {}, logins: Array.isArray(authMethods) ? authMethods : [] };
}

async function resumeOrBegin(
  child: AgentProcess,
  capabilities: AgentCapabilities,
  { cwd, earlier, options }: { cwd: string; earlier: string | undefined; options: AcpOptions },
): Promise<Opened> {
  const place: NewSessionRequest = { cwd, mcpServers: [] };
  const begin = async (lost?: string): Promise<Opened> => {
    const offer = await child.agent.request("session/new", place);
    if (typeof offer.sessionId !== "string") throw new TypeError("session/new gave no sessionId.");
    await applySettings(child.agent, offer.sessionId, offer, options);
    return { id: offer.sessionId, lost };
  };
  if (earlier === undefined) return begin();
  const again: LoadSessionRequest = { ...place, sessionId: earlier };
  const resume = (): Promise<LoadSessionResponse> => child.agent.request("session/resume", again);
  const load = async (): Promise<LoadSessionResponse> => {
    const offer = await child.agent.request("session/load", again);
    for (let seen = -1; seen !== child.updates; await sleep(REPLAY_QUIET_MS)) seen = child.updates;
    return offer;
  };
  let lost = "it can't resume a session";
  // Qwen Code 0.15 lists both, and has only the second.
  for (const reopen of [
    ...(capabilities.sessionCapabilities?.resume ? [resume] : []),
    ...(capabilities.loadSession ? [load] : []),
  ]) {
    let offer: LoadSessionResponse | undefined;
    try {
      offer = (await reopen()) ?? {};
      await applySettings(child.agent, earlier, offer, options);
      return { id: earlier, unproven: true };
    } catch (error) {
      // After a death or a login the session may still be there, so the next turn tries it again.
      if (!(error instanceof RequestError) || needsLogin(error)) throw error;
      if (offer !== undefined && !isSessionGone(error)) throw error;
      lost = textOf(error);
    }
  }
  return begin(lost);
}
