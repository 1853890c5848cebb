import type { ShellTool } from "@turnwire/protocol/files";
import type { CheckOptions } from "../../engine/options.js";

/** Real agents take seconds to create a session, so they get longer than workers do. */
export const ACP_AGENT_TIMEOUT_MS = 15_000;

/** What `checkAcpAgent` takes. Its timeout is 15,000 ms by default, and it generates 20 sequences. */
export interface CheckAcpAgentOptions extends Omit<CheckOptions, "transport"> {
  /** Set it to false for an agent that can't call the loopback model. The rules that need the model are then unknown. */
  model?: boolean | undefined;
  /** The tool with which the model runs a command. Default: it is found among those that the agent offers. */
  shellTool?: ShellTool | undefined;
  /** The id of one of the agent's `authMethods`, with which the kit logs in after each start. */
  authMethod?: string | undefined;
}
