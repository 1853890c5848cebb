import { existsSync, readdirSync, readFileSync } from "node:fs";

/** A child has this long between SIGTERM and SIGKILL, well inside the host's own grace. */
const GRACE_MS = 1000;
const POLL_MS = 10;

/** Ends every process that descends from this one. On Windows, Node's job object does that by itself. */
export async function endDescendants(): Promise<void> {
  if (process.platform === "win32") return;
  const childrenOf = existsSync(`/proc/self/task/${process.pid}/children`) ? childrenFromProc : await childrenFromPs();
  const descend = (pid: number): number[] => childrenOf(pid).flatMap((child) => [child, ...descend(child)]);
  let living = descend(process.pid).filter((pid) => signal(pid, "SIGTERM"));
  for (let waited = 0; living.length > 0 && waited < GRACE_MS; waited += POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    living = living.filter((pid) => signal(pid, 0));
  }
  for (const pid of [...living, ...living.flatMap(descend)]) signal(pid, "SIGKILL");
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function childrenFromProc(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, "utf8"),
    );
    return (lists.join(" ").match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

async function childrenFromPs(): Promise<(pid: number) => number[]> {
  const { spawnSync } = await import("node:child_process");
  const listing = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
  const rows = [...listing.matchAll(/(\d+)\s+(\d+)/g)];
  return (pid) => rows.filter((row) => Number(row[2]) === pid).map((row) => Number(row[1]));
}
