import type { AcpStep } from "./acp-script.js";
import type { SavedFailure } from "./replay.js";

/** How the kit's agent behaves outside its turn. */
export type AcpAgentTrait =
  /** It takes a moment to answer each request. */
  | "slow"
  /** It answers `initialize` with a version of the protocol that doesn't exist. */
  | "unknown-version"
  /** It exits in place of answering `session/new`. */
  | "crashes-in-setup"
  /** It goes on running after its input has ended. */
  | "ignores-end-of-input"
  | "ignores-sigterm";

/** A step of a script, or something that only the kit does. */
export interface AcpClientStep extends AcpStep {
  /**
   * `interrupt` sends SIGINT to the client, and `interrupt-and-ask` asks for permission once the client has canceled.
   * The others use the client's files or terminals, if it offers them.
   */
  do?:
    | "interrupt"
    | "interrupt-and-ask"
    | "read-file"
    | "write-file"
    | "run-command"
    | "limit-output"
    | "kill-command"
    | "release-command";
}

/** What the kit's agent does with the client's first prompt. */
export interface AcpClientScenario {
  traits?: AcpAgentTrait[];
  steps: AcpClientStep[];
}

/** A saved failure of an ACP client: what was done, and what was seen. */
export interface AcpClientReplay extends SavedFailure {
  format: "turnwire-acp-client-replay";
  scenario: AcpClientScenario;
}
