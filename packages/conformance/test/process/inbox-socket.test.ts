import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { InboxSocket } from "../../src/process/inbox-socket.js";
import { scratch } from "../support.js";

test("a command that crosses the worker's exit loses none of its last events", async () => {
  const path = join(scratch(), "s");
  const server = createServer().listen(path);
  onTestFinished(() => void server.close());
  const socket = new InboxSocket().pause().connect(path);
  const [[worker]] = await Promise.all([once(server, "connection"), once(socket, "connect")]);
  worker.write("the last events\n", () => worker.destroy());
  await once(worker, "close");
  await new Promise((resolve) => socket.write("too late\n", resolve));
  expect(await text(socket)).toBe("the last events\n");
});
