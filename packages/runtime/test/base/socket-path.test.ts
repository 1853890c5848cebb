import { once } from "node:events";
import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeSocket } from "../../src/base/socket-path.js";
import { scratch } from "../support/scratch.js";

test("after a socket is removed, the module loader still follows a link", async () => {
  const folder = realpathSync(scratch());
  const [socket, real, link] = ["socket", "real", "link"].map((name) => join(folder, name));
  mkdirSync(real);
  for (const name of ["a.js", "b.js"]) writeFileSync(join(real, name), "");
  const { resolve } = createRequire(import.meta.url);
  // The fault shows only below a folder that the loader has seen.
  resolve(join(real, "a.js"));
  symlinkSync(real, link);
  const server = createServer().listen(socket);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  removeSocket(socket);
  expect([resolve(join(link, "b.js")), existsSync(socket)]).toEqual([join(real, "b.js"), false]);
});
