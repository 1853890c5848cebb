import type { TaskOutcome } from "../base/delegation-values.js";
import type { Secrets } from "../base/secrets.js";
import type { Delegation, Tool } from "../delegation/delegation.js";

/** What the events show of a tool call. */
export interface ToolOptions {
  /** Default: a new one. */
  id?: string;
  args?: unknown;
}

/** One prompt and the means to answer it. Once the turn is canceled or has ended, its output goes nowhere. */
export interface Turn extends Delegation {
  readonly id: string;
  /** The id under which the host sent the prompt. A retry has the same one. */
  readonly commandId: string;
  readonly agentId: string;
  readonly prompt: string;
  /** The `config` of the launch settings. */
  readonly config: unknown;
  /** A directory that belongs to this agent, if the host gave one. */
  readonly stateDir: string | undefined;
  /** Where to work. A thread or an in-process handler must pass it on, since it shares the host's directory. */
  readonly cwd: string;
  /** The values that the host has named as secret. Mask what you send to a model or write to files of your own. */
  readonly secrets: Secrets;
  /** If the prompt is a notice that tasks have ended, their outcomes. */
  readonly outcomes: readonly TaskOutcome[];
  /** What the host has set for this turn. */
  readonly policy: {
    /** Add it to the operator's instructions, which always stay. */
    readonly persona: string | undefined;
    readonly deniedTools: readonly string[];
    readonly maxToolConcurrency: number;
    /** Undefined without a budget. */
    tokensLeft(): number | undefined;
  };
  /**
   * Aborted when the turn is canceled, the worker stops, or the handler has returned. `signal.reason.cause` is the
   * cause of a cancel, such as `user` or `budget`.
   */
  readonly signal: AbortSignal;
  /** Streams text and adds it to the output. Await it to go no faster than the host reads. It never rejects. */
  say(text: string): Promise<void>;
  /** Tells the host that work goes on, without adding to the output. */
  progress(activity: string): Promise<void>;
  /** Await it before each model call. It marks a nested turn, and rejects once the turn is canceled or past its budget. */
  beginModelCall(): Promise<void>;
  /** Call it after each model call. It adds to the turn's usage, and cancels a turn that is past its budget. */
  addUsage(usage: { inputTokens: number; outputTokens: number }): void;
  /** Runs a tool under the policy, and reports the call. A denied one rejects with the code `tool_denied`, unrun. */
  tool<Value>(name: string, run: () => Value | Promise<Value>, options?: ToolOptions): Promise<Value>;
  /** What to offer a model: these and the coordinator tools, less the denied ones, each running through `tool`. */
  tools(own?: readonly Tool[]): Tool[];
  /** Further instructions for this turn. The host learns which were taken, and the rest are rejected. */
  readonly steering: {
    /** Takes those that are waiting, in order. Call it between model calls. */
    take(): string[];
    /** Waits for the next one. Resolves to undefined once the turn is canceled or over. */
    next(): Promise<string | undefined>;
  };
  /** One JSON value that the agent keeps between turns. With a `stateDir`, it survives a restart. */
  readonly state: {
    /** A copy of the value, or undefined if none was set. */
    get(): unknown;
    /** Returns once the value is on the disk. Throws after the turn has ended. */
    set(value: unknown): void;
  };
}

/** Does one turn's work. Throwing fails the turn. A string that it returns is added to the output, and other JSON is the value. */
export type Handler = (turn: Turn) => unknown;
