import type { Count, Id } from "../messages/envelope.js";
import type { Transport } from "../messages/launch.js";
import type { HostTimeouts, TreeLimits, TreeSettings } from "./driver.js";
import type { SavedFailure } from "./replay.js";
import type { StrayMark } from "./transcript.js";

/** How all the workers of one agent behave. The page on drivers describes each. */
export type Trait =
  | "slow"
  | "old"
  | "stubborn"
  | "parent"
  | "mute"
  | "stillborn"
  | "plain"
  | "steerable"
  | "diligent"
  | "quiet"
  | "terse"
  | "bom"
  | "missing"
  | "templated"
  | "dedupe"
  | "replay"
  | "meter"
  | "resume"
  | "typed"
  | "attachments";

/** What a puppet does the first time that it gets a prompt. The page on drivers describes each. */
export type Act =
  | "hold"
  | "fail"
  | "busy"
  | "ignore"
  | "freeze"
  | "late-ack"
  | "never-idle"
  | "die-before-ack"
  | "die-after-ack"
  | "die-after-result"
  | "hold-and-die"
  | "value"
  | "truncated"
  | "stale-ack"
  | "stale-refusal"
  | "nested-ack"
  | "bad-counters"
  | "garbage"
  | "unknown-events"
  | "split"
  | "large-line"
  | "overlong-line"
  | "flood-stderr";

/**
 * Where a worker is: before `agent.ready`, between a start and its acknowledgement, before the result, before
 * `agent.idle`, after it, or after `agent.shutdown`.
 */
export type Phase = "starting" | "offered" | "running" | "ended" | "idle" | "leaving";

/** A line that a puppet writes beside its real ones, and that must not mislead the host. */
export interface Stray extends StrayMark {
  phase: Phase;
  /** The puppet fills in strings such as `"{turn_id}"`. The page on drivers lists them. */
  line: string;
  /** What the puppet does to the line's bytes. */
  damage?: "too-long" | "not-utf8";
}

/** When a puppet sends a request a second time, with the same id. */
export type Repeat = "at-once" | "after-reply";

/** One thing that the kit does to a host or to its puppets. */
export type HostStep = {
  /** Go on at once. Without this, the kit waits until the host owes nothing. */
  wait?: "nothing";
} & (
  | ({
      /** Have the host create an agent, with a first prompt. */
      do: "spawn";
      agent: Id;
      session?: string;
      max_turns?: Count;
      traits?: Trait[];
      act?: Act;
      strays?: Stray[];
    } & TreeSettings)
  | ({
      /** Have the held turn of `parent` spawn `agent` as a task. */
      do: "delegate";
      agent: Id;
      parent: Id;
      traits?: Trait[];
      act?: "hold" | "fail" | "value" | "truncated";
      max_turns?: Count;
      /** What the request itself asks for. The other settings are those of the agent's definition. */
      ask?: Omit<TreeSettings, "sibling_policy">;
      /** Ask for an output schema that the value of the act `value` fits. */
      schema?: "fitting";
      /** Leave it out of the parent's roster. */
      unlisted?: boolean;
      /** Send the request only once the parent's turn has been canceled, as if the two had crossed. */
      on_cancel?: boolean;
      repeat?: Repeat;
    } & Omit<TreeSettings, "token_budget">)
  | {
      /** Have the agent's held turn make a request. */
      do: "request";
      agent: Id;
      type: "task.send" | "task.wait" | "task.cancel" | "task.list";
      /** The agent that it is about. Without it, a wait is for all the agent's own tasks. */
      task?: Id;
      /** The options of a wait. */
      options?: { any?: boolean; timeout_ms?: Count; again?: boolean };
      /** Don't acknowledge the outcomes in the reply. */
      unacknowledged?: boolean;
      repeat?: Repeat;
    }
  | {
      /** Have the agent's held turn use tokens. It stays below its budget. */
      do: "spend";
      agent: Id;
      tokens: Count;
    }
  | {
      /** Have the host send a follow-up. */
      do: "send";
      agent: Id;
      /** Default: true. */
      new_run?: boolean;
      /** A prompt that is hard to pass on, or that must not be. Default: a short one in ASCII. */
      prompt?: "non-ascii" | "long" | "oversized" | "blank";
      /** An output schema that the value of the act `value` fits, one that it doesn't fit, or two that must be refused. */
      schema?: "fitting" | "unfitting" | "foreign-ref" | "oversized";
      /** Attach two files. */
      attach?: boolean;
      act?: Act;
      strays?: Stray[];
    }
  | {
      /**
       * `cancel` and `stop` are requests. `release` lets the agent's held turns succeed, and `fail` has them fail.
       * `crash` ends its worker, and `quit` has that worker stop as it does on SIGTERM.
       */
      do: "cancel" | "stop" | "release" | "fail" | "crash" | "quit";
      agent: Id;
    }
  | {
      do: "stop_session";
      session: string;
    }
  | {
      /** Send SIGKILL to the driver, and start it again on the same folder. */
      do: "kill";
      /** First ask for a follow-up to this agent, and don't wait for the answer. */
      agent?: Id;
      /** @maximum 10000 */
      after_ms?: Count;
    }
  | {
      /** `pause` waits for a moment, and `outwait` for a multiple of the scenario's longest timeout. `close` ends the scenario at once. */
      do: "pause" | "outwait" | "close";
      /**
       * For `outwait`. Default: 1.5.
       * @minimum 0
       * @maximum 10
       */
      times?: number;
    }
);

/** Settings and steps. After the last step the kit releases every turn, and closes the host. */
export interface HostScenario {
  /** Default: the first that the driver lists. */
  transport?: Transport;
  /** The timeouts that the scenario lets run out, with the values to ask for where they are adjustable. */
  timeouts?: HostTimeouts;
  /** The limits that the scenario runs into. */
  limits?: TreeLimits;
  steps: HostStep[];
}

/** A saved failure of a host: what was done, and what was seen. */
export interface HostReplay extends SavedFailure {
  format: "turnwire-host-replay";
  scenario: HostScenario;
}
