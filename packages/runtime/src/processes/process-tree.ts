// The runtime's one way to find and end a process together with all that it has started.
import type { ChildProcess } from "node:child_process";
import { MARK_VARIABLES, type Mark } from "./marks.js";
import { poll } from "./poll.js";
import { signalProcess } from "./signals.js";
import { allProcesses, entryOf, type Identity, identify, isOlder, type ProcessEntry, processesSince } from "./table.js";

/** The default time between SIGTERM and SIGKILL. It is well inside the time that a host gives a worker to stop. */
export const GRACE_MS = 1000;
/** The system reuses pids in a cycle. No machine goes through the whole cycle in this time. */
const PID_REUSE_MS = 250;
const WINDOWS = process.platform === "win32";

export interface EndOptions {
  /** The time between SIGTERM and SIGKILL. With 0 there is no SIGTERM. */
  graceMs?: number;
  /** When to stop waiting for a process that outlives SIGKILL, as one does that is stuck in the kernel. Default: never. */
  giveUpMs?: number;
  /** Members to leave running, such as those that `members` gave before a turn began. */
  except?: readonly Identity[];
}

/**
 * A process and all that it has started. A process is a member if it is the root, has the mark (see marks.ts), descends
 * from a member, or shares a session that a member has made. It stays a member once it has been seen. The current
 * process is never a member.
 */
export class ProcessTree {
  readonly #variable: string;
  readonly #root: Identity | undefined;
  /** The start time of each member that has been seen, by its pid. */
  #known = new Map<number, string>();
  /**
   * Whether the last scan found a process with an empty environment. A member has one for a moment, while it loads a
   * program.
   */
  #sawBlank = false;
  #needsRescan = false;
  #child: { process: ChildProcess; startedAt: number; detached: boolean } | undefined;

  /** Without a `root`, the members are found by their mark alone. */
  constructor(mark: Mark, root?: Identity) {
    this.#variable = `${MARK_VARIABLES[mark.kind]}=${mark.id}`;
    this.#root = root;
    if (root !== undefined) this.#known.set(root.pid, root.born);
  }

  /** Call it right after the spawn of a child that was given the mark. `detached` is the option of that spawn. */
  static ofChild(child: ChildProcess, mark: Mark, detached = false): ProcessTree {
    const { pid } = child;
    // Outside Linux, reading a start time means running a program. It is not needed for a child that has not been
    // reaped.
    const root = pid !== undefined && process.platform === "linux" ? identify(pid) : undefined;
    const tree = new ProcessTree(mark, root);
    if (pid !== undefined) tree.#child = { process: child, startedAt: performance.now(), detached };
    return tree;
  }

  /** The members that are alive. It throws if the processes can't be listed, as when descriptors have run out. */
  members(): ProcessEntry[] {
    const root = this.#root;
    const table = this.#recentPid === undefined ? allProcesses() : processesSince(this.#recentPid);
    const candidates = table.filter((each) => root === undefined || !isOlder(each, root));
    const found = new Set(candidates.filter((each) => this.#isMember(each)));
    if (found.size > 0) addConnected(found, candidates, table);
    const blank = candidates.filter((each) => !found.has(each) && each.environment()?.length === 0);
    this.#needsRescan = blank.length > 0 && !this.#sawBlank;
    this.#sawBlank = blank.length > 0;
    this.#known = new Map([...found].map(({ pid, born }) => [pid, born]));
    return [...found].filter(({ pid }) => pid !== process.pid);
  }

  /**
   * Records the current members. Call this before killing a parent, because a child without the mark is found only
   * through its parent.
   */
  remember(): void {
    try {
      if (!WINDOWS) this.members();
    } catch {
      // The members with the mark are still found later.
    }
  }

  /** Sends SIGTERM and then SIGKILL, and resolves once no member is left that this user may signal. */
  async end({ graceMs = GRACE_MS, giveUpMs = Number.POSITIVE_INFINITY, except = [] }: EndOptions = {}): Promise<void> {
    const isExcepted = (each: Identity): boolean =>
      except.some(({ pid, born }) => pid === each.pid && born === each.born);
    if (WINDOWS) {
      // Windows shows no environments, so only the tree below a running child can be ended.
      if (this.#runningPid !== undefined && except.length === 0) signalProcess(this.#runningPid, "SIGKILL");
      return;
    }
    const asked = new Set<number>();
    let began: number | undefined;
    const signalAll = (): boolean => {
      began ??= performance.now();
      const waited = performance.now() - began;
      const living = this.members().filter((each) => {
        if (isExcepted(each)) return false;
        const gentleSignal = asked.has(each.pid) ? 0 : "SIGTERM";
        asked.add(each.pid);
        // A process that ended just before its signal may have left a child, so that needs another scan too.
        return signalProcess(each.pid, waited >= graceMs ? "SIGKILL" : gentleSignal) || gentleSignal !== 0;
      });
      return (living.length === 0 && !this.#needsRescan) || waited > giveUpMs;
    };
    // A short command that left nothing is the usual case, and it need not wait for a timer.
    if (this.#recentPid !== undefined && falseOnError(signalAll)) return;
    await new Promise<void>((resolve) => {
      poll(() => {
        const isDone = signalAll();
        if (isDone) resolve();
        return isDone;
      });
    });
  }

  get #runningPid(): number | undefined {
    const child = this.#child?.process;
    return child?.exitCode === null && child.signalCode === null ? child.pid : undefined;
  }

  /** The child's pid, while it is so recent that every member's pid is at least as high. */
  get #recentPid(): number | undefined {
    const child = this.#child;
    return child !== undefined && performance.now() - child.startedAt < PID_REUSE_MS ? child.process.pid : undefined;
  }

  #isMember(entry: ProcessEntry): boolean {
    if (entry.pid === this.#runningPid || this.#known.get(entry.pid) === entry.born) return true;
    if (entry.environment()?.includes(this.#variable)) return true;
    if (this.#child === undefined) return false;
    // The system doesn't give out the id of a session again while the session has a process.
    return this.#child.detached ? entry.session === this.#child.process.pid : isOrphanInOurGroup(entry);
  }
}

/** Adds the descendants of the members, and the other processes of the sessions that members have made. */
function addConnected(found: Set<ProcessEntry>, candidates: ProcessEntry[], table: ProcessEntry[]): void {
  const find = (pid: number): ProcessEntry | undefined => table.find((each) => each.pid === pid) ?? entryOf(pid)[0];
  const ownSession = find(process.pid)?.session;
  for (const member of found) {
    const leader = find(member.session);
    // A session whose leader is not a member doesn't belong to the tree, even if a member runs in it.
    const isOurs = member.session > 1 && member.session !== ownSession && (leader === undefined || found.has(leader));
    for (const each of candidates) {
      if (each.parent === member.pid || (isOurs && each.session === member.session)) found.add(each);
    }
  }
}

/**
 * Whether a process is in the group that the current process leads, and has lost its parent. The other commands of a
 * shell pipeline still have theirs.
 */
function isOrphanInOurGroup({ pid, parent, group, session }: ProcessEntry): boolean {
  if (process.platform !== "linux" || group !== process.pid || pid === process.pid) return false;
  return entryOf(parent)[0]?.session !== session;
}

function falseOnError(look: () => boolean): boolean {
  try {
    return look();
  } catch {
    return false;
  }
}
