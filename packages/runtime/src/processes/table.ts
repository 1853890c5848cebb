// The runtime's one reader of the process table: /proc on Linux, `ps` on macOS, and PowerShell on Windows.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const HAS_PROC = process.platform === "linux";

/** A pid and a start time (`born`), which distinguishes the process from a later one with the same pid. */
export interface Identity {
  pid: number;
  born: string;
}

/** A process that is alive. A zombie is not, however long its parent takes to notice. */
export interface ProcessEntry extends Identity {
  parent: number;
  group: number;
  /** Where the system doesn't report sessions, this is the group. */
  session: number;
  /** The variables that it was started with, each as `NAME=value`. Undefined if they can't be read. */
  environment(): string[] | undefined;
}

let bootId: string | undefined;
let cached: ProcessEntry[] | undefined;

/**
 * Reads a process's start time, which is empty if it can't be read. On Linux, a child that has exited has one until it
 * is reaped.
 */
export function identify(pid: number): Identity {
  try {
    return { pid, born: HAS_PROC ? birthIn(statOf(pid)) : (fromCommand(pid)[0]?.born ?? "") };
  } catch {
    return { pid, born: "" };
  }
}

/** Whether the first process is known to have started before the second. Only Linux tells. */
export function isOlder(first: Identity, second: Identity): boolean {
  const ticks = ({ born }: Identity): number => Number(born.slice(born.indexOf("/") + 1) || Number.NaN);
  return HAS_PROC && ticks(first) < ticks(second);
}

/** Lists every process. Many callers ask at once, so one list serves until the current task of the event loop ends. */
export function allProcesses(): ProcessEntry[] {
  if (cached === undefined) {
    cached = HAS_PROC ? fromProc(0) : fromCommand();
    queueMicrotask(() => {
      cached = undefined;
    });
  }
  return cached;
}

/** Lists the pids that are in use. On Linux that is much cheaper than `allProcesses`, because no process is read. */
export function allPids(): Set<number> {
  return new Set(HAS_PROC ? readdirSync("/proc").map(Number) : allProcesses().map(({ pid }) => pid));
}

/** Lists at least the process `pid` and all later ones. It must be so recent that the pids can't have gone full circle. */
export function processesSince(pid: number): ProcessEntry[] {
  const last = HAS_PROC ? Number(read("/proc/sys/kernel/ns_last_pid") ?? 0) : 0;
  if (last < pid) return allProcesses();
  return last === pid ? entryOf(pid) : fromProc(pid);
}

/** Reads one process, on Linux only. The list is empty if the process has ended. */
export function entryOf(pid: number): ProcessEntry[] {
  const stat = statOf(pid);
  const [state, parent, group, session] = stat;
  // A main thread that has exited is shown as a zombie too, while the other threads still run.
  if (state === undefined || state === "X" || (state === "Z" && Number(stat[17]) <= 1)) return [];
  let variables: { list: string[] | undefined } | undefined;
  const environment = (): string[] | undefined => {
    variables ??= { list: read(`/proc/${pid}/environ`)?.split("\0").filter(Boolean) };
    return variables.list;
  };
  const born = birthIn(stat);
  return [{ pid, born, parent: Number(parent), group: Number(group), session: Number(session), environment }];
}

/** Returns the environment that a process was started with. It is empty outside Linux, and if the process has ended. */
export function environmentOfProcess(pid: number): Record<string, string> {
  const variables = entryOf(pid)[0]?.environment() ?? [];
  // The table reads bytes, and a secret must be masked as the text that it is.
  return Object.fromEntries(variables.map((bytes) => Buffer.from(bytes, "latin1").toString().split(/=(.*)/s, 2)));
}

function fromProc(firstPid: number): ProcessEntry[] {
  const list = (): number[] => readdirSync("/proc").flatMap((name) => (Number(name) >= firstPid ? Number(name) : []));
  const pids = new Set(list());
  const entries = [...pids].flatMap(entryOf);
  if (entries.length === pids.size) return entries;
  // A process that ended while the list was read may have left a child that the list doesn't have.
  return entries.concat(list().flatMap((pid) => (pids.has(pid) ? [] : entryOf(pid))));
}

/** The fields of /proc/PID/stat after the program's name: the state, the parent, the group, the session, and so on. */
function statOf(pid: number): string[] {
  const stat = read(`/proc/${pid}/stat`);
  return stat ? stat.slice(stat.lastIndexOf(")") + 2).split(" ") : [];
}

/** Formats a process's start time. State directories hold this text, so its form must not change. */
function birthIn(stat: string[]): string {
  bootId ??= read("/proc/sys/kernel/random/boot_id")?.trim() ?? "";
  return stat.length === 0 ? "" : `${bootId}/${stat[19]}`;
}

function fromCommand(only?: number): ProcessEntry[] {
  if (process.platform === "win32") {
    const which = only === undefined ? "" : `-Id ${only}`;
    const script = `Get-Process ${which} | ForEach-Object { "$($_.Id) $($_.StartTime.Ticks)" }`;
    const rows = run("powershell", ["-NoProfile", "-Command", script]).matchAll(/^(\d+) (\d+)/gm);
    return [...rows].map(([, id, born = ""]) => {
      const pid = Number(id);
      return { pid, born, parent: 0, group: pid, session: pid, environment: () => undefined };
    });
  }
  const which = only === undefined ? ["-A"] : ["-p", String(only)];
  const listing = run("ps", [...which, "-Eww", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="]);
  const rows = [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm)];
  // The listing has `ps` itself, which would look like a new child of ours each time.
  return rows
    .filter((row) => !(Number(row[2]) === process.pid && row[5]?.includes("pid=,ppid=,pgid=")))
    .map(([, pid, parent, group, born = "", rest = ""]) => ({
      pid: Number(pid),
      born,
      parent: Number(parent),
      group: Number(group),
      session: Number(group),
      environment: () => rest.split(" "),
    }));
}

function run(program: string, args: string[]): string {
  try {
    const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
    return execFileSync(program, args, { encoding: "utf8", env, maxBuffer: 2 ** 28, windowsHide: true });
  } catch {
    return "";
  }
}

/**
 * Reads a file in /proc, or returns undefined if the process has ended or is another user's. Any other failure is
 * thrown, so that it is not mistaken for the end of the process.
 */
function read(path: string): string | undefined {
  try {
    return readFileSync(path, "latin1");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
