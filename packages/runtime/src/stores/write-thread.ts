// Runs the store's transactions on a thread of their own, so that a sync never blocks the host's event loop.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Cell, databaseUri, sqlitePath } from "./sqlite.js";

/** A statement and its values. Without values, the text may have several statements. */
export type Write = [sql: string, values?: Cell[]];

/** Some of a transaction's writes. The last part says how the transaction ends. */
interface Part {
  sync: boolean;
  writes: Write[];
  end?: "COMMIT" | "ROLLBACK";
}

/** A transaction is sent in parts of about so many values, so that the thread stores one while the next is encoded. */
const PART_VALUES = 96;
/** A blocked host looks up at least this often, in case the thread has died. */
const WAIT_MS = 1000;

/**
 * The thread's program. It is a text, because no file of ours is there in an app that was bundled. It answers its start
 * and each transaction with null or an error, and it ends on null.
 */
const PROGRAM = `
  const { parentPort, workerData: { driver, uri, timeout, isBusy } } = require("node:worker_threads");
  const db = new (require(driver))(uri, { timeout });
  // Rare checkpoints copy a page that every commit changes only once.
  db.exec("PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 16777216");
  const statements = new Map();
  let isSyncing;
  let isOpen = false;
  let failure = null;

  function run(sql, values) {
    if (values === undefined) return db.exec(sql);
    if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
    statements.get(sql).run(values);
  }

  function runPart({ sync, writes, end }) {
    try {
      if (isSyncing !== sync) db.exec("PRAGMA synchronous = " + (sync ? "FULL" : "NORMAL"));
      isSyncing = sync;
      if (!isOpen) db.exec("BEGIN IMMEDIATE");
      isOpen = true;
      for (const [sql, values] of writes) run(sql, values);
      if (end !== undefined) db.exec(end);
    } catch ({ code, message }) {
      failure = { code, message };
      // A statement that has failed can't be used again.
      statements.clear();
      if (db.inTransaction) db.exec("ROLLBACK");
    }
  }

  function close() {
    try {
      // This leaves everything in the one file, for whoever copies it.
      db.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // The write-ahead log stays, and the next host reads it.
    }
    db.close();
    parentPort.close();
  }

  parentPort.on("message", (part) => {
    if (part === null) return close();
    if (failure === null) runPart(part);
    if (part.end === undefined) return;
    parentPort.postMessage(failure);
    failure = null;
    isOpen = false;
    Atomics.store(isBusy, 0, 0);
    Atomics.notify(isBusy, 0);
  });
  parentPort.postMessage(null);`;

/** A connection to the store's file that writes, one transaction at a time. */
export class WriteThread {
  readonly #worker: Worker;
  readonly #isBusy = new Int32Array(new SharedArrayBuffer(4));
  #waiting: { resolve(): void; reject(error: unknown): void } | undefined;
  /** Set once the thread has ended. Nobody knows what became of its last transaction, so no other may follow. */
  #ended: Error | undefined;

  static async start(file: string, busyMs: number): Promise<WriteThread> {
    const thread = new WriteThread(file, busyMs);
    await thread.#answer();
    return thread;
  }

  private constructor(file: string, timeout: number) {
    this.#worker = new Worker(PROGRAM, {
      eval: true,
      workerData: { driver: sqlitePath(), uri: databaseUri(file, "rw"), timeout, isBusy: this.#isBusy },
      // Its garbage dies young, so a small nursery is enough.
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
      // The app's preloads must not run a second time. Only Yarn's loader is needed, to find libsql's own packages.
      execArgv: [],
      env: process.versions.pnp === undefined ? {} : undefined,
    });
    this.#worker.on("message", (failure: { code?: string; message: string } | null) => {
      if (failure === null) this.#waiting?.resolve();
      else this.#waiting?.reject(Object.assign(new Error(failure.message), { code: failure.code }));
    });
    let cause = "it has stopped";
    this.#worker.on("error", (error: Error) => {
      cause = error.message;
    });
    this.#worker.on("exit", () => {
      this.#ended = new Error(`the thread that writes it has ended (${cause}), so the host must be restarted`);
      this.#waiting?.reject(this.#ended);
    });
  }

  /** Rejects, and changes nothing, if any write fails. With `sync`, the transaction survives a power cut. */
  transact(writes: Iterable<Write>, sync: boolean): Promise<void> {
    if (this.#ended !== undefined) return Promise.reject(this.#ended);
    Atomics.store(this.#isBusy, 0, 1);
    try {
      let part: Write[] = [];
      let values = 0;
      for (const write of writes) {
        part.push(write);
        values += write[1]?.length ?? 0;
        if (values < PART_VALUES) continue;
        this.#send({ sync, writes: part });
        part = [];
        values = 0;
      }
      this.#send({ sync, writes: part, end: "COMMIT" });
      return this.#answer();
    } catch (error) {
      this.#send({ sync, writes: [], end: "ROLLBACK" });
      return this.#answer().then(() => Promise.reject(error));
    }
  }

  /** Blocks until the transaction under way has ended. */
  wait(): void {
    Atomics.wait(this.#isBusy, 0, 1, WAIT_MS);
  }

  async close(): Promise<void> {
    if (this.#ended !== undefined) return;
    this.#worker.postMessage(null);
    await once(this.#worker, "exit");
  }

  #send(part: Part): void {
    this.#worker.postMessage(part);
  }

  #answer(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
    });
  }
}
