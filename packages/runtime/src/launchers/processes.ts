// Finding a launch's processes, and telling them from strangers that have their pids.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** In a worker's environment, so that it can be found by a host that never learned its pid. */
export const TOKEN_VARIABLE = "TURNWIRE_LAUNCH_ID";

const HAS_PROC = process.platform === "linux";
const WINDOWS = process.platform === "win32";

/** A pid, and what no later process with that pid will have. */
export interface Identity {
  pid: number;
  born: string;
}

/** A process that is alive. A zombie is not, however long its new parent takes to notice. */
export interface Process extends Identity {
  group: number;
  token(): string | undefined;
}

let bootId: string | undefined;
let recent: Process[] | undefined;

export function identify(pid: number): Identity {
  return { pid, born: (HAS_PROC ? fromProc(pid) : listed(pid)[0])?.born ?? "" };
}

/** Every process. Many launches ask at once, so one list serves until the current task ends. */
export function allProcesses(): Process[] {
  if (recent === undefined) {
    const pids = HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
    recent = HAS_PROC ? pids.flatMap((pid) => fromProc(pid) ?? []) : listed();
    queueMicrotask(() => {
      recent = undefined;
    });
  }
  return recent;
}

/** The processes of a launch by another host. Each has its token, or is in the group of its very leader. */
export function processesOf(token: string, leader: Identity | undefined): Process[] {
  const all = allProcesses().filter(({ pid }) => pid !== process.pid);
  const group = leader === undefined ? all : all.filter((each) => each.group === leader.pid);
  const ours = (each: Process): boolean =>
    (each.pid === leader?.pid && each.born === leader.born) || each.token() === token;
  const groups = new Set(group.filter(ours).map((each) => each.group));
  // A worker leads a group of its own, unless its host died between the fork and the exec.
  const own = allProcesses().find(({ pid }) => pid === process.pid)?.group;
  return group.filter((each) => (each.group === own ? ours(each) : groups.has(each.group)));
}

/** Whether the group of a child of ours still has a live member. */
export function isGroupAlive(group: number): boolean {
  return !WINDOWS && send(-group, 0) && allProcesses().some((each) => each.group === group);
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  if (WINDOWS) spawnSync("taskkill", ["/pid", String(group), "/T", "/F"], { windowsHide: true });
  else send(-group, signal);
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  if (WINDOWS) signalGroup(pid, signal);
  else send(pid, signal);
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    // 0 and -1 would mean our own group, and everything.
    return Math.abs(pid) > 1 && process.kill(pid, signal);
  } catch {
    return false;
  }
}

function fromProc(pid: number): Process | undefined {
  const stat = read(`/proc/${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // A leader whose other threads still run is shown as a zombie too.
  if (stat === "" || fields[0] === "X" || (fields[0] === "Z" && Number(fields[17]) <= 1)) return undefined;
  bootId ??= read("/proc/sys/kernel/random/boot_id").trim();
  let token: string | undefined;
  return {
    pid,
    group: Number(fields[2]),
    born: `${bootId}/${fields[19]}`,
    token: () => (token ??= tokenIn(read(`/proc/${pid}/environ`))),
  };
}

function listed(only?: number): Process[] {
  if (WINDOWS) {
    const which = only === undefined ? "" : `-Id ${only}`;
    const script = `Get-Process ${which} | ForEach-Object { "$($_.Id) $($_.StartTime.Ticks)" }`;
    return [...run("powershell", ["-NoProfile", "-Command", script]).matchAll(/^(\d+) (\d+)/gm)].map(
      ([, pid, born = ""]) => ({ pid: Number(pid), group: Number(pid), born, token: () => undefined }),
    );
  }
  const which = only === undefined ? ["-A"] : ["-p", String(only)];
  const listing = run("ps", [...which, "-Eww", "-o", "pid=,pgid=,stat=,lstart=,command="]);
  return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm)].map(
    ([, pid, group, born = "", rest = ""]) => ({
      pid: Number(pid),
      group: Number(group),
      born,
      token: () => tokenIn(rest),
    }),
  );
}

function tokenIn(environment: string): string {
  return new RegExp(`(?:^|[\\0 ])${TOKEN_VARIABLE}=(\\w+)`).exec(environment)?.[1] ?? "";
}

function run(program: string, args: string[]): string {
  try {
    const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
    return execFileSync(program, args, { encoding: "utf8", env, maxBuffer: 2 ** 28, windowsHide: true });
  } catch {
    return "";
  }
}

/** Any process may end between two looks at it. Any other failure must not be taken for its end. */
function read(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) return "";
    throw error;
  }
}
