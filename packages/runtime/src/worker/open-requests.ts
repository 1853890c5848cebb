import {
  decode,
  encode,
  MAX_LINE_BYTES,
  type RequestPayloads,
  type RequestReply,
  type RequestType,
  validate,
} from "@turnwire/protocol";
import { Refusal } from "../base/refusal.js";

/** The limit on a request's payload leaves room in the line for the rest of the message. */
const MAX_PAYLOAD_BYTES = MAX_LINE_BYTES - 64 * 1024;

/** How requests reach the host. */
export interface RequestPort {
  /** Gives the request's id. With an id, it sends the request under that one. */
  request(type: RequestType, payload: object, id?: string): string;
  acknowledge(id: string): void;
}

interface OpenRequest {
  type: RequestType;
  payload: object;
  /** The caller has a signal of its own, such as a timeout, which only this process can notice. */
  isAbortable: boolean;
  /** Passes the reply to the caller. It is undefined once the caller has stopped waiting. */
  settle: ((reply: RequestReply) => void) | undefined;
  reject(reason: unknown): void;
}

/** The requests of one turn that have no reply yet. */
export class OpenRequests {
  readonly #port: RequestPort;
  readonly #open = new Map<string, OpenRequest>();
  readonly #watchers: (() => void)[] = [];

  constructor(port: RequestPort) {
    this.#port = port;
  }

  has(type: RequestType): boolean {
    for (const open of this.#open.values()) if (open.type === type) return true;
    return false;
  }

  isOpen(id: string): boolean {
    return this.#open.has(id);
  }

  /** The payload of an open request, if it is of this type. */
  payloadOf<Type extends RequestType>(id: string, type: Type): RequestPayloads[Type] | undefined {
    const open = this.#open.get(id);
    return open?.type === type ? (open.payload as RequestPayloads[Type]) : undefined;
  }

  /** Settles at the next reply, or when the turn closes. */
  changed(): Promise<void> {
    return new Promise((resolve) => this.#watchers.push(resolve));
  }

  /** The ids of the open requests, if each is one that waits for a person or for tasks. Otherwise it is empty. */
  longWaits(): string[] {
    const isLong = ({ type, isAbortable }: OpenRequest): boolean =>
      (type === "task.wait" || type === "approval.request") && !isAbortable;
    return [...this.#open.values()].every(isLong) ? [...this.#open.keys()] : [];
  }

  send(type: RequestType, given: object, signal: AbortSignal | undefined, requestId?: string): Promise<object> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // The payload is copied, so that the request is the same if it has to be sent again.
      const payload = asRead(type, given);
      // A model's mistake must not make its worker break the protocol.
      const checked = validate(type, payload);
      if (!checked.ok) throw new Refusal("invalid_request", `${type}: ${checked.message}.`);
      const abort = (): void => open.reject(signal?.reason);
      const open: OpenRequest = {
        type,
        payload,
        isAbortable: signal !== undefined,
        settle: ({ request_id: id, result, error }) => {
          if (error !== undefined) return open.reject(new Refusal(error.code, error.message));
          signal?.removeEventListener("abort", abort);
          if ((result as { outcomes?: unknown[] }).outcomes?.length) this.#port.acknowledge(id);
          resolve(result as object);
        },
        reject(reason) {
          signal?.removeEventListener("abort", abort);
          open.settle = undefined;
          reject(reason);
        },
      };
      signal?.addEventListener("abort", abort);
      this.#open.set(this.#port.request(type, payload, requestId), open);
    });
  }

  reply(reply: RequestReply): void {
    const open = this.#open.get(reply.request_id);
    this.#open.delete(reply.request_id);
    open?.settle?.(reply);
    for (const wake of this.#watchers.splice(0)) wake();
  }

  sendAgain(): void {
    for (const [id, { type, payload }] of this.#open) this.#port.request(type, payload, id);
  }

  close(reason: unknown): void {
    for (const open of this.#open.values()) open.reject(reason);
    this.#open.clear();
    for (const wake of this.#watchers.splice(0)) wake();
  }
}

/** The payload as the host will read it. A line that the host would drop would leave its turn waiting for ever. */
function asRead(type: RequestType, payload: object): object {
  const text = encode({ version: 1, type, payload });
  if (Buffer.byteLength(text) > MAX_PAYLOAD_BYTES) {
    throw new Refusal("request_too_large", "A request may have 16 MiB. Put the bulk in a file, and name the file.");
  }
  const decoded = decode({ text });
  if (decoded.kind === "invalid") throw new Refusal("invalid_request", `The request can't be sent: ${decoded.reason}.`);
  return JSON.parse(text).payload;
}
