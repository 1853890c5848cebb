import type { Count } from "../messages/envelope.js";
import type { Launch, Limit, Transport } from "../messages/launch.js";
import type { TurnPolicy } from "../messages/policy.js";
import type { Script } from "../messages/script.js";
import type { Attachment } from "../messages/turn-values.js";
import type { ScriptMode, TranscriptRecord } from "./transcript.js";

/** How a step's line is written, and what the kit waits for before the next step. */
export interface Delivery {
  /**
   * `settled` (the default) waits until the worker owes nothing. `result` waits for the same but agent.idle.
   * `nothing` goes on at once. `same-write` puts the next line in the same write.
   */
  wait?: "settled" | "result" | "nothing" | "same-write";
  /** Byte offsets, counted back from the end of the line, at which it is cut into separate writes. */
  cuts?: number[];
  /** Add unknown fields to the envelope and the payload. */
  extra?: boolean;
  /**
   * Pad the line with spaces to this many bytes.
   * @maximum 33554432
   */
  pad?: Limit;
  /** Write the line as a text editor might have saved it. */
  quirk?: "crlf" | "bom" | "no-lf";
}

/** One thing that the kit does to a worker. */
export type Step = Delivery &
  (
    | {
        /** Send turn.start with a script. */
        do: "start";
        script: Script;
        /** An ordinary prompt, to send in place of the script. The loopback model then acts the script out. */
        prompt?: string;
        /** The prompt is the user's own. */
        from_user?: boolean;
        new_run?: boolean;
        /** List the turn that ended last as `settled`. Its start is not sent again after that. */
        settles?: boolean;
        policy?: TurnPolicy;
        /** Add the outcome of a task. */
        notice?: boolean;
        /** Make the turn resumable. The kit stores its steps. */
        resumable?: boolean;
        output_schema?: object;
        attachments?: Attachment[];
      }
    | {
        /** Send an earlier turn.start again, with its id: a duplicate, or a retry after `busy`. */
        do: "resend";
        /** How many starts to go back; 0, the newest, if absent. */
        back?: Count;
        /** Send a resumable start as a resumed one, with the steps that the kit has stored. */
        resume?: boolean;
      }
    | {
        /** Send turn.cancel. */
        do: "cancel";
        /** Name the running turn, or one that has ended. */
        turn?: "running" | "stale";
        cause?: string;
        /** Wait until the worker owes nothing, and send the cancel only if a turn is running then. */
        if_running?: boolean;
      }
    | {
        /** Send turn.steer. */
        do: "steer";
        text: string;
        /** Name the running turn, or one that has ended. */
        turn?: "running" | "stale";
        /** Send the last steer again, with its id, if there was one. */
        again?: boolean;
        /** Add the outcome of a task. */
        notice?: boolean;
      }
    | {
        /** Send request.reply for the oldest open request, if there is one, with a result that fits it. */
        do: "reply";
        /** Send an error in place of the result. */
        refuse?: boolean;
        /** Name the last request that is settled, or one that was never sent. */
        stray?: boolean;
        /** For a spawn under a budget: lower the turn's budget to this. For a report of usage: set it to this. */
        token_budget?: Count;
      }
    | {
        /** Send agent.ack, or agent.attach on a new connection. An attach may follow `vanish`. */
        do: "ack" | "attach";
        /** How many of the newest events the host pretends not to have stored. */
        back?: Count;
      }
    | {
        /** Send any other message. */
        do: "send";
        type: string;
        payload?: unknown;
        version?: Count;
      }
    | {
        /** Send a line that is no message. */
        do: "garbage";
        text: string;
        /** @maximum 1000000 */
        times?: Limit;
        /** Send each character as one byte, which makes text past ASCII invalid UTF-8. */
        latin1?: boolean;
      }
    | {
        /**
         * `sigterm` signals the process group. `hang-up` closes standard input, and is `vanish` on the inbox. `vanish` closes both channels,
         * as the death of the host would. `disconnect` closes only the channel of the commands.
         * `reconnect` leaves half a line on the inbox and opens a new connection.
         * `restart` ends the worker if it lives, and launches it again with its counters. `listen` waits for two
         * heartbeats. `pause` waits for a moment. `stall` stops reading events for a moment.
         */
        do: "sigterm" | "hang-up" | "vanish" | "disconnect" | "reconnect" | "restart" | "listen" | "pause" | "stall";
      }
  );

/** Launch settings and steps. The kit shuts down a worker that still lives after the last step. An empty `state_dir` means none. */
export interface Scenario {
  launch?: Launch;
  /** Leave out of the launch the fields that have a default, or all that the worker can do without. */
  omit?: "defaults" | "all";
  /** The worker runs with no test mode, and the steps are starts with ordinary prompts. */
  production?: boolean;
  steps: Step[];
}

/** What every replay file holds. */
export interface SavedFailure {
  version: 1;
  /** The rule that was violated. */
  rule: string;
  seed: Count;
  /** @minItems 1 */
  command: string[];
  cwd?: string;
  /** The absolute path of the folder in which the check was started. */
  checked_in?: string;
  /** The words of `command` that named a file at that time. */
  files?: string[];
  /** The variables given to the check. One that may hold a secret is null, and has to be given again. */
  env: { [name: string]: string | null };
  timeout_ms: Limit;
  /** For reading: long lines are shortened, and so is the middle of a flood. */
  transcript: TranscriptRecord[];
}

/** A saved failure of a worker: what was done, and what was seen. */
export interface Replay extends SavedFailure {
  format: "turnwire-replay";
  transport: Transport;
  scripts: ScriptMode;
  scenario: Scenario;
}
