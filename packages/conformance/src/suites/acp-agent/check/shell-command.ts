import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, InputError } from "../../../base/input-error.js";

const POLL_MS = 15;

export const CAN_RUN_COMMANDS = process.platform !== "win32";

/**
 * The only command that the kit has an agent run. It says whether it is in the session's folder, and then reads a named
 * pipe until the kit closes that. A pipe can be opened for writing only while it has a reader, so the kit sees the
 * command start and end, even in a sandbox that has no network and lets it write nothing.
 */
export class ShellCommand {
  /** What to give to a shell. */
  readonly text: string;
  running = false;
  readonly #name: string;
  readonly #pipe: string;
  readonly #onEvent: (event: string) => void;
  readonly #poller: NodeJS.Timeout;
  /** While this is open, the command goes on waiting. */
  #writer: number | undefined;
  #lasts: boolean;

  /** A command that `lasts` runs until it is released. Any other is released as soon as it has started. */
  constructor(cwd: string, tag: string, lasts: boolean, onEvent: (event: string) => void) {
    this.#name = `check-${tag}`;
    this.#pipe = join(cwd, `.${this.#name}.pipe`);
    this.#lasts = lasts;
    this.#onEvent = onEvent;
    const script = join(cwd, `${this.#name}.sh`);
    const report = `if [ -e ${this.#name}.sh ]; then echo ${this.#name}-here; else echo ${this.#name}-elsewhere; fi`;
    writeFileSync(script, `${report}\ncat ${quoted(this.#pipe)}\n`);
    try {
      execFileSync("mkfifo", [this.#pipe], { stdio: "ignore" });
    } catch (error) {
      throw new InputError(`Can't make a named pipe in ${cwd}: ${causeOf(error)}. The check needs mkfifo on the PATH.`);
    }
    this.text = `sh ${quoted(script)}`;
    this.#poller = setInterval(() => this.poll(), POLL_MS);
  }

  /** Whether the command ran in the session's folder, if this text holds its output. */
  ranInFolder(text: string): boolean | undefined {
    if (text.includes(`${this.#name}-here`)) return true;
    return text.includes(`${this.#name}-elsewhere`) ? false : undefined;
  }

  poll(): void {
    const writer = this.#open();
    if ((writer !== undefined) !== this.running) {
      this.running = !this.running;
      this.#onEvent(this.running ? "command-start" : "command-end");
    }
    if (writer === undefined) return;
    const earlier = this.#writer;
    this.#writer = writer;
    if (earlier !== undefined) closeSync(earlier);
    if (!this.#lasts) this.#close();
  }

  /** Lets the command finish. */
  release(): void {
    if (this.#lasts && this.running) this.#onEvent("command-release");
    this.#lasts = false;
    this.#close();
  }

  dispose(): void {
    clearInterval(this.#poller);
    this.#close();
    // This frees a command that has begun to open the pipe since the last look.
    this.#writer = this.#open();
    this.#close();
  }

  #open(): number | undefined {
    try {
      return openSync(this.#pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch {
      return undefined;
    }
  }

  #close(): void {
    if (this.#writer !== undefined) closeSync(this.#writer);
    this.#writer = undefined;
  }
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
