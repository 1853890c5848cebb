import { rmSync } from "node:fs";
import { join } from "node:path";
import { ARCHIVE_FOLDER } from "../../worker/durable-file.js";
import { MAX_KEPT_COPIES, type StateFiles } from "../state-files.js";

const MAX_KEPT_BYTES = 1024 ** 3;
/** An agent's files stay on a node no longer than its messages stay in NATS. */
const KEEP_MS = 60 * 60_000;

/** The state folders of a node's ended launches. An agent that comes back to the node is sent only what has changed. */
export class KeptCopies {
  /** By the id of the launch, oldest first. */
  readonly #copies = new Map<string, { files: StateFiles; bytes: number; timer: NodeJS.Timeout }>();
  #bytes = 0;

  /** Takes over the folder of a launch. Returns its digest if the folder is kept, and removes it otherwise. */
  keep(launch: string, files: StateFiles, isSaved: boolean): string | undefined {
    const isReusable = isSaved && !files.hasSpecialFiles;
    remove(isReusable ? join(files.folder, ARCHIVE_FOLDER) : files.folder);
    if (!isReusable) return undefined;
    const { bytes } = files;
    this.#copies.set(launch, { files, bytes, timer: setTimeout(() => this.#drop(launch), KEEP_MS).unref() });
    this.#bytes += bytes;
    for (const oldest of this.#copies.keys()) {
      if (this.#copies.size > MAX_KEPT_COPIES || this.#bytes > MAX_KEPT_BYTES) this.#drop(oldest);
    }
    return files.digest;
  }

  /** Hands a copy to a new launch. Returns undefined if it has been removed, or something has changed it since. */
  take(launch: string): StateFiles | undefined {
    const files = this.#forget(launch);
    if (files === undefined || isUnchanged(files)) return files;
    remove(files.folder);
    return undefined;
  }

  clear(): void {
    for (const launch of this.#copies.keys()) this.#drop(launch);
  }

  #drop(launch: string): void {
    const files = this.#forget(launch);
    if (files !== undefined) remove(files.folder);
  }

  #forget(launch: string): StateFiles | undefined {
    const copy = this.#copies.get(launch);
    this.#copies.delete(launch);
    clearTimeout(copy?.timer);
    this.#bytes -= copy?.bytes ?? 0;
    return copy?.files;
  }
}

function isUnchanged(files: StateFiles): boolean {
  try {
    return !files.markSent();
  } catch {
    return false;
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // The folder is removed with the node's own folder, when the node ends.
  }
}
