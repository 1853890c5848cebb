// An agent's state_dir, on its way between the host, which keeps it, and the node, which works on a copy.
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { ARCHIVE_FOLDER, replaceFile } from "../worker/durable-file.js";
import { applyPatch, patchOf, type Signature, signatureOf } from "./file-patch.js";
import type { Files } from "./messages.js";

/**
 * The size limit of a state folder: twice what `turn.state` holds. The folder is sent as one batch, which both ends
 * have in memory.
 */
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_FILES = 1000;
/** The limit for archived files that have not been sent yet. Those that have been sent count towards no limit. */
const MAX_NEW_ARCHIVE_BYTES = 4 * MAX_BYTES;
/** How many copies of state folders a node keeps after their workers have ended. */
export const MAX_KEPT_COPIES = 256;

const isArchived = (path: string): boolean => path.startsWith(`${ARCHIVE_FOLDER}/`);

/** Tracks which plain files below a folder the other end has. Links, modes and empty folders are not sent. */
export class StateFiles {
  readonly folder: string;
  /** Whether the last listing met something other than files and folders, such as a link. */
  hasSpecialFiles = false;
  readonly #side: "host" | "node";
  readonly #usesPatches: boolean;
  /** The version of each file that the other end has. A file whose `stamp` is the same has not changed. */
  readonly #sent = new Map<string, { stamp: string; signature: Signature }>();

  /** Archived files only go from the node to the host. With `usesPatches`, a changed file is sent as its difference. */
  constructor(folder: string, side: "host" | "node", usesPatches = true) {
    this.folder = folder;
    this.#side = side;
    this.#usesPatches = usesPatches;
  }

  /** The size of the files that the other end has, without the archive. */
  get bytes(): number {
    return this.#signatures().reduce((sum, [, { size }]) => sum + size, 0);
  }

  /** A hash of the same files, which is equal at both ends if their copies are. */
  get digest(): string {
    return createHash("sha256").update(JSON.stringify(this.#signatures())).digest("base64");
  }

  /** What has changed since the last call, but for the file named `except`. It throws if the folder is too large. */
  changes(except?: string): Files {
    return this.#noteChanges(except).map(({ path, encode }) => [path, encode()]);
  }

  /** Notes that the other end has the folder as it is now. Returns whether anything had changed. */
  markSent(): boolean {
    return this.#noteChanges().length > 0;
  }

  /** Applies the host's changes to a node's copy. They are not synced, because the copy ends with the node. */
  unpack(files: Files): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    applyChanges(this.folder, files, (file, bytes) => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, bytes, { mode: 0o600 });
    });
    // A file that was rewritten within one tick of the clock may have kept its stamp.
    for (const [path] of files) this.#sent.delete(path);
    this.markSent();
  }

  #signatures(): [string, Signature][] {
    return [...this.#sent]
      .flatMap(([path, { signature }]): [string, Signature][] => (isArchived(path) ? [] : [[path, signature]]))
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  #noteChanges(except?: string): { path: string; encode(): Files[number][1] }[] {
    const found = this.#list();
    const changed: [string, Buffer | null][] = [];
    for (const path of this.#sent.keys()) {
      if (!found.has(path) && path !== except && !isArchived(path)) changed.push([path, null]);
    }
    // Deeper files go first, so that the archive has its entries before the file that they came from loses them.
    for (const [path, stamp] of [...found].reverse()) {
      if (path === except || this.#sent.get(path)?.stamp === stamp) continue;
      const bytes = unlessGone(() => readFileSync(join(this.folder, path)));
      if (bytes !== undefined) changed.push([path, bytes]);
    }
    // Nothing is noted as sent until every file has been read.
    return changed.map(([path, bytes]) => {
      const earlier = this.#usesPatches ? this.#sent.get(path)?.signature : undefined;
      this.#sent.delete(path);
      if (bytes === null) return { path, encode: () => null };
      const signature = signatureOf(bytes);
      this.#sent.set(path, { stamp: found.get(path) ?? "", signature });
      return { path, encode: () => (earlier ? patchOf(earlier, bytes, signature) : bytes.toString("base64")) };
    });
  }

  /** Returns the stamp of each file, by its path. */
  #list(): Map<string, string> {
    const found = new Map<string, string>();
    const folders = [""];
    const total = { entries: 0, bytes: 0, newArchiveBytes: 0 };
    this.hasSpecialFiles = false;
    for (const folder of folders) {
      for (const name of unlessGone(() => readdirSync(join(this.folder, folder))) ?? []) {
        const path = folder + name;
        const stats = lstatSync(join(this.folder, path), { bigint: true, throwIfNoEntry: false });
        if (stats === undefined || (path === ARCHIVE_FOLDER && this.#side === "host")) continue;
        const stamp = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
        if (stats.isDirectory()) folders.push(`${path}/`);
        else if (stats.isFile()) found.set(path, stamp);
        else this.hasSpecialFiles = true;
        if (isArchived(path) && this.#sent.get(path)?.stamp === stamp) continue;
        if (stats.isFile() || stats.isDirectory()) total.entries++;
        if (stats.isFile()) total[isArchived(path) ? "newArchiveBytes" : "bytes"] += Number(stats.size);
        if (total.bytes > MAX_BYTES || total.entries > MAX_FILES || total.newArchiveBytes > MAX_NEW_ARCHIVE_BYTES) {
          throw new Error("it has more than 32 MiB or 1,000 files. Keep the bulk in storage that all nodes can reach");
        }
      }
    }
    return found;
  }
}

/** Writes changes into a folder, and is safe to repeat. By default each file is synced. */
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
    if (typeof bytes === "string") write(file, Buffer.from(bytes, "base64"));
    else if (bytes !== null) applyPatch(file, bytes);
  }
}

/** Returns undefined if the file has gone, which can happen because the worker runs while its folder is read. */
function unlessGone<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
