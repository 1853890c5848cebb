import { setMaxListeners } from "node:events";
import type { ToolFinished, ToolStarted, TurnPolicy } from "@turnwire/protocol";
import { denial, Refusal } from "../base/refusal.js";
import type { Tool } from "../delegation/delegation.js";
import { describe } from "./describe.js";
import { firstBytes } from "./output.js";
import type { ToolOptions } from "./turn.js";

export const DEFAULT_TOOL_CONCURRENCY = 8;
/** The events show a call to whoever watches. The tool and the model get the whole of it. */
const MAX_SHOWN_BYTES = 64 * 1024;

/** Receives the start and the end of each tool call. */
export interface ToolPort {
  started(call: ToolStarted): void;
  finished(call: ToolFinished): void;
  /** Gives a promise while the turn is past its budget and the host may yet raise that. */
  budgetKnown(): Promise<void> | undefined;
}

/** The tool calls of one turn, under its policy. */
export class ToolCalls {
  readonly #policy: TurnPolicy;
  readonly #signal: AbortSignal;
  readonly #port: ToolPort;
  readonly #waiting = new Set<() => void>();
  /** The names of the coordinator tools that are disabled. The handler's own tools may have them. */
  readonly #reusableNames = new Set<string>();
  #running = 0;
  #calls = 0;

  constructor(policy: TurnPolicy, signal: AbortSignal, port: ToolPort) {
    this.#policy = policy;
    this.#signal = signal;
    this.#port = port;
    // Each running call may listen to the signal, and Node takes more than ten listeners for a leak.
    setMaxListeners(0, signal);
    signal.addEventListener("abort", () => {
      for (const wake of this.#waiting) wake();
    });
  }

  async call<Value>(name: string, run: () => Value | Promise<Value>, options: ToolOptions = {}): Promise<Value> {
    if (typeof name !== "string" || typeof run !== "function") {
      throw new TypeError("turn.tool takes the tool's name, and a function that runs it.");
    }
    if (this.#isDenied(name))
      throw new Refusal("tool_denied", denial(name, !this.#policy.disabled_tools?.includes(name)));
    const budgetKnown = this.#port.budgetKnown();
    if (budgetKnown !== undefined) await budgetKnown;
    this.#signal.throwIfAborted();
    // A call that ends hands its place to the next, so the count only rises when there is room.
    if (this.#running < (this.#policy.max_tool_concurrency ?? DEFAULT_TOOL_CONCURRENCY)) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.add(resolve));
    this.#signal.throwIfAborted();
    const id = options.id || `call-${++this.#calls}`;
    this.#port.started({ id, name, args: shown(options.args ?? {}) });
    try {
      const value = await run();
      this.#port.finished({ id, is_error: false, content: shown(value) });
      return value;
    } catch (error) {
      this.#port.finished({ id, is_error: true, content: describe(error) });
      throw error;
    } finally {
      this.#passOn();
    }
  }

  /** Returns the tools that the policy allows, each wrapped to run as a call of this turn. */
  bind(own: readonly Tool[], coordinatorTools: readonly Tool[]): Tool[] {
    const offered = coordinatorTools.filter(({ name }) => !this.#policy.denied_tools?.includes(name));
    for (const { name } of own) {
      const isCoordinatorTool = coordinatorTools.some((tool) => tool.name === name);
      if (isCoordinatorTool && this.#policy.disabled_tools?.includes(name)) this.#reusableNames.add(name);
    }
    const tools = [...own, ...offered];
    const names = new Set<string>();
    for (const { name } of tools) {
      if (names.has(name))
        throw new Refusal("duplicate_tool", `Two tools are named ${JSON.stringify(name)}. Rename one.`);
      names.add(name);
    }
    return tools
      .filter(({ name }) => !this.#isDenied(name))
      .map((tool) => ({
        ...tool,
        run: (args, { id, signal } = {}) =>
          this.call(tool.name, () => tool.run(args, { id, signal: this.#alsoEndingWith(signal) }), { id, args }),
      }));
  }

  #alsoEndingWith(signal: AbortSignal | undefined): AbortSignal {
    return signal === undefined || signal === this.#signal ? this.#signal : AbortSignal.any([signal, this.#signal]);
  }

  #isDenied(name: string): boolean {
    return !this.#reusableNames.has(name) && (this.#policy.denied_tools?.includes(name) ?? false);
  }

  #passOn(): void {
    const [next] = this.#waiting;
    if (next === undefined) this.#running--;
    else this.#waiting.delete(next);
    next?.();
  }
}

function shown(value: unknown): unknown {
  try {
    const text = JSON.stringify(value) ?? "null";
    const start = firstBytes(text, MAX_SHOWN_BYTES);
    // A value that may nest too deeply is shown as text, because the host drops a line that nests too deeply.
    const plain = start.length === text.length && (text.match(/[[{]/g)?.length ?? 0) < 250;
    return plain ? JSON.parse(text) : start;
  } catch {
    return "A value that is not JSON.";
  }
}
