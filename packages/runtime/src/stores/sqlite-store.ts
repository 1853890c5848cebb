import { existsSync, statSync } from "node:fs";
import { HostError } from "../base/errors.js";
import type { Batch, Store, TurnInput } from "../core/store.js";
import { UPDATE_INDEXES, writesOf } from "./batch-writes.js";
import { type Database, openDatabase } from "./sqlite.js";
import { SqliteReader } from "./sqlite-reader.js";
import { BUSY_MS, createStoreFile, migrate, openChecked, toStoreError } from "./store-file.js";
import { WriteThread } from "./write-thread.js";

/**
 * The indexes of events and turns by agent are brought up to date after so many events. Doing that in each commit would
 * write two more pages for each agent in it.
 */
const UNINDEXED_EVENTS = 2048;

/** The durable store. Its caller holds the directory's lock. It reads on this thread, and writes on another. */
export class SqliteStore extends SqliteReader implements Store {
  readonly #inode = statSync(this.file).ino;
  readonly #thread: WriteThread;
  #unindexed = 0;
  /** The prompts of the last commit, by their turns' numbers. Most of them are sent right after it. */
  #newPrompts: Map<number, string> | undefined;
  /** No later turn has an input, so most turns need no look-up. */
  #lastWithInput = Number(this.column("SELECT coalesce(max(turn), 0) FROM inputs", [])[0]);

  /** Creates the file if there is none. One that is damaged or too new is refused before anything is written. */
  static async open(file: string): Promise<SqliteStore> {
    let thread: WriteThread | undefined;
    try {
      if (existsSync(file)) readWhatRecoveryNeeds(file);
      else createStoreFile(file);
      const db = openDatabase(file, "rw", BUSY_MS);
      db.exec("PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON");
      migrate(db);
      thread = await WriteThread.start(file, BUSY_MS);
      // Recovery reads the events of each active agent. That is only slower if a full disk refuses this.
      await thread.transact([UPDATE_INDEXES], false).catch(() => {});
      return new SqliteStore(db, file, thread);
    } catch (error) {
      await thread?.close();
      throw toStoreError(file, error);
    }
  }

  private constructor(db: Database, file: string, thread: WriteThread) {
    super(db, file);
    this.#thread = thread;
  }

  async commit(batch: Batch): Promise<void> {
    this.#newPrompts = undefined;
    for (const { number } of batch.inputs) this.#lastWithInput = Math.max(this.#lastWithInput, number);
    this.#unindexed += batch.events.length;
    const indexes = this.#unindexed >= UNINDEXED_EVENTS;
    if (batch.sync) this.#requireSameFile();
    try {
      await this.#thread.transact(writesOf(batch, indexes), batch.sync);
    } catch (error) {
      throw toStoreError(this.file, error);
    }
    if (indexes) this.#unindexed = 0;
    this.#newPrompts = new Map(batch.accepted.map(({ turn, prompt }) => [turn.number, prompt]));
  }

  waitForCommit(): void {
    this.#thread.wait();
  }

  override prompt(number: number): string | undefined {
    return this.#newPrompts?.get(number) ?? super.prompt(number);
  }

  override input(number: number): TurnInput | undefined {
    return number > this.#lastWithInput ? undefined : super.input(number);
  }

  override async close(): Promise<void> {
    await this.#thread.close();
    super.close();
  }

  /** SQLite would go on writing to a file that was removed, and no later host could find it. */
  #requireSameFile(): void {
    if (statSync(this.file, { throwIfNoEntry: false })?.ino === this.#inode) return;
    const message = `${this.file} was removed or moved while its host was running. Put it back, or restart the host.`;
    throw new HostError("store_failed", message);
  }
}

function readWhatRecoveryNeeds(file: string): void {
  const reader = new SqliteReader(openChecked(file, true), file);
  try {
    reader.lastCursor();
    for (const id of reader.agentIds({ active: true })) reader.agent(id);
  } finally {
    reader.close();
  }
}
