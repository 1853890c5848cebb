import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "@turnwire/conformance/internal";
import type { Agent, Host, Outcome, SendOptions, TurnHandle } from "@turnwire/runtime";
import type { CommandClient } from "@turnwire/runtime/internal";
import type { Format } from "../base/flags.js";
import { interruptibly, onSecondInterrupt } from "../base/interrupt.js";
import { json } from "../output/json.js";
import { print, printNotice, SafeTextStream, safeText } from "../output/text.js";
import { ApprovalPrompt } from "./approval-prompt.js";
import { hasCode } from "./host-access.js";
import { type Command, connectOrStart } from "./on-demand-host.js";
import { TurnLog } from "./turn-log.js";

const INTERRUPTED = 130;
const RECONNECT_MS = 50;

/** One turn that a command waits for. */
export interface FollowedTurn {
  command: Command;
  format: Format;
  prompt: string;
  options: SendOptions & { commandId: string };
  /** The agent has no past, so all of its log belongs to this turn. */
  isNew?: boolean;
  autoApprove?: boolean;
  /** Called again if the host goes away before it has answered. */
  agent(host: Host, signal: AbortSignal): Promise<Agent>;
  /** Handles Ctrl-C. `turn` is undefined if the turn has ended and the agent is waiting for its tasks. */
  interrupt(agent: Agent, turn: TurnHandle | undefined): Promise<void>;
}

/** How far the command has followed its turn. This is kept when one host replaces another. */
interface Progress {
  log: TurnLog;
  text: SafeTextStream;
  agentId?: string;
  /** Set once a host has stored the prompt, which is then never sent again. */
  isSent?: boolean;
  /** The turn's outcome. It arrives however far the printing lags behind. */
  outcome?: Outcome;
  /** How much of the turn's output has been printed. */
  printed: number;
}

/** Sends the prompt, streams the turn and the notices of its tasks, and sets the exit status. If its host goes, it finds or starts the next. */
export function sendAndFollow(followed: FollowedTurn): Promise<void> {
  const log = new TurnLog(followed.options.commandId, followed.isNew === true);
  const progress: Progress = { log, text: new SafeTextStream(), printed: 0 };
  return interruptibly(async (signal) => {
    for (let done = false; !done; ) {
      let host: CommandClient | undefined;
      try {
        host = await connectOrStart(followed.command, signal);
        closeAtSecondInterrupt(host, signal);
        const { agentId } = progress;
        const agent = await (agentId === undefined ? followed.agent(host, signal) : host.get(agentId));
        if (agent === undefined) await finishPruned(followed, progress);
        else await follow(followed, host, agent, progress, signal);
        done = true;
      } catch (error) {
        done = signal.aborted;
        if (done) process.exitCode = INTERRUPTED;
        else if (hasCode(error, "host_closed")) await sleep(RECONNECT_MS);
        else if (!hasCode(error, "unknown_agent") || !progress.isSent) throw error;
      } finally {
        await host?.leave();
      }
    }
  });
}

/** Someone has pruned the agent, with its log, while a slow reader held this command up. */
async function finishPruned({ format, options }: FollowedTurn, progress: Progress): Promise<void> {
  const { agentId, outcome, log, text, printed } = progress;
  if (outcome === undefined || log.hasTasks) {
    throw new InputError(`The agent ${JSON.stringify(agentId)} was pruned before all of its output was read.`);
  }
  if (format === "text" && options.outputSchema === undefined)
    await print(text.push(outcome.output.slice(printed)) + text.end());
  await report({ agentId, commandId: options.commandId }, outcome, format, false);
  process.exitCode = statusOf(outcome);
}

async function submit(
  { prompt, options }: FollowedTurn,
  host: CommandClient,
  agent: Agent,
  progress: Progress,
): Promise<TurnHandle> {
  progress.agentId = agent.id;
  if (progress.isSent) await host.introduce(agent.id);
  else await progress.log.skipPast(host, agent);
  const turn = progress.isSent ? agent.turn(options.commandId) : await agent.send(prompt, options);
  progress.isSent = true;
  const keep = (outcome: Outcome): void => {
    progress.outcome = outcome;
  };
  turn.result.then(keep, () => {});
  return turn;
}

