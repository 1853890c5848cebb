import { statSync } from "node:fs";
import { messageOf, quote } from "../base/errors.js";

/** Whether the host's own process, or the machine, has no file descriptor left. */
export function isOutOfDescriptors(error: unknown): boolean {
  return ["EMFILE", "ENFILE"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Explains the error of a spawn, and says how to fix it. */
export function whyNotStarted(error: unknown, cwd: string): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOTDIR" || (code === "ENOENT" && !statSync(cwd, { throwIfNoEntry: false }))) {
    return `its working directory ${quote(cwd)} is not there`;
  }
  if (isOutOfDescriptors(error)) return `there are too many open files (${code}). Raise ulimit -n, or lower maxWorkers`;
  if (code === "ENOENT") return "there is no such program. Check the command, and PATH";
  return code === "EACCES" ? "it is not executable. Check its mode, or name its interpreter" : messageOf(error);
}
