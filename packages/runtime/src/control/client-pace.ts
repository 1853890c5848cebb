import type { Socket } from "node:net";
import { type ClientLine, readLines } from "./wire.js";

/**
 * The limit on a client's unread answers. It is large enough that an ordinary answer never delays a client that reads.
 */
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;

/** Takes a client's calls only while it reads their answers, so that one which doesn't can't fill the host's memory. */
export function readAtClientsPace(socket: Socket, take: (line: ClientLine) => void): void {
  const waiting: ClientLine[] = [];
  let busy = false;
  const serve = (): void => {
    const isBehind = socket.writableLength > MAX_UNREAD_BYTES;
    const line = isBehind || socket.destroyed ? undefined : waiting.shift();
    busy = isBehind || line !== undefined;
    if (isBehind) {
      socket.pause().once("drain", () => {
        socket.resume();
        serve();
      });
    } else if (line !== undefined) {
      take(line);
      // Take the next call after a ready answer has been written. That is still the same turn of the event loop, so the
      // calls share one commit.
      queueMicrotask(() => process.nextTick(serve));
    }
  };
  readLines<ClientLine>(socket, (line) => {
    waiting.push(line);
    if (!busy) serve();
  });
}
