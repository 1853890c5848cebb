import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, InputError } from "../../../base/input-error.js";
import { parseObject } from "../../../base/json.js";
import type { SessionStore } from "./scripted-agent.js";

/** The agent makes every session's id. Any other id is not looked up, because it would become part of a path. */
const UUID = /^[0-9a-f-]{36}$/;

/** A store that has one file for each session, with an update on each line. */
export function sessionFiles(folder: string): SessionStore {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new InputError(`Can't make the folder ${folder}: ${causeOf(error)}. Choose another with --state-dir.`);
  }
  const fileOf = (sessionId: string): string => join(folder, `${sessionId}.jsonl`);
  return {
    create: (sessionId) => writeFileSync(fileOf(sessionId), "", { mode: 0o600 }),
    // The break comes first, so that a line which a kill has cut off can't swallow the next.
    append: (sessionId, update) => appendFileSync(fileOf(sessionId), `\n${JSON.stringify(update)}`),
    read(sessionId) {
      if (!UUID.test(sessionId) || !existsSync(fileOf(sessionId))) return undefined;
      const lines = readFileSync(fileOf(sessionId), "utf8").split("\n");
      return lines.map(parseObject).filter((update) => update !== undefined);
    },
  };
}
