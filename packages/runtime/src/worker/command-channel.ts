// Receives the host's commands, from standard input or from the inbox, which is a socket that the worker listens on.
import { chmodSync, lstatSync, unlinkSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import type { Readable } from "node:stream";
import { type Frame, LineSplitter } from "@turnwire/protocol";
import { timerDelay } from "./launch.js";

/** The time that a host is given to connect again, unless its launch says otherwise. */
const RECONNECT_MS = 5000;

/** Receives the commands and the connection events of an inbox. */
export interface CommandListener {
  line(frame: Frame, connection: Socket): void;
  connected(): void;
  hostGone(): void;
}

/** Reads commands from a stream until it ends or breaks. */
export function readCommands(stream: Readable, line: (frame: Frame) => void, ended: () => void): void {
  const splitter = new LineSplitter();
  stream.on("data", (chunk: Buffer) => splitter.push(chunk).forEach(line));
  stream.on("end", () => {
    splitter.end().forEach(line);
    ended();
  });
  stream.on("error", ended);
}

/** An inbox that is listening. */
export interface Inbox {
  /** Starts the wait for a host, unless one is connected or the wait has begun. */
  expectHost(): void;
  close(): void;
}

/** Listens on the inbox, where the newest connection wins. */
export async function openInbox(path: string, orphanMs: number | undefined, to: CommandListener): Promise<Inbox> {
  let current: Socket | undefined;
  let orphaned: NodeJS.Timeout | undefined;
  const expectHost = (): void => {
    if (current === undefined) orphaned ??= setTimeout(to.hostGone, timerDelay(orphanMs ?? RECONNECT_MS));
  };
  const server = createServer((socket) => {
    clearTimeout(orphaned);
    orphaned = undefined;
    current?.destroy();
    current = socket;
    to.connected();
    const line = (frame: Frame): void => to.line(frame, socket);
    readCommands(socket, line, () => {
      if (current !== socket) return;
      current = undefined;
      expectHost();
    });
  });
  await listenOnInbox(server, path);
  return {
    expectHost,
    close() {
      clearTimeout(orphaned);
      current?.destroy();
      server.close();
    },
  };
}

/** Listens on a socket that only this user can reach. It replaces a dead socket at that path. */
export async function listenOnInbox(server: Server, path: string): Promise<void> {
  try {
    await listen(server, path);
  } catch (error) {
    if (!(await isStaleSocket(path))) throw new Error(`Can't listen on the inbox: ${(error as Error).message}.`);
    unlinkSync(path);
    await listen(server, path);
  }
  if (process.platform !== "win32") chmodSync(path, 0o600);
}

function listen(server: Server, path: string): Promise<void> {
  return new Promise((resolve, reject) => server.once("error", reject).listen(path, resolve));
}

/** A killed worker leaves its socket behind. One that still answers belongs to a live worker, and stays. */
function isStaleSocket(path: string): Promise<boolean> | boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSocket()) return false;
  return new Promise((resolve) => {
    const probe = connect(path, () => {
      probe.destroy();
      resolve(false);
    });
    probe.on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "ECONNREFUSED"));
  });
}
