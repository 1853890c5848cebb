import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Host, Outcome, SendOptions, TurnHandle } from "@turnwire/runtime";
import type { Setup } from "../config/host-options.js";
import type { Format } from "../flags.js";
import { interruptibly, onSecondInterrupt, SAME_INTERRUPT_MS } from "../interrupt.js";
import { json } from "../output/json.js";
import { ProseStream, print, prose, remark } from "../output/text.js";
import { ApprovalPrompt } from "./approval-prompt.js";
import { connectOrOpen, hasCode, type Reached } from "./reach.js";
import { TurnLog } from "./turn-log.js";

const INTERRUPTED = 130;
const RECONNECT_MS = 50;

/** One turn that a command waits for. */
export interface Attendance {
  setup: Setup;
  format: Format;
  prompt: string;
  options: SendOptions & { commandId: string };
  /** The agent has no past, so all of its log belongs to this turn. */
  isNew?: boolean;
  autoApprove?: boolean;
  /** Called again after each change of host. */
  agent(reached: Reached, signal: AbortSignal): Promise<Agent>;
  /** Without `turn`, that has ended, and the agent waits for its tasks. */
  interrupt(agent: Agent, turn: TurnHandle | undefined): Promise<void>;
}

/** Sends the prompt, streams the turn and the notices of its tasks, and sets the exit status. If its host goes, it finds or becomes the next. */
export function attend(attendance: Attendance): Promise<void> {
  const stream = { log: new TurnLog(attendance.options.commandId, attendance.isNew === true), text: new ProseStream() };
  return interruptibly(async (signal) => {
    for (let done = false; !done; ) {
      let reached: Reached | undefined;
      try {
        reached = await connectOrOpen(attendance.setup, signal);
        closeAtSecondInterrupt(reached.host, signal);
        await follow(attendance, reached.host, await attendance.agent(reached, signal), stream, signal);
        done = true;
      } catch (error) {
        done = signal.aborted;
        if (done) process.exitCode = INTERRUPTED;
        else if (hasCode(error, "host_closed")) await sleep(RECONNECT_MS);
        else throw error;
      } finally {
        await (reached && leave(reached, signal));
      }
    }
  });
}

async function follow(
  { prompt, options, format, interrupt, setup, autoApprove }: Attendance,
  host: Host,
  agent: Agent,
  { log, text }: { log: TurnLog; text: ProseStream },
  signal: AbortSignal,
): Promise<void> {
  const { commandId } = options;
  signal.throwIfAborted();
  const turn = await agent.send(prompt, options);
  const approvals = new ApprovalPrompt(host, agent.id, Boolean(autoApprove ?? setup.autoApprove));
  // If this fails, the host is gone, and the wait below says so.
  const abort = (): void =>
    void interrupt(agent, log.last === undefined ? turn : undefined).catch((error: Error) => remark(error.message));
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  try {
    let toldStderr = false;
    approvals.look();
    for await (const event of log.read(agent)) {
      if (event.type === "approval.decided" && event.decision?.action !== "pause") approvals.settled(event.approvalId);
      if (event.type === "approval.requested") approvals.look();
      if (format === "json") continue;
      if (event.type === "output") await print(text.push(event.text));
      if (event.type === "turn.ended") await print(text.end());
      if (event.type === "diagnostic") remark(event.text);
      if (event.type === "stderr") {
        toldStderr = true;
        process.stderr.write(prose(event.text));
      }
    }
    const outcome = await (log.last === commandId ? turn : agent.turn(log.last ?? "")).result;
    if (format === "json") await print(json({ agentId: agent.id, commandId, ...outcome }));
    else conclude(outcome, toldStderr);
    process.exitCode = signal.aborted ? INTERRUPTED : statusOf(outcome);
  } finally {
    approvals.close();
    signal.removeEventListener("abort", abort);
  }
}

function conclude(outcome: Outcome, toldStderr: boolean): void {
  const ending = describe(outcome);
  if (outcome.status !== "succeeded")
    remark(toldStderr ? ending.replace(/ Its standard error ends:\n.*/s, "") : ending);
  if (outcome.patch !== undefined) remark(`Its changes are in a patch, for git apply: ${outcome.patch.path}`);
}

/** A worker that never started is a mistake in the call, as it is for `check`. */
function statusOf({ status, error }: Outcome): number {
  if (status === "succeeded") return 0;
  return error?.code === "start_failed" ? 2 : 1;
}

/** The first one asks the host to end the turn, and a host may not answer. */
function closeAtSecondInterrupt(host: Host, signal: AbortSignal): void {
  const arm = (): void => onSecondInterrupt(() => void host.close().catch(() => {}));
  signal.addEventListener("abort", arm, { once: true });
}

/** Other commands may be using this one's host, and its end must not be theirs unless the user says so. */
async function leave({ host, own }: Reached, signal: AbortSignal): Promise<void> {
  if (!own) return host.close();
  const notice = setTimeout(async () => {
    const others = await host.list({ active: true }).catch(() => []);
    if (others.some(({ openTurns }) => openTurns > 0))
      remark("Waiting for the turns of other agents on this host. Ctrl-C stops them.");
  }, SAME_INTERRUPT_MS);
  signal.addEventListener("abort", () => void host.close().catch(() => {}), { once: true });
  await host.close({ drain: true }).finally(() => clearTimeout(notice));
}

export function describe({ status, error, cause, origin }: Omit<Outcome, "output">): string {
  if (error !== undefined) return `The turn failed (${error.code}): ${error.message}`;
  const why = [cause && `cause ${cause}`, origin && `origin ${origin}`].filter(Boolean).join(", ");
  return `The turn ${status === "canceled" ? "was canceled" : status}${why && ` (${why})`}.`;
}
