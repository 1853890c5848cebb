import { readdirSync, readFileSync } from "node:fs";

/** The live processes that have this text in their command line. A zombie's is empty. */
export function pidsWith(text: string): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && read(pid, "cmdline").includes(text));
}

/** It goes by the state, because a command line is empty for a moment while a program is loaded. */
export function isAlive(pid: number): boolean {
  return /^State:\s+[^ZX\s]/m.test(read(pid, "status"));
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}
