/** One prompt and the means to answer it. Once the turn is canceled or has ended, its output goes nowhere. */
export interface Turn {
  readonly id: string;
  /** The id under which the host sent the prompt. A retry has the same one. */
  readonly commandId: string;
  readonly agentId: string;
  readonly prompt: string;
  /** The `config` of the launch settings. */
  readonly config: unknown;
  /** A directory that belongs to this agent, if the host gave one. */
  readonly stateDir: string | undefined;
  /** Aborted when the turn is canceled, the worker stops, or the handler has returned. */
  readonly signal: AbortSignal;
  /** Streams text and adds it to the output. Await it to go no faster than the host reads. It never rejects. */
  say(text: string): Promise<void>;
  /** Tells the host that work goes on, without adding to the output. */
  progress(activity: string): Promise<void>;
  /** Adds to the tokens that the result reports. */
  addUsage(usage: { inputTokens: number; outputTokens: number }): void;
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

/** Does one turn's work. Throwing fails the turn. A string that it returns is added to the output. */
export type Handler = (turn: Turn) => unknown;
