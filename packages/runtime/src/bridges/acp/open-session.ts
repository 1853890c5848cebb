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
import { failureOf, needsLogin, textOf } from "./failures.js";
import type { AcpOptions } from "./options.js";
import { applySettings, choose } from "./settings.js";

/** Some agents answer `session/load` before they have replayed the history, which must not pass for new output. */
const REPLAY_QUIET_MS = 100;

/** A conversation with one launch of the agent. */
export interface Session {
  readonly id: string;
  readonly logins: AuthMethod[];
  /** Why the conversation before this one could not go on, until a turn has told of it. */
  lost?: string;
}

type Opened = Omit<Session, "logins"> & { offer: LoadSessionResponse };

/** Goes on with the session `earlier` if the agent can, and otherwise begins one. A failure stops the agent. */
export async function openSession(
  child: AgentProcess,
  options: AcpOptions,
  cwd: string,
  earlier: string | undefined,
): Promise<Session> {
  let logins: AuthMethod[] = [];
  let mend = "Check that the command starts its ACP mode, or raise --start-timeout.";
  const patience = setTimeout(() => {
    const message = `The agent was not ready after ${options.startMs / 1000} s. ${mend}${child.lastWords}`;
    void child.stop(new TurnFailure("start_failed", message));
  }, timerDelay(options.startMs));
  try {
    const { protocolVersion, agentCapabilities, authMethods } = await child.agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
      clientInfo: { name: "turnwire", version: options.version },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      const message = `The agent speaks version ${protocolVersion} of ACP, and the bridge version ${PROTOCOL_VERSION}.`;
      throw new TurnFailure("start_failed", message);
    }
    mend = "It may be waiting for a login. If it is only slow, raise --start-timeout.";
    if (Array.isArray(authMethods)) logins = authMethods;
    if (options.auth !== undefined) {
      await child.agent.request("authenticate", { methodId: choose("--auth", options.auth, logins).id });
    }
    const { offer, ...session } = await resumeOrBegin(child, agentCapabilities ?? {}, cwd, earlier);
    await applySettings(child.agent, session.id, offer ?? {}, options);
    return { ...session, logins };
  } catch (error) {
    const failure = await failureOf(error, child, logins);
    void child.stop();
    throw failure.code === "agent_exited" ? new TurnFailure("start_failed", failure.message) : failure;
  } finally {
    clearTimeout(patience);
  }
}

async function resumeOrBegin(
  child: AgentProcess,
  can: AgentCapabilities,
  cwd: string,
  earlier: string | undefined,
): Promise<Opened> {
  const place: NewSessionRequest = { cwd, mcpServers: [] };
  const begin = async (lost?: string): Promise<Opened> => {
    const offer = await child.agent.request("session/new", place);
    if (typeof offer.sessionId !== "string") throw new TypeError("session/new gave no sessionId.");
    return { id: offer.sessionId, offer, lost };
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
  for (const reopen of [...(can.sessionCapabilities?.resume ? [resume] : []), ...(can.loadSession ? [load] : [])]) {
    try {
      return { id: earlier, offer: await reopen() };
    } catch (error) {
      // After a death or a login the session may still be there, so the next turn tries it again.
      if (!(error instanceof RequestError) || needsLogin(error)) throw error;
      lost = textOf(error);
    }
  }
  return begin(lost);
}
