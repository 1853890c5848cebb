import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Secrets } from "../base/secrets.js";
import { replaceFile } from "./durable-file.js";

const FORMAT = "turnwire-state";
/** The state is rewritten whole at each change, so anything larger belongs in files of its own. */
const MAX_STATE_BYTES = 16 * 1024 * 1024;

/** The state in memory. A host without a state directory gives the same cell to each in-process worker of an agent. */
export interface StateCell {
  text?: string;
}

/** One JSON value that an agent keeps between turns, and across restarts if it has a directory. */
export class AgentState {
  readonly #file: string | undefined;
  readonly #secrets: Secrets;
  readonly #cell: StateCell;

  constructor(directory: string | undefined, secrets: Secrets, cell: StateCell = {}) {
    this.#cell = cell;
    this.#secrets = secrets;
    this.#file = directory === undefined ? undefined : join(directory, "turnwire-state.json");
  }

  get(): unknown {
    if (this.#file !== undefined && existsSync(this.#file))
      this.#cell.text ??= this.#secrets.unmaskJson(readFileSync(this.#file, "utf8"));
    if (this.#cell.text === undefined) return undefined;
    const { format, version, value } = JSON.parse(this.#cell.text);
    if (format !== FORMAT || version !== 1) throw new Error(`${this.#file} is damaged, or from a newer turnwire.`);
    return value;
  }

  set(value: unknown): void {
    const text = JSON.stringify({ format: FORMAT, version: 1, value });
    if (Buffer.byteLength(text) > MAX_STATE_BYTES) {
      throw new RangeError("turn.state holds 16 MiB of JSON at most. Keep more in files under turn.stateDir.");
    }
    if (this.#file !== undefined) replaceFile(this.#file, this.#secrets.maskJson(text));
    this.#cell.text = text;
  }
}
