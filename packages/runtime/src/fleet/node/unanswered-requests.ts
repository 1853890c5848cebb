import { decode, encode, type Frame, type Message, REQUEST_CAPABILITIES } from "@turnwire/protocol";

const TYPES_OF_INTEREST = [...Object.keys(REQUEST_CAPABILITIES), "request.reply", "turn.result"];
/** The node parses only the lines that match, so that it spends no time on a turn's deltas. */
const OF_INTEREST = new RegExp(`"(?:${TYPES_OF_INTEREST.join("|").replaceAll(".", "\\.")})"`);
/** The node needs its own limit on open requests, because there may be no host to stop a worker that floods. */
const MAX_KEPT = 10_000;

/**
 * The requests of a worker's turn that have no reply yet. A reply can die with its host. On one machine the worker
 * then gets a new connection, and asks again. On a node it notices nothing, so the node asks for it.
 */
export class UnansweredRequests {
  readonly #requests = new Map<unknown, Message>();

  /** Whether the turn waits for its tasks or for a person. */
  get isWaiting(): boolean {
    for (const { type } of this.#requests.values())
      if (type === "task.wait" || type === "approval.request") return true;
    return false;
  }

  /** Takes a line from either side. Returns whether it is a turn's result. */
  note(frame: Frame): boolean {
    const decoded = OF_INTEREST.test(frame.text) ? decode(frame) : undefined;
    if (decoded?.kind !== "message") return false;
    const { type, message_id: id, payload } = decoded.message;
    if (type === "turn.result") this.#requests.clear();
    else if (type === "request.reply") this.#requests.delete((payload as { request_id?: unknown })?.request_id);
    else if (Object.hasOwn(REQUEST_CAPABILITIES, type) && this.#requests.size < MAX_KEPT)
      this.#requests.set(id, decoded.message);
    return type === "turn.result";
  }

  /** Returns the open requests to send again. They have no `seq`, or the host would drop them as duplicates. */
  again(): Frame[] {
    return [...this.#requests.values()].map((message) => ({ text: encode({ ...message, seq: undefined }).trimEnd() }));
  }
}
