import type { Socket } from "node:net";
import { type ClientLine, readLines } from "./wire.js";

/** Enough that a client which does read is not held up by an ordinary answer. */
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
      // By then an answer that was at hand is written. It is the same turn of the loop, so calls still share a commit.
      queueMicrotask(() => process.nextTick(serve));
    }
  };
  readLines<ClientLine>(socket, (line) => {
    waiting.push(line);
    if (!busy) serve();
  });
}
