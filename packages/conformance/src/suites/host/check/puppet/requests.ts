import { setTimeout as sleep } from "node:timers/promises";
import { isCount, type RequestType, type Usage } from "@turnwire/protocol";
import { type Fields, fieldsOf } from "../../../../base/json.js";
import type { OutputLine } from "./lines.js";
import type { PlannedRequest } from "./plan.js";
import type { EventWriter } from "./writer.js";

/** How long a canceled turn waits for the reply to its last request. It is short, because a host needn't answer. */
const LAST_REPLY_MS = 300;

/** The requests, steers and tokens of one turn, from its acknowledgement to its result. */
export class TurnRequests {
  /** A request to send when the turn is canceled, as if the two had crossed. */
  onCancel: PlannedRequest | undefined;
  /** Where a resumable turn keeps its requests for the next puppet. */
  #kept: Map<string, PlannedRequest> | undefined;
  readonly #writer: EventWriter;
  readonly #turnId: string;
  readonly #open = new Map<string, { request: PlannedRequest; line: OutputLine; answered(): void }>();
  readonly #steers = new Set<string>();
  #budget: number | undefined;
  readonly #metered: boolean;
  #used = 0;
  #closed = false;

  constructor(writer: EventWriter, turnId: string, { token_budget: budget, token_ceiling: ceiling }: Fields) {
    this.#metered = ceiling !== undefined;
    this.#writer = writer;
    this.#turnId = turnId;
    this.#budget = isCount(budget) ? budget : undefined;
  }

  /** The types of the requests that have had no reply. */
  get awaited(): RequestType[] {
    return [...this.#open.values()].map(({ request }) => request.type);
  }

  /** Uses tokens, but half of what is left at most, so that the turn stays within its budget and has some to give. */
  spend(tokens: number): void {
    this.#used += Math.max(0, Math.min(tokens, Math.floor(((this.#budget ?? Infinity) - this.#used) / 2)));
    if (this.#metered) void this.ask({ type: "usage.report", payload: {} });
  }

  /** Makes the turn resumable, and sends again what its earlier puppets have asked. */
  resumeFrom(kept: Map<string, PlannedRequest>): void {
    for (const [id, request] of kept) void this.ask(request, id);
    this.#kept = kept;
  }

  /** Sends a request. Resolves at the reply, which may never come. */
  ask(request: PlannedRequest, id = this.#writer.newId("r")): Promise<void> {
    const { type, payload, repeat } = request;
    this.#kept?.set(id, request);
    const usage = ["task.spawn", "task.send", "usage.report"].includes(type) ? this.#usage : undefined;
    const line = this.#writer.event(type, { ...payload, usage }, { message_id: id, turn_id: this.#turnId });
    void this.#writer.write(repeat === "at-once" ? [line, line] : [line]);
    if (this.#kept !== undefined && type === "task.wait") this.#tell("turn.waiting", { request_ids: [id] });
    return new Promise((answered) => this.#open.set(id, { request, line, answered }));
  }

  /** Resolves when the canceled turn may end. */
  async canceled(): Promise<void> {
    if (this.onCancel !== undefined) await Promise.race([this.ask(this.onCancel), sleep(LAST_REPLY_MS)]);
  }

  onReply({ request_id: id, result, token_budget: budget }: Fields): void {
    const open = this.#open.get(String(id));
    if (open === undefined || this.#closed) return;
    const { request, line, answered } = open;
    this.#open.delete(String(id));
    if (isCount(budget)) this.#budget = budget;
    const { outcomes } = fieldsOf(result);
    if (Array.isArray(outcomes) && outcomes.length > 0 && !request.unacknowledged)
      this.#tell("request.ack", { request_id: id });
    if (request.repeat === "after-reply") void this.#writer.write([line]);
    answered();
  }

  /** Returns whether the turn takes a steer. It rejects a notice that crosses a wait. */
  onSteer(id: string, turnId: unknown, { outcomes }: Fields): boolean {
    if (this.#steers.has(id)) return true;
    const withdrawn = Array.isArray(outcomes) && this.awaited.includes("task.wait");
    if (this.#closed || withdrawn || (turnId && turnId !== this.#turnId)) return false;
    this.#steers.add(id);
    this.#tell("turn.steered", { command_id: id });
    return true;
  }

  /** Stops taking replies and steers, and returns what the turn has used. */
  close(): Usage {
    this.#closed = true;
    return this.#usage;
  }

  get #usage(): Usage {
    // The usage has both kinds of tokens, which catches a host that counts only one.
    const output = Math.floor(this.#used / 2);
    return { input_tokens: this.#used - output, output_tokens: output };
  }

  #tell(type: string, payload: object): void {
    void this.#writer.write([this.#writer.event(type, payload, { turn_id: this.#turnId })]);
  }
}
