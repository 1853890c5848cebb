import type { AcpAgentScenario } from "@turnwire/protocol/files";
import type { Trial } from "../../../engine/search.js";
import type { Call } from "../../acp/conversation.js";
import type { AgentState } from "../tracking/state.js";
import type { AgentContext } from "./context.js";
import { LiveAgent } from "./live-agent.js";
import { Performer } from "./perform.js";

/** What a scenario showed, with what the first scenarios of a check need to learn about the agent. */
export interface AgentTrial extends Trial<AcpAgentScenario> {
  readonly state: AgentState;
  /** The latest session/new. */
  readonly creation: Call | undefined;
}

/** Runs one scenario in sessions of its own. */
export async function runScenario(context: AgentContext, scenario: AcpAgentScenario): Promise<AgentTrial> {
  const agent = new LiveAgent(context);
  const performer = new Performer(context, agent, scenario.version ?? 1);
  try {
    await performer.run(scenario);
  } finally {
    performer.dispose();
    await agent.detach();
  }
  const { recorder, state, waitRanOut, waitCutShort } = agent;
  return {
    scenario,
    findings: recorder.finish(),
    lines: recorder.lines,
    stderr: context.redact ? "" : agent.stderr,
    waitRanOut,
    waitCutShort,
    state,
    creation: performer.lastCreation,
  };
}
