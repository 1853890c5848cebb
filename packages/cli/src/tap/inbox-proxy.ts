import { once } from "node:events";
import { chmodSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { causeOf, InputError } from "@turnwire/conformance/internal";
import { relay } from "./relay.js";
import type { TranscriptFile } from "./transcript-file.js";

/** Listens where the host will connect, and joins each connection to the worker's own socket. Resolves to `close`. */
export async function proxyInbox(outer: string, inner: string, file: TranscriptFile): Promise<() => void> {
  let newest: Socket | undefined;
  const server = createServer({ allowHalfOpen: true }, (host) => {
    const worker = connect(inner);
    host.on("error", () => worker.destroy());
    worker.on("error", () => host.destroy());
    // A host may try before the worker is ready. It then finds the connection closed, and tries again.
    worker.on("connect", async () => {
      newest = host;
      file.os({ event: "connect" });
      void relay(worker, host, "worker", file).then(() => host.end());
      await relay(host, worker, "host", file);
      if (newest === host) file.os({ event: "disconnect" });
      worker.end();
    });
  });
  try {
    await once(server.listen(outer), "listening");
    if (process.platform !== "win32") chmodSync(outer, 0o600);
  } catch (error) {
    throw new InputError(`Can't listen on the inbox ${outer}: ${causeOf(error)}.`);
  }
  return () => void server.close();
}
