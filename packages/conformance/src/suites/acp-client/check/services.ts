// The steps in which the kit's agent uses the client's files and terminals. They stay inside the scenario's own folder.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AcpClientStep } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";
import type { Turn } from "../agent/turn.js";
import {
  EXIT_CODE,
  FILE_LINES,
  FILE_TO_CREATE,
  FILE_TO_READ,
  FILE_TO_REPLACE,
  LONG_OUTPUT,
  OUTPUT_LIMIT,
  OUTPUT_VARIABLE,
  TEXT_TO_WRITE,
} from "../rules/fixtures.js";
import type { ClientState } from "../tracking/state.js";
import type { PuppetProcess } from "./puppet-process.js";
import type { Timeline } from "./timeline.js";

/** With this argument, the agent's program is a command that runs until it is killed. */
export const ENDLESS_COMMAND = "--endless-command";

/** The command waits before it exits, so that a client can't see the exit before the output. */
const PRINT = `process.stdout.write(process.env.${OUTPUT_VARIABLE}); setTimeout(process.exit, 100, ${EXIT_CODE});`;

export interface ServiceContext {
  readonly turn: Turn;
  readonly agent: PuppetProcess;
  readonly timeline: Timeline;
  readonly state: ClientState;
  readonly workspace: string;
  readonly agentProgram: string;
  /** How many endless commands are running. */
  runningCommands(): number;
}

type Service = Exclude<NonNullable<AcpClientStep["do"]>, `interrupt${string}`>;

/** Whether the client has offered what a step needs. */
export function isOffered(action: AcpClientStep["do"], clientOffer: Fields): boolean {
  const { fs, terminal } = fieldsOf(clientOffer.clientCapabilities);
  if (action === undefined || action.startsWith("interrupt")) return true;
  if (action === "read-file") return fieldsOf(fs).readTextFile === true;
  return (action === "write-file" ? fieldsOf(fs).writeTextFile : terminal) === true;
}

export async function useService(context: ServiceContext, service: Service): Promise<void> {
  if (!isOffered(service, context.state.conversation.clientOffer)) return;
  if (service === "read-file") await readFile(context);
  else if (service === "write-file") await writeFile(context);
  else if (service === "run-command") await runCommand(context, "Olá, 世界", undefined);
  else if (service === "limit-output") await runCommand(context, LONG_OUTPUT, OUTPUT_LIMIT);
  else await endCommand(context, service === "kill-command" ? "terminal/kill" : "terminal/release");
}

/** Resolves to the client's result, or to undefined if it has answered with an error. */
async function call({ turn }: ServiceContext, method: string, params: object): Promise<Fields | undefined> {
  const answer = await turn.request(method, params);
  return "error" in answer ? undefined : fieldsOf(answer.result);
}

async function readFile(context: ServiceContext): Promise<void> {
  const path = join(context.workspace, FILE_TO_READ);
  writeFileSync(path, `${FILE_LINES.join("\n")}\n`);
  await call(context, "fs/read_text_file", { path });
  await call(context, "fs/read_text_file", { path, line: 2, limit: 2 });
}

/** A file that exists comes first, which tells a client that can't create one from a client that refuses to write. */
async function writeFile(context: ServiceContext): Promise<void> {
  const [existing = "", missing = ""] = [FILE_TO_REPLACE, FILE_TO_CREATE].map((name) => join(context.workspace, name));
  writeFileSync(existing, "This text is longer than the one that replaces it.\n");
  rmSync(missing, { force: true });
  for (const path of [existing, missing]) {
    const result = await call(context, "fs/write_text_file", { path, content: TEXT_TO_WRITE });
    if (result === undefined || !context.timeline.active) return;
    const matches = existsSync(path) && readFileSync(path, "utf8") === TEXT_TO_WRITE;
    context.agent.note({ event: matches ? "file-matches" : "file-differs" });
  }
}

async function runCommand(context: ServiceContext, output: string, outputByteLimit: number | undefined): Promise<void> {
  // The program is in a file, so that its arguments also get through a client that joins them for a shell.
  const program = join(context.workspace, "print.cjs");
  writeFileSync(program, PRINT);
  const created = await call(context, "terminal/create", {
    command: process.execPath,
    args: [program],
    env: [{ name: OUTPUT_VARIABLE, value: output }],
    cwd: context.workspace,
    outputByteLimit,
  });
  if (created === undefined) return;
  for (const method of ["terminal/wait_for_exit", "terminal/output", "terminal/release"])
    await call(context, method, { terminalId: created.terminalId });
}

async function endCommand(context: ServiceContext, method: string): Promise<void> {
  const { agent, agentProgram, workspace, timeline, state, runningCommands } = context;
  const created = await call(context, "terminal/create", {
    command: agentProgram,
    args: [ENDLESS_COMMAND],
    cwd: workspace,
  });
  if (created === undefined) return;
  const terminal = { terminalId: created.terminalId };
  await timeline.clock.until(() => runningCommands() > 0 || agent.gone, state.timeoutMs);
  await call(context, method, terminal);
  await timeline.clock.until(() => agent.gone || timeline.waits().length === 0);
  if (method !== "terminal/release") await call(context, "terminal/release", terminal);
}
