import type { TurnStart } from "../messages/commands.js";
import type { Count, Id } from "../messages/envelope.js";
import type { Limit, Transport } from "../messages/launch.js";

/** How long a host waits for things, in milliseconds. One that is absent is a limit that the host doesn't have. */
export interface HostTimeouts {
  /** From a launch until it gives up on agent.ready. */
  ready_ms?: Limit;
  /** From a turn.start until it gives up on that worker's acknowledgement, however often it sends the start again. */
  ack_ms?: Limit;
  /** From a worker's last line until it takes the worker for lost. */
  silence_ms?: Limit;
  /** From a turn's last progress until it ends the turn. */
  stall_ms?: Limit;
  /** From agent.idle until it evicts the worker. */
  idle_ms?: Limit;
  /** The lifetime of a run. Only with the feature `deadline`. */
  deadline_ms?: Limit;
  /** From agent.shutdown until it kills the worker. Default: 10,000. */
  grace_ms?: Limit;
  /** From a worker's exit until it stops reading the worker's output. */
  drain_ms?: Limit;
  /** The longest pause before it starts a crashed worker again. */
  restart_ms?: Limit;
}

/** The name of one of a host's timeouts. */
export type TimeoutName = keyof HostTimeouts;

/** A host's limits on its trees. Only with the feature `delegate`. */
export interface TreeLimits {
  /** Generations below a root. */
  max_depth?: Limit;
  /** Tasks of one parent that have not ended. */
  max_children?: Limit;
  /** Agents ever spawned in one tree, the root included. */
  max_tree_size?: Limit;
  /** Slots: turns that run at once, in the whole host. */
  max_running?: Limit;
}

/** What binds an agent of a tree. Only with the feature `delegate`. */
export interface TreeSettings {
  /** Denied to the agent and to its descendants. */
  denied_tools?: string[];
  /** What the agent and its descendants may use, over its whole life. */
  token_budget?: Count;
  /** What the failure of one of its tasks does to the others. Default: `continue`. */
  sibling_policy?: "continue" | "cancel-siblings";
}

/** A driver's first line, which it writes unasked. */
export interface DriverGreeting {
  format: "turnwire-driver";
  version: 1;
  /** `durable`, `sessions`, `deadline`, `delegate`, `dedupe`, `replay`, `meter`, `resume`, `typed` and `attachments`. The kit ignores any other. */
  features?: string[];
  /**
   * Default: `["stdio"]`.
   * @minItems 1
   */
  transports?: Transport[];
  /** What the host uses unless `open` says otherwise. */
  timeouts?: HostTimeouts;
  /** The names of the timeouts and limits that `open` may set. */
  adjustable?: string[];
}

/** How to run one agent's workers. */
export interface PuppetDefinition extends TreeSettings {
  /**
   * The program and its arguments.
   * @minItems 1
   */
  command: string[];
  /** Turns allowed in one run; 0 means no limit. */
  max_turns: Count;
  /** Its roster, as names from the `agents` of `open`. Each agent of a tree has one, though it may be empty. */
  delegates?: Id[];
}

/** What the kit asks of a driver, without the request's `id`. */
export type DriverOperation =
  | {
      /** Start the host. This is the first request. */
      op: "open";
      /** An empty folder, or the one that a killed host left. */
      state_dir: string;
      transport: Transport;
      /** A value for each adjustable timeout. */
      timeouts: HostTimeouts;
      /** The adjustable limits that this scenario runs into. The others stay as the host has them. */
      limits?: TreeLimits;
      /** Every agent that may be spawned, by name, for a host that wants to know beforehand. */
      agents: { [name: string]: PuppetDefinition };
    }
  | ({
      /** Create an agent, and give it its first prompt. */
      op: "spawn";
      name: Id;
      session?: string;
      prompt: string;
    } & PuppetDefinition)
  | {
      /** Give an agent a follow-up. */
      op: "send";
      agent: Id;
      prompt: string;
      new_run: boolean;
      /** Only with the feature `typed`. */
      output_schema?: TurnStart["output_schema"];
      /** Only with the feature `attachments`. */
      attachments?: TurnStart["attachments"];
    }
  | {
      /** Cancel an agent's running turn. */
      op: "cancel";
      agent: Id;
      turn: Id;
    }
  | {
      /** Stop one agent. */
      op: "stop";
      agent: Id;
    }
  | {
      /** Stop the agents of one session. */
      op: "stop_session";
      session: string;
    }
  | {
      /** Tell what the host shows of an agent and of some of its turns. */
      op: "status";
      agent: Id;
      turns: Id[];
    }
  | {
      /** Shut the host down. This is the last request. */
      op: "close";
    };

/** One line from the kit to a driver. */
export type DriverRequest = { id: Count } & DriverOperation;

/** What a host shows of one prompt. */
export interface TurnStatus {
  /** `pending` is queued or running. `unknown` means that the host has no record of it. */
  status: "pending" | "succeeded" | "failed" | "canceled" | "unknown";
  /** The text of a turn that has ended. */
  output?: string | null;
}

/** One line from a driver to the kit. With neither `refused` nor `error`, the host did as it was asked. */
export interface DriverAnswer {
  /** That of the request. */
  id: Count;
  /** The host said no, for this reason. */
  refused?: string;
  /** The driver could not put the request to the host. This ends the check without a verdict. */
  error?: string;
  /** For `spawn`: the host's own id of the agent. */
  agent?: Id;
  /** For `spawn` and `send`: the host's own id of the prompt. */
  turn?: Id;
  /** For `status`: whether the host shows the agent as having a worker. */
  alive?: boolean;
  /** For `status`: one entry for each turn of the request, in its order. */
  turns?: TurnStatus[];
}
