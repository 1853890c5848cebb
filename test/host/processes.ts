import { readdirSync, readFileSync } from "node:fs";

/** The live processes that have this text in their command line. A zombie's is empty. */
export function pidsWith(text: string): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && commandLine(pid).includes(text));
}

export function isAlive(pid: number): boolean {
  return commandLine(pid) !== "";
}

function commandLine(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}