async function follow(
  followed: FollowedTurn,
  host: CommandClient,
  agent: Agent,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const { options, format, interrupt, command, autoApprove } = followed;
  const { log, text } = progress;
  const { commandId } = options;
  // Under a schema, standard output is for the value alone, so that a program can read it.
  const show = options.outputSchema === undefined ? print : (said: string) => void process.stderr.write(said);
  if (!progress.isSent) signal.throwIfAborted();
  const turn = await submit(followed, host, agent, progress);
  const approvals = new ApprovalPrompt(host, agent.id, Boolean(autoApprove ?? command.setup.autoApprove));
  // If this fails, the host is gone, and the wait below says so.
  const abort = (): void =>
    void interrupt(agent, log.last === undefined ? turn : undefined).catch((error: Error) =>
      printNotice(error.message),
    );
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  try {
    let toldStderr = false;
    approvals.look();
    for await (const event of log.read(agent)) {
      if (event.type === "approval.decided" && event.decision?.action !== "pause") approvals.settled(event.approvalId);
      if (event.type === "approval.requested") approvals.look();
      if (format === "json") continue;
      if (event.type === "output") {
        progress.printed += event.text.length;
        await show(text.push(event.text));
      }
      if (event.type === "output.withdrawn") {
        progress.printed -= event.length;
        await show(text.end());
        printNotice(`The turn was resumed, and takes back the last ${event.length} characters that it said.`);
      }
      if (event.type === "turn.ended") await show(text.end());
      if (event.type === "diagnostic") printNotice(event.text);
      if (event.type === "stderr") {
        toldStderr = true;
        process.stderr.write(safeText(event.text));
      }
    }
    const outcome = await (log.last === commandId ? turn : agent.turn(log.last ?? "")).result;
    await report({ agentId: agent.id, commandId }, outcome, format, toldStderr);
    process.exitCode = signal.aborted ? INTERRUPTED : statusOf(outcome);
  } finally {
    approvals.close();
    signal.removeEventListener("abort", abort);
  }
}

async function report(
  ids: { agentId?: string; commandId: string },
  outcome: Outcome,
  format: Format,
  toldStderr: boolean,
): Promise<void> {
  if (format !== "json" && outcome.value !== undefined) await print(json(outcome.value));
  if (format === "json") await print(json({ ...ids, ...outcome }));
  else conclude(ids.agentId, outcome, toldStderr);
}

function conclude(agentId: string | undefined, outcome: Outcome, toldStderr: boolean): void {
  const ending = describe(outcome);
  if (outcome.status !== "succeeded")
    printNotice(toldStderr ? ending.replace(/ Its standard error ends:\n.*/s, "") : ending);
  if (outcome.truncated)
    printNotice("Part of the output is missing. Raise maxLogBytes and maxOutputBytes, or have the agent write a file.");
  if (outcome.patch !== undefined)
    printNotice(`Its changes are in a patch, for turnwire apply ${agentId} or git apply: ${outcome.patch.path}`);
  if (outcome.keptFiles !== undefined) printNotice(`The files that no patch can hold are in ${outcome.keptFiles}`);
}

/** A worker that never started is a mistake in the call, as it is for `check`. */
function statusOf({ status, error, truncated }: Outcome): number {
  if (status === "succeeded") return truncated ? 1 : 0;
  return error?.code === "start_failed" ? 2 : 1;
}

/**
 * The first interrupt asks the host to end the turn. The second closes the connection, in case the host doesn't answer.
 */
function closeAtSecondInterrupt(host: Host, signal: AbortSignal): void {
  const arm = (): void => onSecondInterrupt(() => void host.close().catch(() => {}));
  signal.addEventListener("abort", arm, { once: true });
}

export function describe({ status, error, cause, origin }: Omit<Outcome, "output">): string {
  if (error !== undefined) return `The turn failed (${error.code}): ${error.message}`;
  const why = [cause && `cause ${cause}`, origin && `origin ${origin}`].filter(Boolean).join(", ");
  return `The turn ${status === "canceled" ? "was canceled" : status}${why && ` (${why})`}.`;
}
