import { accessSync, constants, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../base/input-error.js";
import { PUPPET_PROGRAM } from "../../../process/puppet/link.js";

/**
 * Writes the program that `{agent}` stands for, which starts a puppet, and returns its path. It is one file that needs
 * no arguments, so it suits a client that takes a list of words and one that takes a command line.
 */
export function writeAgentProgram(folder: string, address: string, marker: string): string {
  const words = [process.execPath, PUPPET_PROGRAM, address, marker];
  const windows = process.platform === "win32";
  const path = join(folder, windows ? "agent.cmd" : "agent");
  const text = windows
    ? `@${words.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`
    : `#!/bin/sh\nexec ${words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")} "$@"\n`;
  writeFileSync(path, text, { mode: 0o700 });
  try {
    accessSync(path, constants.X_OK);
  } catch {
    throw new InputError(`Programs can't be run from ${folder}. Set TMPDIR to a folder that allows that.`);
  }
  return path;
}
