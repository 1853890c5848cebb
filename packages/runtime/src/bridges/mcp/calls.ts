import { setTimeout as sleep } from "node:timers/promises";
import { type TaskWait, validate } from "@turnwire/protocol";
import { HostError } from "../../base/errors.js";
import { toWire } from "../../base/wire-keys.js";
import type { Tool } from "../../delegation/delegation.js";
import { timerDelay } from "../../worker/launch.js";
import type { Approvals } from "./approvals.js";
import { type ConnectedCoordinator, type HostConnection, isHostGone, runTool } from "./host-connection.js";
import type { McpOptions } from "./options.js";
import { isLive, type WaitCall, Waits } from "./waits.js";

/** How often a waiting call polls for approvals and reports progress. */
const POLL_MS = 1000;
/** The first poll is late enough to find the call's own approval request. Most calls end before it. */
const FIRST_POLL_MS = 100;
const ASKS_A_PERSON = ["approve_plan", "ask_user_question"];

/** One call of a tool by the client. */
export interface McpToolCall extends Omit<WaitCall, "answerNow"> {
  progress(message: string): void;
}

/** Runs the tools so that none waits longer than a client does, and each wait can be taken up again. */
export class ToolCallRunner {
  readonly waits = new Waits();
  readonly #connection: HostConnection;
  readonly #approvals: Approvals;
  readonly #options: McpOptions;

  constructor(connection: HostConnection, approvals: Approvals, options: McpOptions) {
    this.#connection = connection;
    this.#approvals = approvals;
    this.#options = options;
  }

  async run(tool: Tool, input: Record<string, unknown>, call: McpToolCall): Promise<object> {
    const root = await this.#connection.fresh();
    if (ASKS_A_PERSON.includes(tool.name)) return this.#ask(tool.name, input, call);
    const wait = tool.name === "wait_for_task" ? waitOf(tool, input) : undefined;
    if (wait === undefined) return (await this.#once(root, tool.name, input)) as object;
    const found = await this.#withTimeLimit(call, wait.timeout_ms, (answerNow) =>
      this.#connection.retrying((current) => this.waits.wait(current, wait, { ...call, answerNow })),
    );
    if (found.pending.length === 0) return found;
    return { ...found, ...(await this.#whatNext("Call wait_for_task again for the pending tasks.")) };
  }

  async #once(root: ConnectedCoordinator, name: string, input: unknown): Promise<unknown> {
    try {
      return await runTool(root, name, input);
    } catch (error) {
      if (!isHostGone(error)) throw error;
      const message =
        "The host went away, and this call may have taken effect. See agent_task_list before you repeat it.";
      throw new HostError("host_closed", message);
    }
  }

  /**
   * Asks a person. The host keeps the request, so repeating the call waits for the same request or returns its
   * decision.
   */
  #ask(name: string, input: unknown, call: McpToolCall): Promise<object> {
    return this.#withTimeLimit(call, undefined, async (answerNow) => {
      try {
        return (await this.#connection.retrying((root) => runTool(root, name, sorted(input), answerNow))) as object;
      } catch (error) {
        if (!answerNow.aborted || call.signal.aborted) throw error;
        return { action: "pending", ...(await this.#whatNext(`Call ${name} again with the same input.`)) };
      }
    });
  }

  /** Runs `work`, and aborts its signal once the client should have an answer. */
  async #withTimeLimit<Value>(
    call: McpToolCall,
    timeoutMs: number | undefined,
    work: (answerNow: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const answerNow = new AbortController();
    const stop = (): void => answerNow.abort();
    const timer = setTimeout(stop, timerDelay(Math.min(timeoutMs ?? Infinity, this.#options.maxWaitMs)));
    const watch = async (): Promise<void> => {
      for (let ms = FIRST_POLL_MS; ; ms = POLL_MS) {
        await sleep(ms, undefined, { signal: answerNow.signal });
        if (await this.#connection.retrying((root) => this.#poll(root, call, answerNow.signal))) stop();
      }
    };
    call.signal.addEventListener("abort", stop);
    // If the host fails, `work` fails too and reports the error.
    watch().catch(() => {});
    try {
      call.signal.throwIfAborted();
      return await work(answerNow.signal);
    } finally {
      clearTimeout(timer);
      stop();
    }
  }

  /** True if the call should be answered now, since its user has no other way to learn of an approval. */
  async #poll({ host, coordinator }: ConnectedCoordinator, call: McpToolCall, signal: AbortSignal): Promise<boolean> {
    const [tasks, pending] = await Promise.all([
      coordinator.listTasks({ signal }),
      host.approvals({ agentId: coordinator.id, signal }),
    ]);
    const live = tasks.filter(isLive).map(({ taskId, status }) => `${taskId} is ${status}.`);
    call.progress([...pending.map(({ agentId }) => `${agentId} needs a decision.`), ...live].slice(0, 10).join(" "));
    return this.#approvals.update(pending);
  }

  async #whatNext(resume: string): Promise<object> {
    // Outcomes may have been taken by now, and a failure here must not lose them.
    const pending = await this.#connection
      .retrying(({ host, coordinator }) => host.approvals({ agentId: coordinator.id }))
      .catch(() => []);
    if (pending.length > 0) this.#approvals.update(pending);
    const told = this.#approvals.tell(pending);
    if (told.length === 0) return { next: resume };
    return {
      approvals: toWire(told.map(({ id, agentId, request }) => ({ id, agentId, request }))),
      next: `These approvals are the user's to decide, and not yours. Tell the user to run: ${this.#options.approveCommand}\n${resume}`,
    };
  }
}

/** Parses the input of `wait_for_task`. Returns undefined for invalid input, which the tool then refuses at once. */
function waitOf({ inputSchema }: Tool, input: Record<string, unknown>): TaskWait | undefined {
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const checked = validate("task.wait", Object.fromEntries(given));
  const known = given.every(([key]) => Object.hasOwn(inputSchema.properties as object, key));
  return checked.ok && known ? checked.value : undefined;
}

/** Sorts the keys of the input, because a model that repeats a call may write them in another order. */
function sorted(input: unknown): unknown {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
  return JSON.parse(JSON.stringify(input), (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(byKey)) : value,
  );
}
