import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { causeOf, InputError } from "../base/input-error.js";

const EXTENSIONS = /\.(jsonl|ndjson|log)$/i;

/** The files that a path stands for: itself, or the logs in a folder. */
export function logsIn(path: string): string[] {
  let names: string[];
  try {
    if (!statSync(path).isDirectory()) return [path];
    names = readdirSync(path, { recursive: true, encoding: "utf8" }).filter(
      (name) => EXTENSIONS.test(name) && statSync(join(path, name)).isFile(),
    );
  } catch (error) {
    throw unreadable(path, error);
  }
  if (names.length === 0) throw new InputError(`The folder ${path} has no .jsonl, .ndjson or .log file.`);
  return names.sort().map((name) => join(path, name));
}

export function unreadable(name: string, error: unknown): InputError {
  return new InputError(`Can't read ${name}: ${causeOf(error)}.`);
}
