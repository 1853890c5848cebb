import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { SavedFailure } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import { MASK } from "../base/secrets/secrets.js";

export const GIVE_A_COMMAND = 'Give the command after "--", or its folder with --cwd.';

/** The command of a replay file, and the folder to run it in, wherever the replay is started. */
export function savedCommand(
  path: string,
  saved: SavedFailure,
  givenCwd: string | undefined,
): { command: string[]; cwd: string } {
  if (saved.command.some((word) => word.includes(MASK)))
    throw new InputError(`The command in ${path} held a secret, which was not saved. Give the command after "--".`);
  const cwd = givenCwd ?? resolve(folderOfCheck(path, saved), saved.cwd ?? ".");
  const missing = [".", ...(saved.files ?? [])].map((file) => resolve(cwd, file)).find((file) => !existsSync(file));
  if (missing !== undefined)
    throw new InputError(`The command in ${path} needs ${missing}, which is not there. ${GIVE_A_COMMAND}`);
  return { command: saved.command, cwd };
}

/** The folder in which the check ran. If that is gone, it is the project that holds the file, or the current folder. */
export function folderOfCheck(path: string, { checked_in: folder }: SavedFailure): string {
  if (folder !== undefined && existsSync(folder)) return folder;
  const above = dirname(dirname(resolve(path)));
  return basename(above) === ".turnwire" ? dirname(above) : ".";
}
