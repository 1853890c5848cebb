// The format of the store's file, and the checks that it passes before anything is written to it.
import { closeSync, existsSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { HostError, messageOf } from "../base/errors.js";
import { type Database, openDatabase, sqliteCode } from "./sqlite.js";
import { SCOPE_INDEXES } from "./sqlite-selection.js";
import { USAGE_MIGRATION } from "./sqlite-usage.js";

/** "twir", in SQLite's header. */
const APPLICATION_ID = 0x74776972;
const FORMAT_VERSION = 2;
/** A larger store is read whole only by `doctor`, so that opening it stays quick. */
const CHECKED_AT_OPEN_BYTES = 32 * 1024 * 1024;
export const BUSY_MS = 5000;

// Text that a user or a worker chose is stored as JSON, which can hold a NUL and a lone surrogate. Ids can't have those.
const SCHEMA = `
  PRAGMA auto_vacuum = INCREMENTAL;
  BEGIN;
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = 1;
  CREATE TABLE agents (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT, parent TEXT, spec TEXT NOT NULL);
  CREATE INDEX agents_by_session ON agents (session) WHERE session IS NOT NULL;
  CREATE INDEX agents_by_parent ON agents (parent) WHERE parent IS NOT NULL;
  CREATE TABLE records (agent TEXT PRIMARY KEY, active INTEGER NOT NULL, updated_at INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE INDEX records_active ON records (agent) WHERE active;
  CREATE TABLE turns (
    number INTEGER PRIMARY KEY, agent TEXT NOT NULL, command_id TEXT NOT NULL, new_run INTEGER NOT NULL,
    outcome TEXT, prompt TEXT NOT NULL, UNIQUE (agent, command_id)
  );
  CREATE INDEX turns_open ON turns (agent, number) WHERE outcome IS NULL;
  CREATE TABLE events (cursor INTEGER PRIMARY KEY, agent TEXT NOT NULL, event TEXT NOT NULL);
  CREATE INDEX events_by_agent ON events (agent);
  CREATE TABLE closed_topics (scope TEXT PRIMARY KEY);
  CREATE TABLE pruned (cursor INTEGER NOT NULL);
  INSERT INTO pruned VALUES (0);
  COMMIT;`;

/** The changes that lead from each format version to the next, from version 1 on. */
const MIGRATIONS = [
  `${USAGE_MIGRATION}
   ${SCOPE_INDEXES}
   -- The host's own command ids begin with the time, so a commit adds all of its turns to one page of their index.
   ALTER TABLE turns RENAME TO old_turns;
   CREATE TABLE turns (
     number INTEGER PRIMARY KEY, agent TEXT NOT NULL, command_id TEXT NOT NULL, new_run INTEGER NOT NULL,
     outcome TEXT, prompt TEXT NOT NULL
   );
   INSERT INTO turns SELECT * FROM old_turns;
   DROP TABLE old_turns;
   CREATE UNIQUE INDEX turns_by_command ON turns (command_id, agent);
   CREATE INDEX turns_open ON turns (agent, number) WHERE outcome IS NULL;
   CREATE TABLE inputs (turn INTEGER PRIMARY KEY, input TEXT NOT NULL);
   CREATE TABLE attachments (hash TEXT PRIMARY KEY, data TEXT NOT NULL);
   CREATE TABLE attached (turn INTEGER NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (turn, hash)) WITHOUT ROWID;
   CREATE INDEX attached_by_hash ON attached (hash);
   CREATE TABLE steps (turn INTEGER NOT NULL, position INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (turn, position));
   CREATE TRIGGER turn_ended AFTER UPDATE OF outcome ON turns BEGIN
     DELETE FROM steps WHERE turn = NEW.number;
     DELETE FROM attached WHERE turn = NEW.number;
   END;
   CREATE TRIGGER detached AFTER DELETE ON attached WHEN NOT EXISTS (SELECT 1 FROM attached WHERE hash = OLD.hash) BEGIN
     DELETE FROM attachments WHERE hash = OLD.hash;
   END;
   -- agent_events and agent_turns are indexes by agent, up to the cursor in indexed_to.
   CREATE TABLE agent_events (agent TEXT NOT NULL, cursor INTEGER NOT NULL, PRIMARY KEY (agent, cursor)) WITHOUT ROWID;
   INSERT INTO agent_events SELECT agent, cursor FROM events ORDER BY 1, 2;
   CREATE TABLE indexed_to (cursor INTEGER NOT NULL);
   INSERT INTO indexed_to SELECT coalesce(max(cursor), 0) FROM events;
   CREATE TABLE agent_turns (agent TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (agent, number)) WITHOUT ROWID;
   INSERT INTO agent_turns SELECT agent, number FROM turns WHERE number <= (SELECT cursor FROM indexed_to) ORDER BY 1, 2;
   DROP INDEX events_by_agent;`,
];

/** Brings a store to the current format, in one transaction. A reader without the lock needs only version 1. */
export function migrate(db: Database): void {
  const version = Number(db.prepare("PRAGMA user_version").raw(true).all([])[0]?.[0]);
  if (version === FORMAT_VERSION) return;
  db.exec(`BEGIN IMMEDIATE; ${MIGRATIONS.slice(version - 1).join("")} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT`);
}

/** Creates the store's file atomically. So an empty file always means damage, and never a new store. */
export function createStoreFile(file: string): void {
  if (existsSync(`${file}-wal`) && statSync(`${file}-wal`).size > 0) {
    throw damaged(file, "it is missing, but its write-ahead log is there");
  }
  const draft = `${file}.new`;
  for (const left of [draft, `${draft}-journal`]) rmSync(left, { force: true });
  // SQLite gives its other files the mode of this one.
  closeSync(openSync(draft, "wx", 0o600));
  const db = openDatabase(draft, "rw", BUSY_MS);
  try {
    db.exec(SCHEMA);
    migrate(db);
  } finally {
    db.close();
  }
  renameSync(draft, file);
}

/** Opens the file for reading alone. Throws if it is not a sound store of a version that we know. */
export function openChecked(file: string, thorough: boolean): Database {
  const db = openDatabase(file, "ro", BUSY_MS);
  const pragma = (name: string): unknown => db.prepare(`PRAGMA ${name}`).raw(true).all([])[0]?.[0];
  try {
    if (pragma("application_id") !== APPLICATION_ID) throw damaged(file, "it is not a turnwire store");
    const version = Number(pragma("user_version"));
    if (version > FORMAT_VERSION) {
      const message = `${file} has format version ${version}, and this turnwire reads version ${FORMAT_VERSION}. Upgrade turnwire. The file was not changed.`;
      throw new HostError("store_too_new", message);
    }
    if (version < 1) throw damaged(file, `its format version is ${version}`);
    const verdict = thorough && statSync(file).size <= CHECKED_AT_OPEN_BYTES ? pragma("quick_check(1)") : "ok";
    if (verdict !== "ok")
      throw damaged(
        file,
        String(verdict)
          .replace(/^\*\*\*.*\n/, "")
          .replaceAll("\n", " "),
      );
    return db;
  } catch (error) {
    db.close();
    throw toStoreError(file, error);
  }
}

/** Converts an error to a `HostError` that says whether the file is damaged, or the disk can't be read or written. */
export function toStoreError(file: string, error: unknown): HostError {
  if (error instanceof HostError) return error;
  const isDamage = error instanceof SyntaxError || /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(sqliteCode(error));
  if (isDamage) return damaged(file, messageOf(error));
  const message = `Can't use ${file}: ${messageOf(error)}. Check that its disk has room, and that you may write there.`;
  return new HostError("store_failed", message, { cause: error });
}

function damaged(file: string, why: string): HostError {
  const fix = "Restore the state directory from a backup, or move it away to start afresh.";
  return new HostError("store_damaged", `${file} is damaged: ${why}. It was not changed. ${fix}`);
}
