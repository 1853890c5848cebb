import { type Agent, HostError, type HostEvent } from "@turnwire/runtime";
import type { CommandClient } from "@turnwire/runtime/internal";

/**
 * Reads the events of one turn from an agent's log, and those of the notice turns that its tasks cause. It keeps its
 * place when one host replaces another.
 */
export class TurnLog {
  /** The command id of the last followed turn that has ended. */
  last: string | undefined;
  /** Whether the agent has tasks, whose outcomes may bring it further turns. */
  hasTasks = false;
  readonly #commandId: string;
  readonly #followed: Set<string>;
  #after: number | undefined;
  #begun: boolean;

  /** With `isNew` the agent has no past, so all of its log belongs to this turn. */
  constructor(commandId: string, isNew: boolean) {
    this.#commandId = commandId;
    this.#followed = new Set([commandId]);
    this.#begun = isNew;
  }

  /** Call it before the prompt is sent, so that the agent's past needn't be read. */
  async skipPast(host: CommandClient, agent: Agent): Promise<void> {
    if (this.#begun || this.#after !== undefined) return;
    const after = await host.cursorBefore(agent.id, this.#commandId);
    this.hasTasks = (await host.list({ parent: agent.id, limit: 1 })).length > 0;
    this.#after = after;
  }

  async *read(agent: Agent): AsyncIterable<HostEvent> {
    if (this.last === undefined) yield* this.#take(agent, {}, () => this.last !== undefined);
    if (this.last === undefined)
      throw new HostError("host_closed", "The host closed before all of the output was read.");
    if (!this.hasTasks) return;
    const over = new AbortController();
    const settled = agent.settled().finally(() => over.abort());
    settled.catch(() => {});
    try {
      yield* this.#take(agent, { signal: over.signal });
    } catch (error) {
      if (!over.signal.aborted) throw error;
    }
    await settled;
    yield* this.#take(agent, { follow: false });
  }

  async *#take(agent: Agent, options: object, isDone = (): boolean => false): AsyncIterable<HostEvent> {
    for await (const event of agent.events({ after: this.#after, ...options })) {
      this.#after = event.cursor;
      if (event.type === "turn.queued" && event.notice && this.last !== undefined) this.#followed.add(event.commandId);
      const commandId = "commandId" in event ? event.commandId : undefined;
      const isFollowed = commandId !== undefined && this.#followed.has(commandId);
      this.#begun ||= isFollowed;
      this.hasTasks ||= event.type === "task.created" || event.type === "task.continued";
      if (event.type === "turn.ended" && isFollowed) this.last = commandId;
      if (commandId === undefined ? this.#begun : isFollowed) yield event;
      if (isDone()) return;
    }
  }
}
