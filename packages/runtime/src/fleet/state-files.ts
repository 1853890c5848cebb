// An agent's state_dir, on its way between the host, which keeps it, and the node, which has a copy for one launch.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { replaceFile } from "../worker/durable-file.js";
import { applyPatch, patchOf, type Signature, signatureOf } from "./file-patch.js";
import type { Files } from "./messages.js";

/** Twice what `turn.state` holds. It travels as one batch, which both ends have in memory. */
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_FILES = 1000;

/** Follows the plain files below a folder. Links, modes and empty folders don't travel. */
export class StateFiles {
  readonly #folder: string;
  readonly #known = new Map<string, string>();
  readonly #signatures: Map<string, Signature> | undefined;

  /** With `patches`, a file that the other end has is sent as its difference. */
  constructor(folder: string, patches = false) {
    this.#signatures = patches ? new Map() : undefined;
    this.#folder = folder;
  }

  /** What has changed since the last call, but for the file named `except`. It throws if the folder is too large. */
  changes(except?: string): Files {
    const found = this.#list();
    const changed: [string, Buffer | null][] = [];
    for (const path of this.#known.keys()) if (!found.has(path) && path !== except) changed.push([path, null]);
    for (const [path, stamp] of found) {
      if (path === except || this.#known.get(path) === stamp) continue;
      const bytes = unlessGone(() => readFileSync(join(this.#folder, path)));
      if (bytes !== undefined) changed.push([path, bytes]);
    }
    // Nothing is noted as sent until every file has been read.
    return changed.map(([path, bytes]) => {
      if (bytes !== null) {
        this.#known.set(path, found.get(path) ?? "");
        return [path, this.#encode(path, bytes)];
      }
      this.#known.delete(path);
      this.#signatures?.delete(path);
      return [path, null];
    });
  }

  /** Fills a new folder. These files don't count as changed. */
  unpack(files: Files): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    applyChanges(this.#folder, files, (file, bytes, path) => {
      this.#signatures?.set(path, signatureOf(bytes));
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, bytes, { mode: 0o600 });
    });
    for (const [path, stamp] of this.#list()) this.#known.set(path, stamp);
  }

  #encode(path: string, bytes: Buffer): Files[number][1] {
    if (this.#signatures === undefined) return bytes.toString("base64");
    const earlier = this.#signatures.get(path);
    const current = signatureOf(bytes);
    this.#signatures.set(path, current);
    return earlier === undefined ? bytes.toString("base64") : patchOf(earlier, bytes, current);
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

/** Each file is synced. Doing it twice does no harm. */
export function applyChanges(
  folder: string,
  files: Files,
  write: (file: string, bytes: Buffer, path: string) => void = (file, bytes) => replaceFile(file, bytes),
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
    if (typeof bytes === "string") write(file, Buffer.from(bytes, "base64"), path);
    else if (bytes !== null) applyPatch(file, bytes);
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
