import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, InputError } from "@turnwire/conformance/internal";
import { LAUNCH_DEFAULTS, type Launch, validate } from "@turnwire/protocol";
import spawn from "cross-spawn";
import { type InboxProxy, proxyInbox } from "./inbox-proxy.js";
import { relay } from "./relay.js";
import { TranscriptFile } from "./transcript-file.js";

/** After the worker's exit a child of it may hold the pipe, so silence for this long counts as the end. */
const DRAIN_MS = 1000;

export interface TapFlags {
  output: string;
  redact?: boolean;
  inbox?: string;
}

/** Runs a worker as if the host had, and ends as the worker does. */
export async function tap(command: string[], flags: TapFlags): Promise<void> {
  const given = readLaunch();
  const inbox = flags.inbox ?? (given?.transport === "inbox" ? given.inbox : undefined);
  const file = new TranscriptFile(flags.output, flags.redact ?? false);
  // The worker's socket path is one byte longer, so it stays in the host's private directory and under the limit of 104
  // bytes.
  const inner = `${inbox}~`;
  const swap = (text: string | undefined): string | undefined =>
    inbox === undefined ? text : text?.replaceAll(inbox, inner);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, swap(value)]));
  if (given !== undefined && inbox !== undefined) env.TURNWIRE_LAUNCH = JSON.stringify({ ...given, inbox: inner });

  let child: ChildProcess;
  let proxy: InboxProxy | undefined;
  const [program = "", ...args] = command.map((argument) => swap(argument) ?? "");
  try {
    if (inbox !== undefined) proxy = await proxyInbox(inbox, inner, file);
    child = spawn(program, args, { env, stdio: [inbox === undefined ? "pipe" : "inherit", "pipe", "inherit"] });
    if (child.pid === undefined) await once(child, "spawn");
  } catch (error) {
    proxy?.close();
    file.abandon();
    throw error instanceof InputError
      ? error
      : new InputError(`Can't start ${JSON.stringify(program)}: ${causeOf(error)}. Check the command after "--".`);
  }
  // Without TURNWIRE_LAUNCH the worker may have had its settings as flags, so nothing is claimed about them.
  file.begin(given && { ...LAUNCH_DEFAULTS, ...given });

  const { code, signal } = await passThrough(child, file, proxy);
  file.os({ event: "exit", ...(signal === null ? { code } : { signal }) });
  proxy?.close();
  if (inbox !== undefined && process.platform !== "win32") rmSync(inner, { force: true });
  await new Promise((resolve) => process.stdout.write("", resolve));
  if (signal !== null) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(signal === null ? code : 128 + constants.signals[signal]);
}

async function passThrough(
  child: ChildProcess,
  file: TranscriptFile,
  proxy: InboxProxy | undefined,
): Promise<{ code: number | null; signal: NodeJS.Signals | null }> {
  const { stdin } = child;
  const stdout = child.stdout as Readable;
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    process.on(signal, () => {
      file.os({ event: "signal", signal });
      child.kill(signal);
    });
  }
  if (stdin !== null) {
    stdin.on("error", () => {});
    void relay(process.stdin, stdin, "host", file).then(() => {
      file.os({ event: "disconnect" });
      stdin.end();
    });
  }
  process.stdout.once("error", () => {
    file.os({ event: "disconnect", channel: "events" });
    stdout.destroy();
  });
  let ended = false;
  const relayed = relay(stdout, process.stdout, "worker", file);
  const [code, signal] = await once(child, "exit");
  // After an attach, the last events are on the inbox.
  const drained = Promise.all([relayed, proxy?.drained()]).then(() => {
    ended = true;
  });
  do await Promise.race([drained, sleep(DRAIN_MS)]);
  while (!ended && (process.stdout.writableNeedDrain || proxy?.behind()));
  return { code, signal };
}

function readLaunch(): Launch | undefined {
  try {
    const launch = validate("launch", JSON.parse(process.env.TURNWIRE_LAUNCH ?? ""));
    return launch.ok ? launch.value : undefined;
  } catch {
    // Invalid launch settings are passed on, so that the worker reports them.
    return undefined;
  }
}
