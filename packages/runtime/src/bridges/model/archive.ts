// Where a conversation is kept between turns. It is not in the handler, which may serve any number of agents.
import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../worker/durable-file.js";
import type { Turn } from "../../worker/turn.js";

const FORMAT = "turnwire-conversation";
const HEADER = JSON.stringify({ format: FORMAT, version: 1 });

/** A line of JSON, and what it says. Nobody changes either. */
export interface Line {
  text: string;
  value: unknown;
}

/** The lines of a conversation, for the length of one turn. */
export interface Archive {
  /** Call it first. */
  read(): readonly Line[];
  append(line: Line): void;
  replace(lines: Line[]): void;
  /** Call it last. */
  close(): void;
}

export function archiveOf(turn: Turn): Archive {
  return turn.stateDir === undefined ? inMemory(turn) : inFile(join(turn.stateDir, `${FORMAT}.jsonl`));
}

function inMemory({ state, signal }: Turn): Archive {
  let kept = (state.get() ?? []) as string[];
  const save = (): void => {
    try {
      state.set(kept);
    } catch {
      // The turn has ended without its handler, or has more than 16 MiB, which fits no model. What was saved stays.
    }
  };
  // A tool that ignores a cancel keeps the handler from closing in time.
  signal.addEventListener("abort", save);
  return {
    read: () => kept.map((text) => ({ text, value: JSON.parse(text) })),
    append: ({ text }) => void kept.push(text),
    replace(lines) {
      kept = lines.map(({ text }) => text);
    },
    close() {
      signal.removeEventListener("abort", save);
      save();
    },
  };
}

/** The file that this process wrote last. Reading it again for each turn would cost more than the rest of the bridge. */
let recent: { stamp: string; lines: Line[] } | undefined;

/** An append costs the same however long the conversation is. It outlives a killed process without a sync. */
function inFile(file: string): Archive {
  let kept: Line[] = [];
  const remember = (): void => {
    recent = { stamp: stampOf(file), lines: kept };
  };
  return {
    read() {
      kept = recent?.stamp === stampOf(file) ? recent.lines : load(file);
      return kept;
    },
    append(line) {
      appendFileSync(file, `${line.text}\n`, { mode: 0o600 });
      kept.push(line);
      remember();
    },
    replace(lines) {
      write(file, lines);
      kept = lines;
      remember();
    },
    close() {},
  };
}

function stampOf(file: string): string {
  const stat = statSync(file, { throwIfNoEntry: false });
  return `${file} ${stat?.ino} ${stat?.size} ${stat?.mtimeMs}`;
}

function write(file: string, lines: Line[]): void {
  replaceFile(file, `${[HEADER, ...lines.map(({ text }) => text)].join("\n")}\n`);
}

/** Leaves the file fit for an append. */
function load(file: string): Line[] {
  const refuse = (what: string): never => {
    throw new Error(`The conversation in ${file} ${what}. Move the file away to begin a new one.`);
  };
  const [header = "", ...rest] = (existsSync(file) ? readFileSync(file, "utf8") : "").split("\n");
  const { format, version } = Object(parsed(header.trim()));
  if (header + rest.join("") !== "" && (format !== FORMAT || version !== 1)) {
    refuse("is damaged, or from a newer turnwire");
  }
  const lines = rest.flatMap((text, at) => {
    const value = parsed(text);
    if (Array.isArray(Object(value).message?.content)) return { text, value };
    // A crash can cut only the last line short.
    return text.trim() === "" || at === rest.length - 1 ? [] : refuse(`is damaged in line ${at + 2}`);
  });
  if (header === "" || rest.at(-1) !== "") write(file, lines);
  return lines;
}

function parsed(line: string): unknown {
  try {
    return line === "" ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}
