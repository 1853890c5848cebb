import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import type { Approval } from "../../base/values.js";
import { decisionOf, formOf } from "./forms.js";
import type { HostConnection } from "./host-connection.js";

/** A longer request doesn't fit in a dialog, and nobody should approve what was cut off. */
const MAX_FORM_UNITS = 20_000;

/**
 * How a form reaches the client's user. Up to the revision 2025-11-25 the server sends it as a request. From
 * 2026-07-28 it is the result of a call, which the client repeats with the answer.
 */
export type FormChannel =
  | { kind: "none" }
  | { kind: "result" }
  | { kind: "request"; send(form: ElicitRequestFormParams, signal: AbortSignal): Promise<ElicitResult> };

interface TrackedApproval {
  approval: Approval;
  /**
   * `due` while its form needs a call's result to carry it, `asking` while the user has the form, and `untold` until
   * the model has been told that the user must answer elsewhere.
   */
  state: "due" | "asking" | "untold" | "told";
  withdraw: AbortController;
}

/** Puts pending approvals to the client's user, each once. The model gets no tool with which to decide them. */
export class Approvals {
  channel: FormChannel = { kind: "none" };
  readonly #connection: HostConnection;
  readonly #seen = new Map<string, TrackedApproval>();

  constructor(connection: HostConnection) {
    this.#connection = connection;
  }

  /** Records the pending approvals. Returns true if one of them can only reach the user in the result of a call. */
  update(pending: readonly Approval[]): boolean {
    for (const [id, { withdraw }] of this.#seen) {
      if (pending.some((approval) => approval.id === id)) continue;
      withdraw.abort();
      this.#seen.delete(id);
    }
    for (const approval of pending) if (!this.#seen.has(approval.id)) this.#add(approval);
    return [...this.#seen.values()].some(({ state }) => state === "untold" || state === "due");
  }

  /** Gives those of `pending` that the model should be told of, and notes that it has been. */
  tell(pending: readonly Approval[]): Approval[] {
    for (const seen of this.#seen.values()) if (seen.state === "untold") seen.state = "told";
    return pending.filter(({ id }) => this.#seen.get(id)?.state !== "due");
  }

  /** The forms that the next result should carry, by the approval's id. */
  dueForms(): [string, ElicitRequestFormParams][] {
    return [...this.#seen].flatMap(([id, { approval, state }]) => (state === "due" ? [[id, formOf(approval)]] : []));
  }

  /** Takes the answer to a form that a result has carried. */
  async answer(id: string, answer: ElicitResult): Promise<void> {
    const seen = this.#seen.get(id);
    if (seen?.state === "due") await this.#decide(seen, Promise.resolve(answer));
  }

  #add(approval: Approval): void {
    const seen: TrackedApproval = { approval, state: "untold", withdraw: new AbortController() };
    this.#seen.set(approval.id, seen);
    const form = formOf(approval);
    if (approval.paused !== undefined || form.message.length > MAX_FORM_UNITS) return;
    if (this.channel.kind === "result") seen.state = "due";
    if (this.channel.kind === "request") void this.#decide(seen, this.channel.send(form, seen.withdraw.signal));
  }

  async #decide(seen: TrackedApproval, answer: Promise<ElicitResult>): Promise<void> {
    const { id, request } = seen.approval;
    seen.state = "asking";
    try {
      const decision = decisionOf(request, await answer);
      if (decision !== undefined) return await this.#connection.retrying(({ host }) => host.decide(id, decision));
    } catch (error) {
      if (!seen.withdraw.signal.aborted) console.error(`turnwire mcp: ${id} was not decided: ${error}`);
    }
    seen.state = "untold";
  }
}
