import { type Frame, LineSplitter, MAX_LINE_BYTES } from "@turnwire/protocol";
import { validateFile } from "@turnwire/protocol/files";
import { asUtf8 } from "../base/encoding.js";
import { InputError } from "../base/input-error.js";
import { type Fields, MAX_DEPTH, parseObject } from "../base/json.js";
import type { LogReader } from "../engine/wire.js";
import type { FileJudge } from "./file-judge.js";

/** A record holds a line of up to 16 MiB, in which JSON may write each byte as six. */
const MAX_RECORD_BYTES = 6 * MAX_LINE_BYTES + 1024;
/** A log may open with a banner. A file with no message in this many lines is something else. */
const MAX_PREAMBLE = 100;

/** Feeds a transcript or a bare log to the judge. Resolves to warnings. */
export async function readInto(
  judge: FileJudge,
  name: string,
  source: AsyncIterable<Uint8Array | string>,
): Promise<string[]> {
  const reader = new Reader(judge, name);
  const splitter = new LineSplitter(MAX_RECORD_BYTES);
  for await (const chunk of asUtf8(source)) for (const frame of splitter.push(chunk)) reader.push(frame);
  for (const frame of splitter.end()) reader.push(frame);
  return reader.end();
}

class Reader {
  readonly #judge: FileJudge;
  readonly #name: string;
  readonly #warnings: string[] = [];
  readonly #preamble: { text: string; number: number }[] = [];
  #kind: "transcript" | LogReader | undefined;
  #number = 0;
  #records = 0;

  constructor(judge: FileJudge, name: string) {
    this.#judge = judge;
    this.#name = name;
  }

  push(frame: Frame): void {
    const number = ++this.#number;
    if (frame.fault === "too-long") throw this.#refuse("it is longer than 96 MiB, which no record is");
    // Joining two files leaves a BOM in the middle.
    const text = frame.text.trim();
    // Old Windows tools end a file with Ctrl-Z.
    if (text === "" || text === "\u001a") return;
    const value = parseObject(text);
    if (value === undefined && frame.unterminated && this.#kind !== undefined) {
      this.#warnings.push(`${this.#name} is cut off in line ${number}, and was judged up to there.`);
      return;
    }
    this.#kind ??= this.#detect(text, value);
    if (this.#kind === "transcript") {
      this.#pushRecord(value, frame);
    } else if (this.#kind !== undefined) {
      this.#kind.push(text, value, number, Buffer.byteLength(text) > MAX_LINE_BYTES ? "too-long" : frame.fault);
      this.#records++;
    }
  }

  end(): string[] {
    if (typeof this.#kind === "object") this.#kind.end();
    if (this.#records > 0) return this.#warnings;
    if (this.#preamble.length > 0) throw this.#noTranscript();
    throw new InputError(
      `${this.#name} ${this.#kind === undefined ? "is empty" : "has no records"}. "turnwire tap" records a transcript.`,
    );
  }

  #detect(text: string, value: Fields | undefined): "transcript" | LogReader | undefined {
    const { wires } = this.#judge;
    const senders: unknown[] = ["os", ...wires.flatMap((wire) => wire.senders)];
    if (value?.format === "turnwire-transcript" || senders.includes(value?.from)) {
      const [stray] = this.#preamble;
      if (stray === undefined) return "transcript";
      throw new InputError(
        `${this.#name}, line ${stray.number}: it is not a transcript record. Fix or remove that line.`,
      );
    }
    const wire = value && wires.find((each) => each.isMessage(value));
    if (wire !== undefined) {
      const log = wire.readLog(this.#judge.use(wire));
      for (const line of this.#preamble) log.push(line.text, parseObject(line.text), line.number);
      return log;
    }
    if (this.#preamble.push({ text: text.slice(0, 2000), number: this.#number }) > MAX_PREAMBLE)
      throw this.#noTranscript();
    return undefined;
  }

  #pushRecord(value: Fields | undefined, frame: Frame): void {
    if (value === undefined) throw this.#refuse(`it is not a JSON object, or nests deeper than ${MAX_DEPTH}`);
    if (frame.fault !== undefined) throw this.#refuse("it is not UTF-8");
    if (value.format === "turnwire-transcript") {
      if (typeof value.version === "number" && value.version > 1) {
        throw new InputError(`${this.#name} has format version ${value.version}. Upgrade turnwire to read it.`);
      }
      const header = validateFile("transcript-header", value);
      if (!header.ok) throw this.#refuse(header.message, "transcript-header");
      this.#judge.begin(header.value);
    } else {
      const record = validateFile("transcript-record", value);
      if (!record.ok) throw this.#refuse(record.message);
      this.#judge.push(record.value, this.#number);
      this.#records++;
    }
  }

  #refuse(why: string, schema = "transcript-record"): InputError {
    return new InputError(
      `${this.#name}, line ${this.#number}: ${why}. "turnwire schema ${schema}" says what it may hold.`,
    );
  }

  #noTranscript(): InputError {
    if (this.#preamble.some(({ text }) => text.includes("\0")))
      return new InputError(
        `${this.#name} is not a transcript: it has NUL bytes, as UTF-16 without a BOM does. Save it as UTF-8.`,
      );
    const isReplay = this.#preamble.some(({ text }) => /"turnwire-[a-z-]*replay"/.test(text));
    const fix = isReplay
      ? 'It is a replay file: run it with "turnwire replay".'
      : 'Expected JSON Lines of records or of envelopes, as "turnwire tap" writes.';
    return new InputError(`${this.#name} is not a transcript. ${fix}`);
  }
}
