import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Transport } from "@turnwire/protocol";
import pLimit, { type LimitFunction } from "p-limit";
import { InputError } from "../base/input-error.js";
import type { SubjectCommand } from "../process/command.js";
import { DEFAULT_TIMEOUT_MS } from "./judge.js";
import type { VerdictOptions } from "./selection.js";
import { ShortWaits } from "./short-waits.js";

/** How to start the program under test, and how long to wait for it. */
export interface SubjectOptions {
  /** The program and its arguments. `{agent_id}`, `{inbox}`, `{model_url}` and so on are replaced. */
  command: readonly string[];
  cwd?: string | undefined;
  /** Added to the program's environment, with the same placeholders. */
  env?: Readonly<Record<string, string>> | undefined;
  /**
   * Variables that the program inherits as they are. Without this, it gets a placeholder for each secret, and the usual
   * base URLs of models lead to the loopback model.
   */
  passEnv?: readonly string[] | undefined;
  /** Default: `stdio`. */
  transport?: Transport | undefined;
  /** How long the program may take to answer. It may take twice as long to start and to exit. Default: 5,000. */
  timeoutMs?: number | undefined;
  /** Mask prompts, output and tool contents in the report and in replay files. */
  redact?: boolean | undefined;
  /** Stops the check, which then resolves to a partial report. */
  signal?: AbortSignal | undefined;
}

/** How far a check has got. */
export interface Progress {
  seed: number;
  finished: number;
  planned: number;
}

/** What every live check takes. */
export interface CheckOptions extends SubjectOptions, VerdictOptions {
  /** From 0 to 2^32 - 1. Default: a random one, which the report gives. */
  seed?: number | undefined;
  /** How many sequences to generate. Default: 100 for a worker, 40 for a host. */
  runs?: number | undefined;
  /** Start no further scenario after this many milliseconds. Without it, all of them run, however long that takes. */
  timeBudgetMs?: number | undefined;
  /** Stop at the first violation that fails the check. */
  failFast?: boolean | undefined;
  /** How many copies of the program may run at once. Default for a worker: four for each core, and 16 at most. */
  jobs?: number | undefined;
  /** Where to save a replay file for each violation. Without it, none is written. */
  replayDir?: string | undefined;
  /** Called when the first process has started, and after each scenario. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export function wholeNumber(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new InputError(`${name} must be a whole number from ${min} to ${max}, but is ${value}.`);
}

/** What the scenarios of one check share, in every suite. */
export interface RunContext {
  readonly timeoutMs: number;
  readonly redact: boolean;
  readonly shortWaits: ShortWaits;
  /** Starting a process takes most of the CPU time, so this limits how many start at once. */
  readonly startGate: LimitFunction;
  /** Ends a scenario early. What it has shown until then still counts. */
  readonly signal: AbortSignal;
}

/** The command to run, with the defaults filled in. */
export function commandOf({ command, cwd, env = {}, passEnv = [] }: SubjectOptions): SubjectCommand {
  return { command, cwd, env, passEnv };
}

/** Validates the options that every live run has. `example` is a command line that shows how to give a command. */
export function runContextOf(options: SubjectOptions, example: string): RunContext {
  const { command, cwd, passEnv = [] } = options;
  const assignment = passEnv.find((name) => name.includes("="))?.split("=", 1)[0];
  if (assignment !== undefined)
    throw new InputError(`--pass-env takes only a name. To give a value, use --env ${assignment}=VALUE.`);
  if (!Array.isArray(command) || !command[0])
    throw new InputError(`No command to check. Give it after "--": ${example}`);
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The working directory ${cwd} is not a folder.`);
  }
  return {
    timeoutMs: wholeNumber("The timeout in milliseconds", options.timeoutMs ?? DEFAULT_TIMEOUT_MS, 1, 600_000),
    redact: options.redact ?? false,
    shortWaits: new ShortWaits(),
    startGate: pLimit(availableParallelism() + 1),
    signal: options.signal ?? new AbortController().signal,
  };
}
