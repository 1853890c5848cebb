// What Linux says about a process.
import { readdirSync, readFileSync } from "node:fs";

const TICKS_PER_SECOND = 100;

function read(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function status(pid: number, field: string): number {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
}

/** The fields of `stat` from the third on, since the second may have spaces. */
function stat(pid: number): number[] {
  const text = read(`/proc/${pid}/stat`);
  return text
    .slice(text.lastIndexOf(")") + 2)
    .split(" ")
    .map(Number);
}

export const residentMb = (pid: number): number => status(pid, "VmRSS") / 1024;
export const peakMb = (pid: number): number => status(pid, "VmHWM") / 1024;
export const threadsOf = (pid: number): number => status(pid, "Threads");
export const descriptorsOf = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length;

/** Zombies count, since a child that is never reaped is a leak too. */
export function childrenOf(parent: number): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && stat(pid)[1] === parent);
}

/** With those of its children that have ended. */
export function cpuSecondsOf(pid: number): number {
  return (
    stat(pid)
      .slice(11, 15)
      .reduce((sum, ticks) => sum + ticks, 0) / TICKS_PER_SECOND
  );
}
