import {
  closeSync,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, InputError, redact, redactAcp, withoutCredentials } from "@turnwire/conformance/internal";
import { encode, type Frame, type Launch } from "@turnwire/protocol";
import {
  type LineRecord,
  lineRecord,
  type OsRecord,
  type TranscriptHeader,
  type TranscriptRecord,
} from "@turnwire/protocol/files";
import { protocolOf } from "./protocol.js";

/** A program that has written this many lines before any message is recorded as a worker. */
const MAX_EARLY_RECORDS = 100;

/** The transcript that a tap writes. Each record is on disk before its line is passed on, so a SIGKILL loses none. */
export class TranscriptFile {
  readonly #path: string;
  readonly #isNew: boolean;
  readonly #redact: boolean;
  readonly #started = performance.now();
  #fd: number | undefined;
  /** The first message tells the protocol. Until then, lines are recorded as those of a host and a worker. */
  #protocol: "turnwire" | "acp" | undefined;
  /** What has been written before the first message. */
  #early: (TranscriptRecord | TranscriptHeader)[] = [];

  /** Opens the file, and leaves what it holds until `begin`. */
  constructor(output: string, redacted: boolean) {
    this.#redact = redacted;
    try {
      const isFolder = /[/\\]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
      // The agent's id stays out of the name, because it may be any text.
      this.#path = isFolder
        ? join(output, `${new Date().toISOString().replace(/[:.]/g, "-")}-${process.pid}.jsonl`)
        : output;
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      this.#isNew = statSync(this.#path, { throwIfNoEntry: false }) === undefined;
      this.#fd = openSync(this.#path, "a", 0o600);
    } catch (error) {
      throw new InputError(`Can't write the transcript ${output}: ${causeOf(error)}.`);
    }
  }

  begin(launch: Launch | undefined): void {
    this.#use((fd) => {
      if (!fstatSync(fd).isFile()) return;
      fchmodSync(fd, 0o600);
      ftruncateSync(fd);
    });
    this.#write([{ format: "turnwire-transcript", version: 1, launch }]);
    this.os({ event: "spawn" });
  }

  /** Leaves things as they were, for a worker that never started. */
  abandon(): void {
    this.#use(closeSync);
    if (this.#isNew) rmSync(this.#path, { force: true });
  }

  lines(from: LineRecord["from"], frames: Frame[]): void {
    if (this.#protocol === undefined) this.#detect(frames);
    this.#write(frames.map((frame) => lineRecord(from, this.#now(), frame)));
  }

  os(record: Omit<OsRecord, "from" | "at">): void {
    this.#write([{ from: "os", at: this.#now(), ...record }]);
  }

  #detect(frames: Frame[]): void {
    this.#protocol = frames.map(protocolOf).find((protocol) => protocol !== undefined);
    if (this.#early.length > MAX_EARLY_RECORDS) this.#protocol ??= "turnwire";
    if (this.#protocol === undefined) return;
    const early = this.#early.splice(0);
    if (this.#protocol !== "acp" || !early.some((item) => "line" in item)) return;
    // An agent's banner has been recorded as a worker's line, so the transcript is written again.
    this.#use((fd) => fstatSync(fd).isFile() && ftruncateSync(fd));
    this.#write(early);
  }

  #now(): number {
    return Math.floor(performance.now() - this.#started);
  }

  #write(items: (TranscriptRecord | TranscriptHeader)[]): void {
    if (this.#protocol === undefined) this.#early.push(...items);
    if (items.length > 0)
      this.#use((fd) => writeFileSync(fd, items.map((item) => encode(this.#toStore(item))).join("")));
  }

  #toStore(item: TranscriptRecord | TranscriptHeader): TranscriptRecord | TranscriptHeader {
    if (this.#protocol !== "acp" || !("line" in item)) return this.#redact ? redact(item) : item;
    const record = withoutCredentials({ ...item, from: item.from === "host" ? "client" : "agent" });
    return this.#redact ? redactAcp(record) : record;
  }

  /** A full disk ends the recording, and not the worker that somebody depends on. */
  #use(act: (fd: number) => void): void {
    try {
      if (this.#fd !== undefined) act(this.#fd);
    } catch (error) {
      this.#fd = undefined;
      process.stderr.write(`turnwire: Stopped recording to ${this.#path}: ${causeOf(error)}.\n`);
    }
  }
}
