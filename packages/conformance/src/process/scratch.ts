import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { causeOf, InputError } from "../base/input-error.js";

/**
 * The longest path of a temporary folder that we use. A socket's path must stay under 100 bytes, and this leaves room
 * for our own part of it.
 */
const MAX_PARENT_BYTES = 60;
const MAX_TMP_BYTES = 32;

/** One scenario's private directory. */
export class Scratch {
  readonly stateDir: string;
  readonly #path: string;

  constructor() {
    const usual = resolve(tmpdir());
    const parent = Buffer.byteLength(usual) <= MAX_PARENT_BYTES || process.platform === "win32" ? usual : "/tmp";
    try {
      this.#path = mkdtempSync(join(parent, "turnwire-"));
      this.stateDir = join(this.#path, "state");
      mkdirSync(this.stateDir, 0o700);
    } catch (error) {
      throw new InputError(
        `Can't make a scratch folder in ${parent}: ${causeOf(error)}. Set TMPDIR to a writable folder.`,
      );
    }
  }

  /** Where a subject's own temporary files can go, unless its sockets' paths would then be too long. */
  get tmpDir(): string | undefined {
    return Buffer.byteLength(this.#path) <= MAX_TMP_BYTES ? this.#path : undefined;
  }

  inbox(epoch: number): string {
    return process.platform === "win32" ? `\\\\.\\pipe\\turnwire-${randomUUID()}` : join(this.#path, `${epoch}.sock`);
  }

  remove(): void {
    rmSync(this.#path, { recursive: true, force: true, maxRetries: 3 });
  }
}
