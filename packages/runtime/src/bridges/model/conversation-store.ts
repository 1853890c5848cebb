// Stores a conversation between turns. The handler can't hold it, because one handler may serve many agents.
import {
  appendFileSync,
  closeSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { ARCHIVE_FOLDER, replaceFile } from "../../worker/durable-file.js";
import type { Turn } from "../../worker/turn.js";
import type { ConversationEntry } from "./view.js";

const FORMAT = "turnwire-conversation";
const HEADER = `${JSON.stringify({ format: FORMAT, version: 1 })}\n`;
/** Old entries are archived from this size on, well before the file reaches the 32 MiB that a fleet can move. */
const MAX_UNREAD_BYTES = 8 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const HEADER_BYTES = 256;
const NEWLINE = 0x0a;

/** The entries of a conversation, one line of JSON each, for the length of one turn. */
export interface ConversationStore {
  /** Removes the newest turn if it has this command id, because that turn is being resumed. Call it before all else. */
  dropTurn(commandId: string): void;
  /** Call this first. Read only as far back as needed, so that a turn costs no more as the conversation grows. */
  newestFirst(): Iterable<ConversationEntry>;
  /** Call it next. If the entries that were not read have become many, it moves them to a file of their own. */
  archiveUnread(): void;
  append(json: string): void;
  /** Call this last. It saves what has not been saved yet. */
  close(): void;
}

export function storeOf(turn: Turn): ConversationStore {
  return turn.stateDir === undefined ? inMemory(turn) : inFile(join(turn.stateDir, `${FORMAT}.jsonl`));
}

/** Keeps only the lines that were read or added, because nobody could look at the older ones. */
function inMemory({ state, signal }: Turn): ConversationStore {
  const read: string[] = [];
  const added: string[] = [];
  const save = (): void => {
    try {
      if (added.length > 0) state.set([...read.toReversed(), ...added]);
    } catch {
      // The turn has ended without its handler, or has more than 16 MiB, which fits no model. What was saved stays.
    }
  };
  // A tool that ignores a cancel keeps the handler from closing in time.
  signal.addEventListener("abort", save);
  return {
    *newestFirst() {
      for (const json of ((state.get() ?? []) as string[]).reverse()) {
        read.push(json);
        yield JSON.parse(json);
      }
    },
    // A resumed turn starts with the state that its first worker started with.
    dropTurn() {},
    archiveUnread() {},
    append: (json) => void added.push(json),
    close() {
      signal.removeEventListener("abort", save);
      save();
    },
  };
}

/** An append outlives a killed process without a sync. */
function inFile(file: string): ConversationStore {
  let unreadBytes = 0;
  return {
    dropTurn(commandId) {
      for (const { entry, start } of entriesOf(file)) {
        if (!entry.opens) continue;
        if (entry.commandId === commandId) truncateSync(file, start);
        return;
      }
    },
    *newestFirst() {
      for (const { entry, start } of entriesOf(file)) {
        unreadBytes = start;
        yield entry;
      }
    },
    archiveUnread() {
      if (unreadBytes < MAX_UNREAD_BYTES) return;
      const bytes = readFileSync(file);
      // In this order, a crash may leave entries in both files, and never in neither.
      replaceFile(
        join(dirname(file), ARCHIVE_FOLDER, `conversation-${Date.now()}.jsonl`),
        bytes.subarray(0, unreadBytes),
      );
      replaceFile(file, Buffer.concat([Buffer.from(HEADER), bytes.subarray(unreadBytes)]));
    },
    append: (json) => appendFileSync(file, `${json}\n`, { mode: 0o600 }),
    close() {},
  };
}

/** Reads the file from its end, and leaves it fit for an append. */
function* entriesOf(file: string): Generator<{ entry: ConversationEntry; start: number }> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0) return replaceFile(file, HEADER);
  const refuse = (what: string): never => {
    throw new Error(`The conversation in ${file} ${what}. Move the file away to begin a new one.`);
  };
  const fd = openSync(file, "r+");
  try {
    const [header = ""] = bytesOf(fd, 0, Math.min(size, HEADER_BYTES)).toString().split("\n");
    const { format, version } = Object(parsed(header.trim()));
    if (format !== FORMAT || version !== 1) refuse("is damaged, or from a newer turnwire");
    for (const { text, start, end } of linesFromEnd(fd, size)) {
      const value = parsed(text);
      if (end === size && start < size) {
        // The last line has no end, so a crash may have cut it short.
        if (isEntry(value) || start === 0) appendFileSync(file, "\n");
        else ftruncateSync(fd, start);
      } else if (!isEntry(value) && start > 0 && text.trim() !== "") {
        refuse(`is damaged in line ${readFileSync(file, "latin1").slice(0, start).split("\n").length}`);
      }
      if (isEntry(value)) yield { entry: value, start };
    }
  } finally {
    closeSync(fd);
  }
}

function* linesFromEnd(fd: number, size: number): Generator<{ text: string; start: number; end: number }> {
  // The bytes from `offset` to the end of the next line to give.
  let bytes = Buffer.alloc(0);
  let offset = size;
  for (;;) {
    const at = bytes.lastIndexOf(NEWLINE);
    if (at === -1 && offset > 0) {
      // Doubling keeps the time for one long line linear.
      const length = Math.min(offset, Math.max(CHUNK_BYTES, bytes.length));
      offset -= length;
      bytes = Buffer.concat([bytesOf(fd, offset, length), bytes]);
      continue;
    }
    yield { text: bytes.toString("utf8", at + 1), start: offset + at + 1, end: offset + bytes.length };
    if (at === -1) return;
    bytes = bytes.subarray(0, at);
  }
}

function bytesOf(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
}

function isEntry(value: unknown): value is ConversationEntry {
  const { message, view } = Object(value);
  return Array.isArray(message?.content) || Number.isInteger(view?.from);
}

function parsed(line: string): unknown {
  try {
    return line === "" ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}
