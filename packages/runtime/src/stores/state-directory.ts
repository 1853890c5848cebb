import { createHash } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HostError } from "../base/errors.js";
import type { AgentSpec } from "../core/agent/state.js";
import { replaceFile } from "../worker/durable-file.js";
import { openDatabase, sqliteCode } from "./sqlite.js";
import { toStoreError } from "./store-file.js";

/** Long enough for a host that was just killed to be gone, or for one that has just won to say who it is. */
const LOCK_TRIES = 10;
const LOCK_RETRY_MS = 50;
const OWN_NAMES = /^(store\.db.*|host\.(lock|log|json.*)|agents|sockets|replays|\.gitignore)$/;

/** Who holds a directory, and how to reach it. It may be left over from a host that died. */
export interface Owner {
  pid: number;
  hostname: string;
  since: string;
  socket: string;
  /** A client shows that it can read this file. A named pipe has no mode to do that job. */
  key: string;
}

/** The files of a state directory. No name in it comes from a user. */
export class StateDirectory {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
    if (existsSync(this.path) && !statSync(this.path).isDirectory()) {
      throw new HostError("invalid_argument", `${this.path} is a file, and a state directory must be a folder.`);
    }
  }

  get storeFile(): string {
    return join(this.path, "store.db");
  }

  /** The same after a move, and different in a copy, whose host must not take the original's workers for its own. */
  get identity(): string {
    const { dev, ino } = statSync(this.path, { bigint: true });
    return `${dev}:${ino}`;
  }

  agentDirectory(spec: AgentSpec): string {
    return join(this.path, "agents", fileNameOf(spec));
  }

  owner(): Owner | undefined {
    try {
      return JSON.parse(readFileSync(join(this.path, "host.json"), "utf8")) ?? undefined;
    } catch {
      return undefined;
    }
  }

  writeOwner(socket: string, key: string): void {
    const owner: Owner = { pid: process.pid, hostname: hostname(), since: new Date().toISOString(), socket, key };
    replaceFile(join(this.path, "host.json"), JSON.stringify(owner));
  }

  /** Resolves to a function that unlocks. The lock is the kernel's, so it ends with its process. */
  async lock(): Promise<() => void> {
    const file = join(this.path, "host.lock");
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      // Closing any descriptor of a file drops this process's locks on it, so an existing one is never opened here.
      if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
      const db = openDatabase(file, "rw", 0);
      for (let tries = 1; !tryLock(() => db.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")); tries++) {
        if (tries < LOCK_TRIES) await sleep(LOCK_RETRY_MS * (0.5 + Math.random()));
        else {
          db.close();
          throw this.#held();
        }
      }
      return () => {
        db.exec("ROLLBACK");
        db.close();
      };
    } catch (error) {
      throw toStoreError(file, error);
    }
  }

  /** A folder that also holds the user's own files, such as their project, keeps its mode. Ours are private anyway. */
  makePrivate(): void {
    if (!readdirSync(this.path).every((name) => OWN_NAMES.test(name))) return;
    if (process.platform !== "win32") chmodSync(this.path, 0o700);
    const ignore = join(this.path, ".gitignore");
    // It has prompts and output in it. A replay file is something that a user may want to commit.
    if (!existsSync(ignore)) writeFileSync(ignore, "/*\n!/replays\n", { mode: 0o600 });
  }

  removeOwner(): void {
    rmSync(join(this.path, "host.json"), { force: true });
  }

  #held(): HostError {
    const owner = this.owner();
    const who = owner ? `process ${owner.pid} on ${owner.hostname}, since ${owner.since}` : "a host that is starting";
    const mend = "Reach it with connectHost or the command line, stop it, or use another state directory.";
    return new HostError("store_locked", `${this.path} is held by ${who}. ${mend}`);
  }
}

/** An id can be any text. An agent that takes the id of a pruned one gets none of its files. */
export function fileNameOf({ id, createdAt }: AgentSpec): string {
  return digest([id, createdAt]);
}

export function digest(parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);
}

function tryLock(take: () => void): boolean {
  try {
    take();
    return true;
  } catch (error) {
    if (sqliteCode(error).startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}
