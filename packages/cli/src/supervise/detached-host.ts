import { spawn } from "node:child_process";
import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { causeOf, InputError } from "@turnwire/conformance/internal";
import type { Host } from "@turnwire/runtime";
import { withoutMarks } from "@turnwire/runtime/internal";
import { connectIfRunning } from "./reach.js";

const LAUNCHER = fileURLToPath(new URL("../../bin/turnwire.js", import.meta.url));
/** Short, since a host has the config and the environment of its start. */
const IDLE = "30s";
const POLL_MS = 25;
/** A host that is closing keeps the directory's lock for its workers' grace. */
const START_MS = 30_000;
const MAX_LOG_BYTES = 1024 * 1024;

/** Reaches the host on a state directory. If there is none, it starts one that outlives this process until it is idle. */
export async function connectOrDetach(stateDir: string, config: string | undefined): Promise<Host> {
  const began = performance.now();
  let started: Started | undefined;
  for (; ; await sleep(POLL_MS)) {
    const words = started?.lastWords();
    const host = await connectIfRunning(stateDir);
    if (host !== undefined) return host;
    const late = performance.now() - began > START_MS;
    // Another host had the lock. It is about to answer, or to go.
    const lost = words !== undefined && / is held by /.test(words);
    if (late || (words !== undefined && !lost)) {
      throw new InputError(`No host started on ${stateDir}. ${words || "To see why, run: turnwire serve"}`);
    }
    if (started === undefined || lost) started = start(stateDir, config);
  }
}

interface Started {
  /** Undefined until it has ended, and then what it wrote to its log. */
  lastWords(): string | undefined;
}

function start(stateDir: string, config: string | undefined): Started {
  const file = join(stateDir, "host.log");
  const log = openLog(stateDir, file);
  const flags = ["--state-dir", stateDir, "--exit-when-idle", IDLE, ...(config ? ["--config", config] : [])];
  // If an agent runs this command, the host must not end with that agent.
  const env = withoutMarks(process.env);
  const child = spawn(process.execPath, [LAUNCHER, "serve", ...flags], {
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", log],
    env,
  });
  const from = fstatSync(log).size;
  closeSync(log);
  let words: string | undefined;
  child.on("error", (error) => {
    words = error.message;
  });
  child.on("exit", () => {
    words = readFileSync(file)
      .subarray(from)
      .toString()
      .trim()
      .replace(/^turnwire: /, "");
  });
  child.unref();
  return { lastWords: () => words };
}

function openLog(stateDir: string, file: string): number {
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    const log = openSync(file, "a", 0o600);
    if (fstatSync(log).size > MAX_LOG_BYTES) ftruncateSync(log);
    return log;
  } catch (error) {
    throw new InputError(`Can't write ${file}: ${causeOf(error)}. Give another --state-dir.`);
  }
}
