// Where a conversation is kept between turns. Nothing stays in a handler, so one can serve any number of agents.
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { replaceFile } from "../../worker/durable-file.js";
import type { Turn } from "../../worker/turn.js";

const FORMAT = "turnwire-conversation";
const HEADER = JSON.stringify({ format: FORMAT, version: 1 });

/** Lines of JSON, for the length of one turn. */
export interface Archive {
  /** Call it first. */
  read(): { line: string; value: unknown }[];
  append(line: string): void;
  replace(lines: string[]): void;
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
    read: () => kept.map((line) => ({ line, value: JSON.parse(line) })),
    append: (line) => void kept.push(line),
    replace(lines) {
      kept = lines;
    },
    close() {
      signal.removeEventListener("abort", save);
      save();
    },
  };
}

/** An append costs the same however long the conversation is. It outlives a killed process without a sync. */
function inFile(file: string): Archive {
  const replace = (lines: string[]): void => replaceFile(file, `${[HEADER, ...lines].join("\n")}\n`);
  const refuse = (what: string): never => {
    throw new Error(`The conversation in ${file} ${what}. Move the file away to begin a new one.`);
  };
  return {
    read() {
      const [header = "", ...rest] = textOf(file).split("\n");
      if (rest.length === 0) {
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        if (header === "") appendFileSync(file, `${HEADER}\n`, { mode: 0o600 });
        else replace([]);
        return [];
      }
      const { format, version } = Object(parsed(header.trim()));
      if (format !== FORMAT || version !== 1) refuse("is damaged, or from a newer turnwire");
      const unended = rest.at(-1) !== "";
      const entries = rest.flatMap((line, at) => {
        const value = parsed(line);
        if (Array.isArray(Object(value).message?.content)) return { line, value };
        // A crash can cut only the last line short.
        return line.trim() === "" || at === rest.length - 1 ? [] : refuse(`is damaged in line ${at + 2}`);
      });
      if (unended) replace(entries.map(({ line }) => line));
      return entries;
    },
    append: (line) => appendFileSync(file, `${line}\n`, { mode: 0o600 }),
    replace,
    close() {},
  };
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

function parsed(line: string): unknown {
  try {
    return line === "" ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}
