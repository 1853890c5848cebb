import type { AcpAgentScenario, AcpAgentStep, AcpPromptStep } from "@turnwire/protocol/files";
import { type Blame, type Checker, type Obligation, type Rule, rulesFor } from "../../../engine/rule.js";
import type { AgentFacts, AgentState, Turn } from "../tracking/state.js";

/** What a rule can put to the test: one turn, or all that the agent does until its next turn has ended. */
export type Target = Turn | "next-turn";

export interface AgentBlame extends Blame {
  /** What the agent has mishandled. The rules that are being tested on it are the first suspects. */
  target?: Target | undefined;
}

export interface AgentObligation extends Obligation, AgentBlame {
  /** When the time began to count. Default: at `from`. */
  since?(): number;
  /** The scenario can go on even if the agent never does this. */
  aside?: boolean;
  /** It can be met only by the end of the process, so it still applies once the client has told the agent to stop. */
  outlastsStop?: boolean;
}

export type AgentChecker = Checker<AgentState, Target, AgentObligation, AgentBlame>;
export type AgentRule = Rule<AgentChecker, AgentFacts, AcpAgentScenario>;

export const rules = rulesFor<AgentRule>("acp-agent");

/** The share of the timeout that an agent has for what should happen "as soon as possible". */
export const PROMPTLY = 0.2;

/** A version of ACP that will not exist for a long time. */
export const FUTURE_VERSION = 999;

export const VERSION_2 = "protocolVersion 2";

export function prompt(fields: Omit<AcpPromptStep, "do"> = {}): AcpPromptStep {
  return { do: "prompt", ...fields };
}

export const PROMPT = prompt();
export const HOLD = prompt({ model: "hold" });
export const LONG_COMMAND = prompt({ model: "long-command" });
export const CANCEL: AcpAgentStep = { do: "cancel" };
export const CLOSE: AcpAgentStep = { do: "close" };
export const PAUSE: AcpAgentStep = { do: "pause" };

/** One scenario for each list of steps. */
export function scenarios(...lists: AcpAgentStep[][]): AcpAgentScenario[] {
  return lists.map((steps) => ({ steps }));
}
