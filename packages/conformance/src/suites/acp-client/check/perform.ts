import type { AcpClientStep } from "@turnwire/protocol/files";
import type { Ending, Turn } from "../agent/turn.js";
import { PERMISSION } from "../rules/requests.js";
import { type ServiceContext, useService } from "./services.js";

/** A request for permission that is open for this long is taken to be waiting for the user. */
const USER_WAIT_MS = 1000;
/** A client that has neither canceled nor left this long after SIGINT is taken to ignore it. */
const INTERRUPT_WAIT_MS = 1500;

/** What the kit's agent needs to perform a scenario's steps. */
export interface PerformContext extends ServiceContext {
  /** Sends SIGINT to the client. */
  interrupt(): void;
}

/** Acts out a scenario's steps in the client's first turn. */
export async function perform(context: PerformContext, steps: readonly AcpClientStep[]): Promise<Ending | undefined> {
  const { turn, agent, timeline } = context;
  for (const step of steps) {
    if (turn.signal.aborted || agent.gone || !timeline.active) break;
    timeline.clock.beginStep();
    if (step.do === "interrupt" || step.do === "interrupt-and-ask") {
      await interrupt(context);
      if (turn.signal.aborted && step.do === "interrupt-and-ask") await askAfterCancel(turn);
    } else if (step.do !== undefined) {
      await useService(context, step.do);
    } else if (step.ask) {
      if (!(await askPermission(context, step))) break;
    } else {
      const ending = await turn.play([step]);
      if (ending !== undefined) return ending;
    }
  }
  // The client exits once it has the prompt's response, so it is first given the time to do what it owes.
  await timeline.clock.until(() => agent.gone || timeline.waits().length === 0);
  return undefined;
}

async function interrupt({ turn, agent, timeline, state, interrupt: sendSigint }: PerformContext): Promise<void> {
  // A second SIGINT tells many programs to exit at once.
  if (state.interrupted) return;
  sendSigint();
  await timeline.clock.until(() => turn.signal.aborted || agent.gone, INTERRUPT_WAIT_MS);
}

async function askAfterCancel(turn: Turn): Promise<void> {
  await turn.askPermission({ toolCallId: "call-after-cancel", title: "Check the spelling" });
}

/** Interrupts a client that waits for its user. Resolves to false if the request stays open even then. */
async function askPermission(context: PerformContext, step: AcpClientStep): Promise<boolean> {
  const { turn, agent, timeline, state } = context;
  const { clock } = timeline;
  const pending = (): boolean => state.conversation.open("agent").some(({ method }) => method === PERMISSION);
  let played = false;
  const playing = turn.play([step]).then(() => {
    played = true;
    clock.changed();
  });
  await clock.until(() => played || pending() || agent.gone);
  if (!(await clock.until(() => !pending() || agent.gone, USER_WAIT_MS))) await interrupt(context);
  if (pending() && !turn.signal.aborted) return false;
  await playing;
  return true;
}
