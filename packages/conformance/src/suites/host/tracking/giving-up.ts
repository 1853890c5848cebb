import type { TimeoutName } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { type Agent, type Delivery, type HostState, type Prompt, wallMs } from "./state.js";

/** When one of these timeouts runs out, a host may end a turn even if its puppet behaves well. */
export const GIVE_UP_TIMEOUTS = ["ready_ms", "ack_ms", "silence_ms", "stall_ms", "deadline_ms"] as const;

/** A timeout counts as run out after this share of it, since timers fire a little early and clocks differ. */
export const TIMER_SLACK = 0.8;

/**
 * Whether one of these timeouts may have run out for an agent. On a busy machine that can happen at any point, and
 * the kit can't see the host's timers, so all that counts is that enough real time has passed.
 */
export function mayHaveRunOut(
  { timeouts }: HostState,
  { created }: Agent,
  now: Line,
  names: readonly TimeoutName[] = GIVE_UP_TIMEOUTS,
): boolean {
  return names.some(
    (name) => created !== undefined && wallMs(created, now) >= TIMER_SLACK * (timeouts[name] ?? Infinity),
  );
}

function isLost(state: HostState, { ack, result, worker }: Delivery): boolean {
  return Boolean(ack && (worker.life < state.life || (worker.exit && !worker.killed && !result)));
}

/** Whether the host has a reason to give a prompt another outcome than its worker did. */
export function mayGiveUp(state: HostState, prompt: Prompt, now: Line): boolean {
  const { agent, deliveries } = prompt;
  if (prompt.withdrawn !== undefined || prompt.cancel !== undefined || prompt.mayBeGivenUp) return true;
  const lost = deliveries.some((delivery) => isLost(state, delivery));
  // A host may count the turns itself, and spare the worker a start that it would refuse.
  const spent = prompt.newRun === false && agent.maxTurns > 0 && agent.prompts.indexOf(prompt) >= agent.maxTurns;
  // A root whose worker was lost may have forfeited all its tokens.
  const member = state.members.get(agent);
  const broke = member?.grant !== undefined && member.turns.some(({ delivery }) => isLost(state, delivery));
  return lost || broke || (spent && !deliveries.some(({ ack }) => ack)) || mayHaveRunOut(state, agent, now);
}
