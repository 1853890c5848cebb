import type { Count, Id } from "../messages/envelope.js";
import type { Transport } from "../messages/launch.js";
import type { HostTimeouts } from "./driver.js";
import type { SavedFailure } from "./replay.js";

/** How all the workers of one agent behave. The page on drivers describes each. */
export type Trait = "slow" | "old" | "stubborn" | "parent" | "mute" | "stillborn";

/** What a puppet does the first time that it gets a prompt. The page on drivers describes each. */
export type Act =
  | "hold"
  | "fail"
  | "busy"
  | "ignore"
  | "freeze"
  | "die-before-ack"
  | "die-after-ack"
  | "die-after-result"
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

/** One thing that the kit does to a host or to its puppets. */
export type HostStep = {
  /** Go on at once. Without this, the kit waits until the host owes nothing. */
  wait?: "nothing";
} & (
  | {
      /** Have the host create an agent, with a first prompt. */
      do: "spawn";
      agent: Id;
      session?: string;
      max_turns?: Count;
      traits?: Trait[];
      act?: Act;
    }
  | {
      /** Have the host send a follow-up. */
      do: "send";
      agent: Id;
      /** Default: true. */
      new_run?: boolean;
      act?: Act;
    }
  | {
      /** `cancel` and `stop` are requests. `release` lets the agent's held turns finish. `crash` ends its worker. */
      do: "cancel" | "stop" | "release" | "crash";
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
      /** `pause` waits for a moment. `close` ends the scenario while turns are still held. */
      do: "pause" | "close";
    }
);

/** Settings and steps. After the last step the kit releases every turn, and closes the host. */
export interface HostScenario {
  /** Default: the first that the driver lists. */
  transport?: Transport;
  /** The timeouts that the scenario lets run out, with the values to ask for where they are adjustable. */
  timeouts?: HostTimeouts;
  steps: HostStep[];
}

/** A saved failure of a host: what was done, and what was seen. */
export interface HostReplay extends SavedFailure {
  format: "turnwire-host-replay";
  scenario: HostScenario;
}
