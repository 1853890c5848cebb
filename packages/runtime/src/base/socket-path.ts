import { lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The longest socket path that we use. Operating systems allow 104 or 108 bytes, and silently cut a longer one. */
const MAX_SOCKET_BYTES = 99;

/** A path for a socket, in a directory that only this user can enter. It is in the state directory if it fits. */
export function socketPath(stateDir: string | undefined, name: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\turnwire-${name}`;
  const userFolder = `turnwire-${process.geteuid?.()}`;
  const folders = [
    ...(stateDir === undefined ? [] : [join(stateDir, "sockets")]),
    join(tmpdir(), userFolder),
    join("/tmp", userFolder),
  ];
  const folder = folders.find((each) => Buffer.byteLength(join(each, name)) <= MAX_SOCKET_BYTES) ?? "";
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== process.geteuid?.() || (found.mode & 0o077) !== 0) {
    throw new Error(`${folder} is open to other users, so no socket is made there. Remove it`);
  }
  return join(folder, name);
}

/**
 * Removes a socket file. This avoids `rmSync`, which calls stat first. After a stat of a socket, Node 20's
 * `realpathSync` stops following links, and the next import of a package that pnpm has linked can't find its
 * dependencies.
 */
export function removeSocket(path: string): void {
  try {
    if (process.platform !== "win32") unlinkSync(path);
  } catch {
    // The socket is gone already, or can't be removed. Leaving it is harmless, because no socket's name is used twice.
  }
}
