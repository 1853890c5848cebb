// A command stays in the worker's process group, so that a host which kills the group gets it too. That leaves no
// group of its own to signal, and its processes are found one by one.
import { type ChildProcess, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { signalGroup, signalProcess } from "../../launchers/processes.js";

/** In the command's environment. It gives away a process that has left both its parent and the group. */
export const MARK_VARIABLE = "TURNWIRE_EXEC_ID";
/** Between SIGTERM and SIGKILL. */
export const GRACE_MS = 1000;
const POLL_MS = 10;
/** Pids are handed out in a circle, and no machine goes around it in this time. */
const ONE_LAP_MS = 250;

interface Candidate {
  pid: number;
  parent: number;
  /** Whether it is the command's, whoever its parent is. */
  marked: boolean;
}

/** A command that was just started, and every process that comes of it. */
export class Family {
  readonly #child: ChildProcess;
  readonly #mark: string;
  readonly #began = performance.now();
  /** On Linux, in the kernel's ticks. Nothing older is the command's. */
  readonly #born: number;

  constructor(child: ChildProcess, id: string) {
    this.#child = child;
    this.#mark = `${MARK_VARIABLE}=${id}`;
    this.#born = Number(statOf(child.pid ?? 0)[19]);
  }

  /** Resolves once none is left, or once SIGKILL has had as long as SIGTERM. */
  async end(): Promise<void> {
    if (process.platform === "win32") {
      const pid = this.#running();
      if (pid !== undefined) signalGroup(pid, "SIGKILL");
      return;
    }
    const began = performance.now();
    const asked = new Set<number>();
    for (let living = this.#find([]); living.length > 0; living = this.#find(living)) {
      const waited = performance.now() - began;
      if (waited > 2 * GRACE_MS) return;
      for (const pid of living) {
        if (waited > GRACE_MS) signalProcess(pid, "SIGKILL");
        else if (!asked.has(pid)) signalProcess(pid, "SIGTERM");
        asked.add(pid);
      }
      await sleep(POLL_MS);
    }
  }

  #running(): number | undefined {
    const { pid, exitCode, signalCode } = this.#child;
    return exitCode === null && signalCode === null ? pid : undefined;
  }

  /** Those that were `known` a moment ago are still the command's, though their parent may have gone. */
  #find(known: number[]): number[] {
    const candidates = process.platform === "linux" ? this.#fromProc() : this.#fromPs();
    const roots = [this.#running(), ...known];
    const found = new Set(candidates.filter(({ pid, marked }) => marked || roots.includes(pid)).map(({ pid }) => pid));
    for (const member of found) for (const { pid, parent } of candidates) if (parent === member) found.add(pid);
    return [...found];
  }

  #fromProc(): Candidate[] {
    return this.#recentPids().flatMap((pid) => {
      const stat = statOf(pid);
      const [state, parent, group] = stat;
      if (state === undefined || state === "X" || (state === "Z" && Number(stat[17]) <= 1)) return [];
      if (pid === process.pid || Number(stat[19]) < this.#born) return [];
      // An orphan in a group that this worker leads has cleared its environment. A pipeline's other commands are no orphans.
      const orphan = Number(group) === process.pid && statOf(Number(parent))[3] !== stat[3];
      const marked = orphan || read(`/proc/${pid}/environ`).split("\0").includes(this.#mark);
      return { pid, parent: Number(parent), marked };
    });
  }

  /** After a short command, only the few pids that were handed out since need a look. */
  #recentPids(): number[] {
    const first = this.#child.pid ?? 0;
    const last = performance.now() - this.#began < ONE_LAP_MS ? Number(read("/proc/sys/kernel/ns_last_pid")) : 0;
    if (last === first) return this.#running() === undefined ? [] : [first];
    const all = readdirSync("/proc").map(Number).filter(Number.isInteger);
    return last > first ? all.filter((pid) => pid >= first) : all;
  }

  #fromPs(): Candidate[] {
    const columns = ["-A", "-Eww", "-o", "pid=,ppid=,stat=,command="];
    const listing = spawnSync("ps", columns, { encoding: "utf8", maxBuffer: 2 ** 28 }).stdout ?? "";
    return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* (.*)$/gm)].map(([, pid, parent, rest = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      marked: rest.split(" ").includes(this.#mark),
    }));
  }
}

/** The fields after the name: the state, the parent, the group, the session, and so on. */
function statOf(pid: number): string[] {
  return /^.*\) (.*)$/s.exec(read(`/proc/${pid}/stat`))?.[1]?.split(" ") ?? [];
}

/** A process may end at any moment, and another user's can't be read. */
function read(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}
