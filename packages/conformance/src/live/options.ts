import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Transport } from "@turnwire/protocol";
import type { ScriptMode } from "@turnwire/protocol/files";
import pLimit from "p-limit";
import { InputError } from "../input-error.js";
import { DEFAULT_TIMEOUT_MS } from "../judge/judge.js";
import { type LoopbackModel, startLoopbackModel } from "../loopback-model/server.js";
import type { VerdictOptions } from "../report/selection.js";
import type { Context } from "./context.js";
import { Patience } from "./patience.js";
import { usesPlaceholder } from "./target.js";

/** How to start a worker, and how long to wait for it. */
export interface WorkerOptions {
  /** The program and its arguments. `{agent_id}`, `{inbox}`, `{model_url}` and so on are replaced. */
  command: readonly string[];
  cwd?: string | undefined;
  /** Added to the worker's environment, with the same placeholders. */
  env?: Readonly<Record<string, string>> | undefined;
  /**
   * Variables that the worker inherits as they are. Without this, it gets a placeholder for each secret, and the usual
   * base URLs of models lead to the loopback model.
   */
  passEnv?: readonly string[] | undefined;
  /** Default: `stdio`. */
  transport?: Transport | undefined;
  /** How long the worker may take to answer. It may take twice as long to start and to exit. Default: 5,000. */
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

/** A call of one of the agent's own tools. */
export interface ToolCall {
  name: string;
  /** Default: `{}`. */
  args?: object | undefined;
}

/** What `checkWorker` takes. */
export interface CheckWorkerOptions extends WorkerOptions, VerdictOptions {
  /** From 0 to 2^32 - 1. Default: a random one, which the report gives. */
  seed?: number | undefined;
  /** How many sequences to generate. Default: 100. */
  runs?: number | undefined;
  /** Start no further scenario after this many milliseconds. Without it, all of them run, however long that takes. */
  timeBudgetMs?: number | undefined;
  /** Stop at the first violation that fails the check. */
  failFast?: boolean | undefined;
  /** How many workers may run at once. Default: four for each core, and 16 at most. */
  jobs?: number | undefined;
  /** Pins the way in which the worker meets scripts. The check fails if the probe finds another. */
  scripts?: ScriptMode | undefined;
  /** Your own prompts, which are sent with no test mode beside the kit's. */
  prompts?: readonly string[] | undefined;
  /** Makes the loopback model call this tool. The check fails unless the agent offers it and sends back a result. */
  callTool?: ToolCall | undefined;
  /** Where to save a replay file for each violation. Without it, none is written. */
  replayDir?: string | undefined;
  /** Called when the first worker has started, and after each scenario. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export function wholeNumber(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new InputError(`${name} must be a whole number from ${min} to ${max}, but is ${value}.`);
}

/** Checks the options that every live run has. `example` shows how to give a command. */
export function checkedBasics(
  options: WorkerOptions,
  example: string,
): Pick<Context, "timeoutMs" | "redact" | "patience" | "startGate" | "signal"> {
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
    patience: new Patience(),
    startGate: pLimit(availableParallelism() + 1),
    signal: options.signal ?? new AbortController().signal,
  };
}

/** Checks the options, and starts the loopback model. The caller closes the model. */
export async function openContext(
  options: WorkerOptions,
  scripts: ScriptMode | undefined,
): Promise<{ context: Context; model: LoopbackModel }> {
  const { command, cwd, env = {}, passEnv = [], transport = "stdio" } = options;
  const basics = checkedBasics(options, "turnwire check worker -- python3 worker.py");
  if (transport !== "inbox" && usesPlaceholder({ command, env }, "inbox")) {
    throw new InputError("The command uses {inbox}, which only the inbox transport has. Add --transport inbox.");
  }
  const scriptsToModel = scripts === "model" || usesPlaceholder({ command, env }, "model_url");
  const model = await startLoopbackModel();
  const context: Context = {
    ...basics,
    target: { command, cwd, env, passEnv, transport, modelUrl: model.url, scriptsToModel, testMode: true },
    scripts: scripts ?? "none",
    streams: true,
  };
  return { context, model };
}
