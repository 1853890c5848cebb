// The floor of a durable turn: one synced commit for the prompt, and one for the outcome. Lanes share their commits.
import { join } from "node:path";
import Database from "libsql";
import { ANSWER } from "./work.js";

/**
 * @param {import("./work.js").Setting} setting
 * @returns {Promise<import("./work.js").Side>}
 */
export async function open({ folder = "" }) {
  const db = new Database(join(folder, "floor.db"));
  db.exec("PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA synchronous = FULL");
  db.exec("CREATE TABLE turns (number INTEGER PRIMARY KEY, prompt TEXT, outcome TEXT)");
  const accept = db.prepare("INSERT INTO turns (prompt, number) VALUES (?, ?)");
  const finish = db.prepare("UPDATE turns SET outcome = ? WHERE number = ?");
  let turns = 0;
  /** @type {Promise<void> | undefined} */
  let committed;

  const store = (/** @type {typeof accept} */ statement, /** @type {unknown[]} */ values) => {
    if (committed === undefined) {
      db.exec("BEGIN");
      committed = new Promise(setImmediate).then(() => {
        committed = undefined;
        db.exec("COMMIT");
      });
    }
    statement.run(values);
    return committed;
  };
  return {
    async ask(prompt) {
      const number = ++turns;
      await store(accept, [prompt, number]);
      await store(finish, [ANSWER, number]);
      return ANSWER;
    },
    close: () => db.close(),
  };
}
