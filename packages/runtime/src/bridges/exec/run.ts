import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import crossSpawn from "cross-spawn";
import { quote } from "../../base/errors.js";
import type { Secrets } from "../../base/secrets.js";
import { whyNotStarted } from "../../launchers/start-failure.js";
import { type Mark, markVariable } from "../../processes/marks.js";
import { GRACE_MS, ProcessTree } from "../../processes/process-tree.js";
import type { Turn } from "../../worker/turn.js";
import { throttledProgress } from "../progress.js";
import { type Invocation, invocationOf, TOO_LONG } from "./command.js";

/** How long the output is read after the exit. Only a process that the command left behind makes it last so long. */
const DRAIN_MS = 250;
const TAIL_UNITS = 2000;

/** Runs the command for one turn. Its standard output is the turn's output, and any status but 0 fails the turn. */
export async function runCommand(turn: Turn, command: readonly string[], secrets: Secrets): Promise<void> {
  const invocation = invocationOf(command, turn.prompt);
  const mark: Mark = { kind: "command", id: randomUUID() };
  const child = await start(invocation, turn, mark);
  const processTree = ProcessTree.ofChild(child, mark);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const finishOutput = relayOutput(child, turn, secrets);
  const finishErrors = relayErrors(child, turn, secrets);
  // A command may exit without reading its input.
  child.stdin.on("error", () => {}).end(invocation.input);

  const exited = await once(child, "exit", { signal: turn.signal }).catch(() => undefined);
  if (exited !== undefined) await within(DRAIN_MS, closed);
  await processTree.end({ giveUpMs: 2 * GRACE_MS });
  await within(DRAIN_MS, closed);
  for (const stream of child.stdio) stream?.destroy();
  finishOutput();
  const tail = finishErrors().trim();

  if (child.exitCode === 0) return;
  const how = child.signalCode === null ? `exited with status ${child.exitCode}` : `was killed by ${child.signalCode}`;
  throw new Error(`${quote(invocation.program)} ${how}.${tail && ` The end of its standard error:\n${tail}`}`);
}

async function start(
  { program, args, input }: Invocation,
  turn: Turn,
  mark: Mark,
): Promise<ChildProcessWithoutNullStreams> {
  const options = { cwd: turn.cwd, env: { ...process.env, ...markVariable(mark) }, windowsHide: true };
  try {
    // On Windows, cross-spawn runs a .cmd file through cmd.exe, which must never see a prompt.
    const child = (input === undefined ? spawn : crossSpawn)(program, args, options);
    if (child.pid === undefined) await once(child, "spawn");
    return child.on("error", () => {}) as ChildProcessWithoutNullStreams;
  } catch (error) {
    const tooLong = ["E2BIG", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "");
    const why = tooLong && input === undefined ? TOO_LONG : `${whyNotStarted(error, turn.cwd)}.`;
    throw new Error(`Can't start ${quote(program)}: ${why}`);
  }
}

/** Streams standard output at the pace of the host. Returns a function to call once the output has ended. */
function relayOutput(child: ChildProcessWithoutNullStreams, turn: Turn, secrets: Secrets): () => void {
  const masked = secrets.stream();
  const stdout = child.stdout.setEncoding("utf8");
  stdout.on("data", (text: string) => {
    const said = turn.say(masked.add(text));
    // What is in the pipe at the exit is little, and must not be lost to a host that is slower than DRAIN_MS.
    if (child.exitCode !== null || child.signalCode !== null) return;
    stdout.pause();
    void said.then(() => stdout.resume());
  });
  child.once("exit", () => stdout.resume());
  return () => void turn.say(masked.end());
}

/** Copies standard error to the log. Returns a function to call at its end, which gives its last characters. */
function relayErrors(child: ChildProcessWithoutNullStreams, turn: Turn, secrets: Secrets): () => string {
  const masked = secrets.stream();
  const reportProgress = throttledProgress(turn);
  let tail = "";
  const pass = (text: string): void => {
    if (text !== "") process.stderr.write(text);
    tail = (tail + text).slice(-TAIL_UNITS);
  };
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    pass(masked.add(text));
    reportProgress("writing to standard error");
  });
  return () => {
    pass(masked.end());
    return tail.toWellFormed();
  };
}

/** Waits for `event`, or for `ms` and one more turn of the event loop, in which pending input is read. */
function within(ms: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve), ms);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
