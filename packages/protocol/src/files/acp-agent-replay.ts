import type { Count } from "../messages/envelope.js";
import type { SavedFailure } from "./replay.js";
import type { ModelAct } from "./transcript.js";

/** A step's session. The kit creates it when a step first needs it. */
interface InSession {
  /** Tells the sessions of a scenario apart. Default: 0. */
  session?: Count;
}

/** Sends session/prompt. If the session's last turn is still open, that is canceled first. */
export interface AcpPromptStep extends InSession {
  do: "prompt";
  /** What the loopback model does with the prompt. Default: `answer`. */
  model?: ModelAct;
  /** The answer to a request for permission to run the command. `never` leaves it pending. Default: `allow`. */
  permission?: "allow" | "reject" | "dismiss" | "never";
  /** A block to send beside the text. One that the agent doesn't advertise is left out. */
  content?: "resource_link" | "resource" | "image";
  /** Pad the line to 1 MiB, and cut it into two writes in the middle of a character. */
  split?: boolean;
  /** Send session/cancel in the same write. */
  cancel?: boolean;
  /**
   * Go on after this many milliseconds, without waiting for the turn to end or to be held up.
   * @maximum 10000
   */
  race_ms?: Count;
}

/** One thing that the kit does to an ACP agent. A step that needs what the agent doesn't advertise is left out. */
export type AcpAgentStep =
  | AcpPromptStep
  | (InSession & {
      /**
       * Send the session method of that name. In version 2, `load` is session/resume with a replay. `configure` sets
       * the mode and a config option to their current values.
       */
      do: "cancel" | "close" | "load" | "resume" | "list" | "delete" | "configure";
    })
  | {
      /** Send a custom request or notification, a prompt for a session that doesn't exist, or a line that isn't JSON. */
      do: "unknown-request" | "unknown-notification" | "unknown-session" | "garbage";
    }
  | {
      /**
       * `hang-up` closes standard input. `sigterm` and `sigkill` signal the process group. A later step starts the
       * agent again. `pause` waits for a moment.
       */
      do: "hang-up" | "sigterm" | "sigkill" | "pause";
    };

/** The steps of one scenario. The kit cancels the turns that are still open after the last one. */
export interface AcpAgentScenario {
  /** The version that the kit asks for. A rule's own scenario has none, and runs in each version of the agent's. */
  version?: Count;
  steps: AcpAgentStep[];
}

/** The tool with which an agent's model runs a shell command. */
export interface ShellTool {
  name: string;
  /** Its arguments, in which `{command}` stands for the command. Default: they are made from the tool's schema. */
  args?: object;
}

/** A saved failure of an ACP agent: what was done, and what was seen. */
export interface AcpAgentReplay extends SavedFailure {
  format: "turnwire-acp-agent-replay";
  /** Whether the agent calls the loopback model, and whether it offers tools in the requests of a turn. */
  model: "unused" | "without-tools" | "with-tools";
  shell_tool?: ShellTool;
  auth_method?: string;
  scenario: AcpAgentScenario;
}
