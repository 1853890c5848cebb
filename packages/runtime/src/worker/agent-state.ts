import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { escapeMasks, type Secrets, unescapeMasks } from "../base/secrets.js";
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
  readonly #directory: string | undefined;
  readonly #secrets: Secrets;
  readonly #cell: StateCell;

  constructor(directory: string | undefined, secrets: Secrets, cell: StateCell = {}) {
    this.#cell = cell;
    this.#secrets = secrets;
    this.#directory = directory;
  }

  get(): unknown {
    return this.#read().value;
  }

  /** `turn` is the id of a resumable turn. The value from before that turn's first change is then kept for `rollBack`. */
  set(value: unknown, turn?: string): void {
    if (Buffer.byteLength(JSON.stringify({ value })) > MAX_STATE_BYTES) {
      throw new RangeError("turn.state holds 16 MiB of JSON at most. Keep more in files under turn.stateDir.");
    }
    const current = turn === undefined ? {} : this.#read();
    const before = current.turn === turn ? current.before : current.value;
    const text = JSON.stringify({ format: FORMAT, version: 1, value, turn, before });
    if (this.#file !== undefined) replaceFile(this.#file, this.#secrets.maskJson(escapeMasks(text)));
    this.#cell.text = text;
  }

  /** Undoes what an earlier worker of this turn has set, because the handler is about to run from its start again. */
  rollBack(turn: string): void {
    const current = this.#read();
    if (current.turn === turn) this.set(current.before);
  }

  get #file(): string | undefined {
    return this.#directory === undefined ? undefined : join(this.#directory, "turnwire-state.json");
  }

  #read(): { value?: unknown; turn?: string; before?: unknown } {
    const file = this.#cell.text === undefined ? this.#file : undefined;
    if (file !== undefined && existsSync(file))
      this.#cell.text = unescapeMasks(this.#secrets.unmaskJson(readFileSync(file, "utf8")));
    if (this.#cell.text === undefined) return {};
    const { format, version, ...stored } = JSON.parse(this.#cell.text);
    if (format !== FORMAT || version !== 1) throw new Error(`${this.#file} is damaged, or from a newer turnwire.`);
    return stored;
  }
}
