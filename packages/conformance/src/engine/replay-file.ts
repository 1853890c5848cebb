import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RuleResult, SavedFailure } from "@turnwire/protocol/files";
import { decodeText } from "../base/encoding.js";
import { causeOf, InputError } from "../base/input-error.js";
import { fieldsOf } from "../base/json.js";
import { isSecretName } from "../base/secrets/names.js";
import { Secrets } from "../base/secrets/secrets.js";
import type { SubjectCommand } from "../process/command.js";
import type { LiveFinding } from "./search.js";
import type { AnyScenario, SavedScenario, Suite } from "./suite.js";

/** The size limit of a replay file. A real one has a few megabytes at most. */
const MAX_REPLAY_BYTES = 32 * 1024 * 1024;

/** Writes a replay file for each violation, and notes its path in the result. Returns warnings. */
export function saveReplays(
  folder: string,
  results: RuleResult[],
  violated: Map<string, LiveFinding<object>>,
  { seed, timeoutMs, subject }: { seed: number; timeoutMs: number; subject: SubjectCommand },
  own: { format: string },
): string[] {
  const secrets = new Secrets(subject);
  const saved = ([name, value]: [string, string]): [string, string | null] => [
    name,
    isSecretName(name) || secrets.mask(value) !== value ? null : value,
  ];
  const env = Object.fromEntries([
    ...subject.passEnv.map((name) => [name, null]),
    ...Object.entries(subject.env).map(saved),
  ]);
  const files = subject.command.filter((word) => isFile(resolve(subject.cwd ?? ".", word)));
  for (const result of results) {
    const trial = violated.get(result.id)?.trial;
    if (trial === undefined) continue;
    const replay: SavedFailure & { scenario: object } = {
      ...own,
      version: 1,
      rule: result.id,
      seed,
      command: [...subject.command],
      cwd: subject.cwd,
      checked_in: process.cwd(),
      files,
      env,
      timeout_ms: timeoutMs,
      scenario: trial.scenario,
      transcript: trial.lines.map(({ record }) => record),
    };
    const path = join(folder, `${result.id.replace(":", "-")}-${seed}.json`);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(path, `${JSON.stringify(secrets.maskAll(replay), null, 2)}\n`, { mode: 0o600 });
      result.replay = path;
    } catch (error) {
      // The verdicts are still reported if the files can't be written.
      return [`Can't save replay files in ${folder}: ${causeOf(error)}. Choose another folder with --replay-dir.`];
    }
  }
  return [];
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Reads a replay file, and finds the suite that wrote it. */
export function readReplay(
  path: string,
  suites: readonly Suite[],
): { suite: Suite; saved: SavedScenario<AnyScenario> } {
  const notOne = (why: string): InputError =>
    new InputError(`${path} is not a replay file: ${why}. A failed check saves one.`);
  let text: string | undefined;
  try {
    if (statSync(path).size > MAX_REPLAY_BYTES) throw new Error("it is larger than 32 MiB");
    text = decodeText(readFileSync(path));
  } catch (error) {
    throw new InputError(`Can't read ${path}: ${causeOf(error)}.`);
  }
  if (text === undefined || text.includes("\0")) throw notOne("it is not UTF-8");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw notOne(text.trim() === "" ? "it is empty" : "it is not one JSON value");
  }
  const { format, version } = fieldsOf(value);
  const suite = suites.find(({ replayFormat }) => replayFormat === format);
  if (suite === undefined)
    throw notOne(`its format is not ${suites.map(({ replayFormat }) => `"${replayFormat}"`).join(" or ")}`);
  if (typeof version === "number" && version > 1)
    throw new InputError(`${path} has format version ${version}. Upgrade turnwire to read it.`);
  const replay = suite.validateReplay(value);
  if (!replay.ok) throw notOne(replay.message);
  return { suite, saved: replay.value };
}
