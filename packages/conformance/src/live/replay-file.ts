import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type HostReplay,
  type Replay,
  type RuleResult,
  type SavedFailure,
  validateFile,
} from "@turnwire/protocol/files";
import { causeOf, InputError } from "../input-error.js";
import { fieldsOf } from "../judge/facts.js";
import { isSecretName } from "../secrets/names.js";
import { Secrets } from "../secrets/secrets.js";
import { encodingOf } from "../transcript/encoding.js";
import type { LiveFinding } from "./search.js";
import type { Target } from "./target.js";

/** The kit's own files are a few megabytes at most. */
const MAX_REPLAY_BYTES = 32 * 1024 * 1024;

type Subject = Pick<Target, "command" | "cwd" | "env"> & Partial<Pick<Target, "passEnv">>;

/** Writes a replay file for each violation, and notes its path in the result. Returns warnings. */
export function saveReplays(
  folder: string,
  results: RuleResult[],
  violated: Map<string, LiveFinding<object>>,
  { seed, timeoutMs, subject }: { seed: number; timeoutMs: number; subject: Subject },
  own: Omit<Replay, keyof SavedFailure | "scenario"> | Pick<HostReplay, "format">,
): string[] {
  const secrets = new Secrets(subject);
  const saved = ([name, value]: [string, string]): [string, string | null] => [
    name,
    isSecretName(name) || secrets.mask(value) !== value ? null : value,
  ];
  const env = Object.fromEntries([
    ...(subject.passEnv ?? []).map((name) => [name, null]),
    ...Object.entries(subject.env).map(saved),
  ]);
  const files = subject.command.filter((word) => isFile(resolve(subject.cwd ?? ".", word)));
  for (const result of results) {
    const outcome = violated.get(result.id)?.outcome;
    if (outcome === undefined) continue;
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
      scenario: outcome.scenario,
      transcript: outcome.lines.map(({ record }) => record),
    };
    const path = join(folder, `${result.id.replace(":", "-")}-${seed}.json`);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(path, `${JSON.stringify(secrets.maskAll(replay), null, 2)}\n`, { mode: 0o600 });
      result.replay = path;
    } catch (error) {
      // The verdict is worth more than the file.
      return [`Can't save replay files in ${folder}: ${causeOf(error)}. Choose another folder with --replay-dir.`];
    }
  }
  return [];
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function readReplay(path: string): Replay | HostReplay {
  const notOne = (why: string): InputError =>
    new InputError(`${path} is not a replay file: ${why}. A failed check saves one.`);
  let text: string;
  try {
    if (statSync(path).size > MAX_REPLAY_BYTES) throw new Error("it is larger than 32 MiB");
    const bytes = readFileSync(path);
    text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  } catch (error) {
    throw new InputError(`Can't read ${path}: ${causeOf(error)}.`);
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw notOne(text.trim() === "" ? "it is empty" : "it is not one JSON value");
  }
  const { format, version } = fieldsOf(value);
  if (format !== "turnwire-replay" && format !== "turnwire-host-replay")
    throw notOne('its format is not "turnwire-replay" or "turnwire-host-replay"');
  if (typeof version === "number" && version > 1)
    throw new InputError(`${path} has format version ${version}. Upgrade turnwire to read it.`);
  const replay = validateFile(format === "turnwire-replay" ? "replay" : "host-replay", value);
  if (!replay.ok) throw notOne(replay.message);
  return replay.value;
}
