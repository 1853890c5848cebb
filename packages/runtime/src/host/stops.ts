import { isWorktreeDue } from "../core/agent/scheduling.js";
import type { StoppingWorker } from "../core/tree/caller-requests.js";
import type { Loop } from "./loop.js";

/** Stores a stop, and then waits until its workers and their worktrees have gone. */
export class Stops {
  readonly #loop: Loop;
  /** This has one entry for each `stopSession` call that is in progress. */
  readonly #underWay = new Set<{ session: string }>();

  constructor(loop: Loop) {
    this.#loop = loop;
  }

  isStopping(session: string): boolean {
    for (const each of this.#underWay) if (each.session === session) return true;
    return false;
  }

  async agent(id: string, signal: AbortSignal | undefined): Promise<void> {
    await this.#gone(await this.#loop.request((transaction) => transaction.stop(id), signal), signal);
  }

  /** Resolves to the ids of the session's agents. */
  async session(session: string): Promise<string[]> {
    const mark = { session };
    try {
      const { ids, going } = await this.#loop.request((transaction) => {
        // Mark the session inside the transaction, so that a prompt which came before the stop is canceled instead of
        // refused.
        this.#underWay.add(mark);
        return transaction.stopSession(session);
      });
      await this.#gone(going, undefined);
      return ids;
    } finally {
      this.#underWay.delete(mark);
    }
  }

  async #gone(going: StoppingWorker[], signal: AbortSignal | undefined): Promise<void> {
    const states = this.#loop.supervisor.view.inMemory();
    for (const { id, epoch } of going) {
      const isThere = (record = states.get(id)?.record): boolean =>
        record?.epoch === epoch && (record.launch !== undefined || isWorktreeDue(record));
      while (isThere()) await this.#loop.changed(id, signal);
    }
  }
}
