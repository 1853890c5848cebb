import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { encode, type Frame } from "@turnwire/protocol";
import { type LineRecord, lineRecord, type OsRecord, type TranscriptHeader } from "@turnwire/protocol/files";
import { messageOf } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { AgentSpec } from "../core/agent/state.js";
import { fileNameOf } from "../stores/state-directory.js";

const HEADER: TranscriptHeader = { format: "turnwire-transcript", version: 1 };

/** Appends to the transcript of one agent, which runs through all its launches and hosts. */
export class Transcript {
  readonly #file: string;
  readonly #start: number;
  readonly #logger: Logger;
  #broken = false;

  constructor(folder: string, spec: AgentSpec, logger: Logger) {
    this.#file = join(folder, `${fileNameOf(spec)}.jsonl`);
    this.#start = spec.createdAt;
    this.#logger = logger;
  }

  os(record: Omit<OsRecord, "from" | "at">): void {
    this.#append([{ from: "os", at: this.#at(), ...record }]);
  }

  lines(from: LineRecord["from"], frames: Frame[]): void {
    this.#append(frames.map((frame) => lineRecord(from, this.#at(), frame)));
  }

  #at(): number {
    return Math.max(0, Date.now() - this.#start);
  }

  /**
   * Appends records. After a failed write the agent goes on, but the transcript ends, because one with a gap would
   * mislead.
   */
  #append(records: object[]): void {
    if (this.#broken) return;
    try {
      const isNew = !existsSync(this.#file);
      if (isNew) mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      appendFileSync(this.#file, (isNew ? [HEADER, ...records] : records).map(encode).join(""), { mode: 0o600 });
    } catch (error) {
      this.#broken = true;
      this.#logger.error({ err: error }, `The transcript ${this.#file} ends here: ${messageOf(error)}`);
    }
  }
}
