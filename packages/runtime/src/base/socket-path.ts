import { lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Systems allow 104 or 108 bytes, and cut a longer path without a word. */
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
 * Not `rmSync`, which looks first. After a look at a socket, Node 20's `realpathSync` follows no link, and the next
 * import of a package that pnpm has linked doesn't find its dependencies.
 */
export function removeSocket(path: string): void {
  try {
    if (process.platform !== "win32") unlinkSync(path);
  } catch {
    // It has gone already, or it stays as litter: no socket's name is used twice.
  }
}
