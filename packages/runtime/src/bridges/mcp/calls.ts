import { setTimeout as sleep } from "node:timers/promises";
import { type TaskWait, validate } from "@turnwire/protocol";
import { HostError } from "../../base/errors.js";
import { toWire } from "../../base/wire-keys.js";
import type { Tool } from "../../delegation/delegation.js";
import { timerDelay } from "../../worker/launch.js";
import type { Approvals } from "./approvals.js";
import { isHostGone, type Link, type Root, runTool } from "./link.js";
import type { McpOptions } from "./options.js";
import { isLive, type WaitCall, Waits } from "./waits.js";

/** How often a call that waits looks for approvals and reports progress. */
const LOOK_MS = 1000;
/** Long enough for the call's own request to be among the approvals, and for most calls to need no look. */
const FIRST_LOOK_MS = 100;
const ASKS_A_PERSON = ["approve_plan", "ask_user_question"];

/** One call of a tool by the client. */
export interface Call extends Omit<WaitCall, "enough"> {
  progress(message: string): void;
}

/** Runs the tools so that none waits longer than a client does, and each wait can be taken up again. */
export class Calls {
  readonly waits = new Waits();
  readonly #link: Link;
  readonly #approvals: Approvals;
  readonly #options: McpOptions;

  constructor(link: Link, approvals: Approvals, options: McpOptions) {
    this.#link = link;
    this.#approvals = approvals;
    this.#options = options;
  }

  async run(tool: Tool, input: Record<string, unknown>, call: Call): Promise<object> {
    const root = await this.#link.fresh();
    if (ASKS_A_PERSON.includes(tool.name)) return this.#ask(tool.name, input, call);
    const wait = tool.name === "wait_for_task" ? waitOf(tool, input) : undefined;
    if (wait === undefined) return (await this.#once(root, tool.name, input)) as object;
    const found = await this.#attended(call, wait.timeout_ms, (enough) =>
      this.#link.repeating((current) => this.waits.wait(current, wait, { ...call, enough })),
    );
    if (found.pending.length === 0) return found;
    return { ...found, ...(await this.#whatNext("Call wait_for_task again for the pending tasks.")) };
  }

  async #once(root: Root, name: string, input: unknown): Promise<unknown> {
    try {
      return await runTool(root, name, input);
    } catch (error) {
      if (!isHostGone(error)) throw error;
      const message =
        "The host went away, and this call may have taken effect. See agent_task_list before you repeat it.";
      throw new HostError("host_closed", message);
    }
  }

  /** The host keeps the request, and the same one joins it or collects its decision. */
  #ask(name: string, input: unknown, call: Call): Promise<object> {
    return this.#attended(call, undefined, async (enough) => {
      try {
        return (await this.#link.repeating((root) => runTool(root, name, sorted(input), enough))) as object;
      } catch (error) {
        if (!enough.aborted || call.signal.aborted) throw error;
        return { action: "pending", ...(await this.#whatNext(`Call ${name} again with the same input.`)) };
      }
    });
  }

  /** Runs `work`, and aborts its signal once the client should have an answer. */
  async #attended<Value>(
    call: Call,
    timeoutMs: number | undefined,
    work: (enough: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const enough = new AbortController();
    const stop = (): void => enough.abort();
    const timer = setTimeout(stop, timerDelay(Math.min(timeoutMs ?? Infinity, this.#options.maxWaitMs)));
    const watch = async (): Promise<void> => {
      for (let ms = FIRST_LOOK_MS; ; ms = LOOK_MS) {
        await sleep(ms, undefined, { signal: enough.signal });
        if (await this.#link.repeating((root) => this.#look(root, call, enough.signal))) stop();
      }
    };
    call.signal.addEventListener("abort", stop);
    // The work meets a host's failure too, and reports it.
    watch().catch(() => {});
    try {
      call.signal.throwIfAborted();
      return await work(enough.signal);
    } finally {
      clearTimeout(timer);
      stop();
    }
  }

  /** True if the call should be answered now, since its user has no other way to learn of an approval. */
  async #look({ host, coordinator }: Root, call: Call, signal: AbortSignal): Promise<boolean> {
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
    const pending = await this.#link
      .repeating(({ host, coordinator }) => host.approvals({ agentId: coordinator.id }))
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

/** Undefined for input that the tool will refuse, which it should do without a wait. */
function waitOf({ inputSchema }: Tool, input: Record<string, unknown>): TaskWait | undefined {
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const checked = validate("task.wait", Object.fromEntries(given));
  const known = given.every(([key]) => Object.hasOwn(inputSchema.properties as object, key));
  return checked.ok && known ? checked.value : undefined;
}

/** A model that repeats a call may write its keys in another order. */
function sorted(input: unknown): unknown {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
  return JSON.parse(JSON.stringify(input), (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(byKey)) : value,
  );
}
