import { LineSplitter } from "@turnwire/protocol";
import { EventStream, FULL } from "./event-stream.js";
import type { Session } from "./session.js";

/** As a pipe does, the channel holds a little, and then makes the writer wait. */
const CHANNEL_BYTES = 256 * 1024;

/** Serves a session to the host that started this thread. `workerData` counts the bytes that it hasn't read. */
export async function serveThread(create: (events: EventStream, onExit: () => void) => Session): Promise<void> {
  // A worker that is a process doesn't pay for loading this.
  const { parentPort: port, workerData } = await import("node:worker_threads");
  if (port === null) throw new Error("TURNWIRE_THREAD is set, but this is no thread. Unset it.");
  const unread: Int32Array = workerData;
  const events = new EventStream((bytes) => {
    if (Atomics.load(unread, 0) > CHANNEL_BYTES) return FULL;
    Atomics.add(unread, 0, bytes.length);
    // A small Buffer is a view of a shared pool, all of which would be copied.
    port.postMessage(new Uint8Array(bytes));
    return bytes.length;
  });
  await new Promise<void>((onExit) => {
    const session = create(events, onExit).open();
    const splitter = new LineSplitter();
    port.on("message", (text: string) => {
      for (const frame of splitter.push(Buffer.from(text))) session.receive(frame);
    });
  });
  await events.drained();
}
