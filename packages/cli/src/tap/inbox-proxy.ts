import { createServer, type Socket } from "node:net";
import { InboxSocket, InputError } from "@turnwire/conformance/internal";
import { listenOnInbox } from "@turnwire/runtime/internal";
import { relay } from "./relay.js";
import type { TranscriptFile } from "./transcript-file.js";

/** The tap's end of an inbox. */
export interface InboxProxy {
  /** Resolves once the events on the newest connection have ended, and have been passed on. */
  drained(): Promise<void>;
  /** Whether the host has yet to read some of the events. */
  behind(): boolean;
  close(): void;
}

/** Listens where the host will connect, and joins each connection to the worker's own socket, in both directions. */
export async function proxyInbox(outer: string, inner: string, file: TranscriptFile): Promise<InboxProxy> {
  let newest: Socket | undefined;
  let drained = Promise.resolve();
  const server = createServer({ allowHalfOpen: true }, (host) => {
    const worker = new InboxSocket().connect(inner);
    host.on("error", () => worker.destroy());
    // A worker that exits with a command unread resets the connection, after its last events.
    let connected = false;
    worker.on("error", () => connected || host.destroy());
    // A host may try before the worker is ready. It then finds the connection closed, and tries again.
    worker.on("connect", async () => {
      connected = true;
      newest = host;
      file.os({ event: "connect" });
      drained = relay(worker, host, "worker", file).then(() => new Promise((resolve) => host.end(resolve)));
      await relay(host, worker, "host", file);
      if (newest === host) file.os({ event: "disconnect" });
      worker.end();
    });
  });
  await listenOnInbox(server, outer).catch((error: Error) => {
    throw new InputError(error.message);
  });
  return {
    drained: () => drained,
    behind: () => newest !== undefined && !newest.destroyed && newest.writableLength > 0,
    close: () => void server.close(),
  };
}
