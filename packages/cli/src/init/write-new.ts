import { closeSync, lstatSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, InputError } from "@turnwire/conformance/internal";

/** Whether the path exists. A dangling link counts, since a write would follow it. */
export function isTaken(path: string): boolean {
  try {
    return lstatSync(path) !== undefined;
  } catch {
    return false;
  }
}

/** Writes all of the files or none, and never over one that is there. */
export function writeNew(folder: string, files: ReadonlyMap<string, string | Buffer>): void {
  const made: string[] = [];
  for (const [name, content] of files) {
    const path = join(folder, name);
    try {
      const firstNewFolder = mkdirSync(dirname(path), { recursive: true });
      if (firstNewFolder !== undefined) made.push(firstNewFolder);
      const file = openSync(path, "wx");
      made.push(path);
      try {
        writeFileSync(file, content);
      } finally {
        closeSync(file);
      }
    } catch (error) {
      for (const ours of made) rmSync(ours, { recursive: true, force: true });
      const cause = (error as NodeJS.ErrnoException).code === "EEXIST" ? "a file is in the way" : causeOf(error);
      throw new InputError(`Can't write ${path}: ${cause}. Nothing was written.`);
    }
  }
}
