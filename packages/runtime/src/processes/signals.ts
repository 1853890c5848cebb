import { spawnSync } from "node:child_process";

const WINDOWS = process.platform === "win32";

/** Returns false if the process has ended, or is another user's. On Windows any signal ends it and its descendants. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (!WINDOWS || signal === 0) return send(pid, signal);
  return spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { windowsHide: true }).status === 0;
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  signalProcess(WINDOWS ? group : -group, signal);
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    // The pid 0 would mean our own group, and -1 every process.
    return Math.abs(pid) > 1 && process.kill(pid, signal);
  } catch {
    return false;
  }
}
