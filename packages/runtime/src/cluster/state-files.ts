// An agent's state_dir, on its way between the host, which keeps it, and the node, which has a copy for one launch.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { replaceFile } from "../worker/durable-file.js";
import type { Files } from "./messages.js";

/** Twice what `turn.state` holds. It travels as one batch, which both ends have in memory. */
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_FILES = 1000;

/** Follows the plain files below a folder. Links, modes and empty folders don't travel. */
export class StateFiles {
  readonly #folder: string;
  readonly #known = new Map<string, string>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** What has changed since the last call, but for the file named `except`. It throws if the folder is too large. */
  changes(except?: string): Files {
    const found = this.#list();
    const changed: Files = [];
    for (const path of this.#known.keys()) if (!found.has(path) && path !== except) changed.push([path, null]);
    for (const [path, stamp] of found) {
      if (path === except || this.#known.get(path) === stamp) continue;
      const bytes = unlessGone(() => readFileSync(join(this.#folder, path), "base64"));
      if (bytes !== undefined) changed.push([path, bytes]);
    }
    for (const [path, bytes] of changed) {
      if (bytes === null) this.#known.delete(path);
      else this.#known.set(path, found.get(path) ?? "");
    }
    return changed;
  }

  /** Fills a new folder. These files don't count as changed. */
  unpack(files: Files): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    applyChanges(this.#folder, files, (file, bytes) => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, bytes, { mode: 0o600 });
    });
    for (const [path, stamp] of this.#list()) this.#known.set(path, stamp);
  }

  #list(): Map<string, string> {
    const found = new Map<string, string>();
    const folders = [""];
    let bytes = 0n;
    for (const folder of folders) {
      for (const name of unlessGone(() => readdirSync(join(this.#folder, folder))) ?? []) {
        const path = folder + name;
        const stats = lstatSync(join(this.#folder, path), { bigint: true, throwIfNoEntry: false });
        if (stats?.isDirectory()) folders.push(`${path}/`);
        if (stats?.isFile()) {
          found.set(path, `${stats.ino} ${stats.size} ${stats.ctimeNs}`);
          bytes += stats.size;
        }
        if (bytes > MAX_BYTES || found.size + folders.length - 1 > MAX_FILES) {
          throw new Error("it has more than 32 MiB or 1,000 files. Keep the bulk in storage that all nodes can reach");
        }
      }
    }
    return found;
  }
}

/** Each file is synced, and is whole after a crash. Doing it twice does no harm. */
export function applyChanges(
  folder: string,
  files: Files,
  write: (file: string, bytes: Buffer) => void = replaceFile,
): void {
  for (const [path, bytes] of files) {
    const file = join(folder, path);
    const inside = relative(folder, file);
    if (inside === "" || inside.split(sep)[0] === ".." || isAbsolute(inside)) {
      throw new Error("it names a path outside itself");
    }
    // A folder whose files were removed is left behind, and a file may have taken its name.
    const isFolder = unlessGone(() => lstatSync(file))?.isDirectory();
    if (bytes === null || isFolder) unlessGone(() => rmSync(file, { recursive: true, force: true }));
    if (bytes !== null) write(file, Buffer.from(bytes, "base64"));
  }
}

/** The worker runs on while its folder is read. */
function unlessGone<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
