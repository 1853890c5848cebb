import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Approval } from "../../api/values.js";
import { decisionOf, formOf } from "./forms.js";
import type { Link } from "./link.js";

/** A person may take as long as they like, and this is the longest that a timer can wait. */
const FORM_MS = 2 ** 31 - 1;
/** A longer request doesn't fit in a dialog, and nobody should approve what was cut off. */
const MAX_FORM_UNITS = 20_000;

interface Seen {
  /** `asking` while the user has a form, `untold` until the model has been told that the user must answer elsewhere. */
  state: "asking" | "untold" | "told";
  withdraw: AbortController;
}

/** Puts pending approvals to the client's user, each once. The model gets no tool with which to decide them. */
export class Approvals {
  readonly #server: Server;
  readonly #link: Link;
  readonly #seen = new Map<string, Seen>();

  constructor(server: Server, link: Link) {
    this.#server = server;
    this.#link = link;
  }

  /** Takes in all that are pending. True if one of them needs the model to tell the user of it. */
  update(pending: readonly Approval[]): boolean {
    for (const [id, { withdraw }] of this.#seen) {
      if (pending.some((approval) => approval.id === id)) continue;
      withdraw.abort();
      this.#seen.delete(id);
    }
    for (const approval of pending) {
      if (this.#seen.has(approval.id)) continue;
      const seen: Seen = { state: "asking", withdraw: new AbortController() };
      this.#seen.set(approval.id, seen);
      void this.#ask(approval, seen);
    }
    return [...this.#seen.values()].some(({ state }) => state === "untold");
  }

  /** The model has been told of those that were pending. */
  told(): void {
    for (const seen of this.#seen.values()) if (seen.state === "untold") seen.state = "told";
  }

  async #ask(approval: Approval, seen: Seen): Promise<void> {
    const form = formOf(approval);
    const canAsk = this.#server.getClientCapabilities()?.elicitation?.form !== undefined;
    try {
      if (canAsk && approval.paused === undefined && form.message.length <= MAX_FORM_UNITS) {
        const answer = await this.#server.elicitInput(form, { signal: seen.withdraw.signal, timeout: FORM_MS });
        const decision = decisionOf(approval.request, answer);
        if (decision !== undefined) return await this.#link.repeating(({ host }) => host.decide(approval.id, decision));
      }
    } catch (error) {
      if (!seen.withdraw.signal.aborted) console.error(`turnwire mcp: ${approval.id} was not decided: ${error}`);
    }
    seen.state = "untold";
  }
}
