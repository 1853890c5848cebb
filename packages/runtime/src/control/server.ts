import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Call, Method } from "../api/calls.js";
import { HostError, messageOf } from "../base/errors.js";
import { removeSocket, socketPath } from "../base/socket-path.js";
import { digest, type StateDirectory } from "../stores/state-directory.js";
import { readAtClientsPace } from "./client-pace.js";
import { CONTROL_VERSION, writeLine } from "./wire.js";

const UNIX = process.platform !== "win32";
/** How long a closing host waits for a client to read its last answers. */
const LAST_WRITE_MS = 2000;
const FORK_TRIES = 200;
const FORK_RETRY_MS = 10;

/** The socket on which other processes reach a host. */
export interface ControlServer {
  close(): Promise<void>;
}

/**
 * Waits until no process has the previous host's socket open. A child that this host forked just before dying keeps the
 * socket until its exec, and can be recognised by its environment only after that.
 */
export async function waitForLastHost(directory: StateDirectory): Promise<void> {
  const last = directory.owner();
  // If the state directory is a copy, the recorded socket belongs to the host of the original.
  if (!UNIX || typeof last?.socket !== "string" || !basename(last.socket).startsWith(prefixOf(directory))) return;
  for (let tries = 0; tries < FORK_TRIES && (await isListening(last.socket)); tries++) await sleep(FORK_RETRY_MS);
  removeSocket(last.socket);
}

/** Serves the host's calls on a socket. The caller must hold the state directory's lock. */
export async function serveControl(directory: StateDirectory, call: Call): Promise<ControlServer> {
  // Each host uses a new name, because closing a server removes whatever file has that name by then.
  const path = socketPath(directory.path, prefixOf(directory) + randomBytes(4).toString("hex"));
  const key = randomBytes(16).toString("hex");
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    serveClient(socket, key, call);
  });
  await once(server.listen(path), "listening");
  // A failed accept, as when descriptors run out, affects only that one client.
  server.on("error", () => {});
  try {
    if (UNIX) chmodSync(path, 0o600);
    directory.writeOwner(path, key);
  } catch (error) {
    server.close();
    throw error;
  }
  return {
    async close() {
      if (directory.owner()?.key === key) directory.removeOwner();
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroySoon();
      const forceCloseTimer = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, LAST_WRITE_MS);
      await closed;
      clearTimeout(forceCloseTimer);
    },
  };
}

function serveClient(socket: Socket, key: string, call: Call): void {
  const open = new Map<number, AbortController>();
  let greeted = false;
  socket.on("close", () => {
    for (const controller of open.values()) controller.abort();
  });
  readAtClientsPace(socket, (line) => {
    const { id } = line;
    if ("hello" in line && line.key === key) {
      greeted = true;
      writeLine(socket, { id, value: CONTROL_VERSION });
    } else if (!greeted) {
      socket.destroy();
    } else if ("abort" in line) {
      open.get(id)?.abort();
    } else if ("method" in line) {
      const controller = new AbortController();
      open.set(id, controller);
      call(line.method as Method, line.params, controller.signal)
        .then((value) => writeLine(socket, { id, value }))
        .catch((error: unknown) => {
          const code = error instanceof HostError ? error.code : undefined;
          writeLine(socket, { id, error: { code, message: messageOf(error) } });
        })
        .finally(() => open.delete(id));
    }
  });
}

function prefixOf(directory: StateDirectory): string {
  return digest([directory.identity]).slice(0, 16);
}

function isListening(path: string): Promise<boolean> {
  const probe = connect(path);
  return once(probe, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => probe.destroy());
}
