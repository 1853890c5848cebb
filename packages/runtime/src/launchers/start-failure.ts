import { statSync } from "node:fs";
import { messageOf, quote } from "../api/errors.js";

/** What the error of a spawn means, and how to mend it. */
export function whyNotStarted(error: unknown, cwd: string): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOTDIR" || (code === "ENOENT" && !statSync(cwd, { throwIfNoEntry: false }))) {
    return `its working directory ${quote(cwd)} is not there`;
  }
  if (code === "ENOENT") return "there is no such program. Check the command, and PATH";
  return code === "EACCES" ? "it is not executable. Check its mode, or name its interpreter" : messageOf(error);
}
