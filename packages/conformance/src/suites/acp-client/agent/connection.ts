import type { Fields } from "../../../base/json.js";
import { type Id, notification, request } from "../../acp/messages.js";
import type { AgentIo, OutputLine } from "./agent-io.js";

/** How a line is written. */
export interface Delivery {
  readonly split?: boolean | undefined;
  /** The line is kept back until another is written. */
  readonly joined?: boolean | undefined;
}

/** The client's answer to a request. */
export type Answer = { result: unknown } | { error: Fields };

/** The writing half of a scripted agent's connection, and the requests that wait for the client. */
export class Connection {
  readonly io: AgentIo;
  readonly #held: OutputLine[] = [];
  readonly #awaited = new Map<Id, (answer: Answer) => void>();
  #nextId = 0;
  #written: Promise<void> = Promise.resolve();

  constructor(io: AgentIo) {
    this.io = io;
  }

  /** Writes a line after those that were sent before it. */
  send(text: string, { split = false, joined = false }: Delivery = {}): Promise<void> {
    this.#held.push({ text, split });
    return joined ? this.#written : this.flush();
  }

  /** Resolves once every line has been written, including those that were kept back. */
  flush(): Promise<void> {
    const lines = this.#held.splice(0);
    if (lines.length > 0) this.#written = this.#written.then(() => this.io.write(lines));
    return this.#written;
  }

  notify(method: string, params: object, delivery?: Delivery): Promise<void> {
    return this.send(notification(method, params), delivery);
  }

  /** A request is never kept back, because the agent waits for its answer. */
  request(method: string, params: object, { id, split }: Delivery & { id?: Id | undefined } = {}): Promise<Answer> {
    const ownId = id ?? this.#nextId++;
    void this.send(request(ownId, method, params), { split });
    return new Promise((resolve) => this.#awaited.set(ownId, resolve));
  }

  answered(id: Id, answer: Answer): void {
    this.#awaited.get(id)?.(answer);
    this.#awaited.delete(id);
  }
}
