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

/**
 * The tries last long enough for a killed host to be gone, or for a host that has just taken the lock to write
 * host.json.
 */
const LOCK_TRIES = 10;
const LOCK_RETRY_MS = 50;
const OWN_NAMES = /^(store\.db.*|host\.(lock|log|json.*)|agents|sockets|replays|\.gitignore)$/;

/**
 * The contents of host.json: which host holds the directory, and how to reach it. It may be left over from a host that
 * died.
 */
export interface Owner {
  pid: number;
  hostname: string;
  since: string;
  socket: string;
  /**
   * A secret that a client sends to prove that it can read host.json. A Windows named pipe has no file mode to restrict
   * access.
   */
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

  /**
   * An id that stays the same when the directory is moved, and differs in a copy. So the host of a copy doesn't adopt
   * the original's workers.
   */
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
          throw this.#lockedError();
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

  /**
   * Restricts the directory to its owner, unless it also holds the user's own files. The host's files are private
   * either way.
   */
  makePrivate(): void {
    if (!readdirSync(this.path).every((name) => OWN_NAMES.test(name))) return;
    if (process.platform !== "win32") chmodSync(this.path, 0o700);
    const ignore = join(this.path, ".gitignore");
    // Git should ignore the directory, which holds prompts and output. Users may want to commit replay files.
    if (!existsSync(ignore)) writeFileSync(ignore, "/*\n!/replays\n", { mode: 0o600 });
  }

  removeOwner(): void {
    rmSync(join(this.path, "host.json"), { force: true });
  }

  #lockedError(): HostError {
    const owner = this.owner();
    const who = owner ? `process ${owner.pid} on ${owner.hostname}, since ${owner.since}` : "a host that is starting";
    const fix = "Reach it with connectHost or the command line, stop it, or use another state directory.";
    return new HostError("store_locked", `${this.path} is held by ${who}. ${fix}`);
  }
}

/**
 * Returns a safe file name for an agent, whose id can be any text. An agent that reuses the id of a pruned one gets a
 * different name.
 */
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
