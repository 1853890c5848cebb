// What callers may ask for. Each runs inside a transaction, and makes all of its checks before its first change.
import { type Cause, encode } from "@turnwire/protocol";
import { HostError, quote } from "../../base/errors.js";
import { treeOf } from "../agent/draft.js";
import { hush } from "../agent/mail.js";
import { isLiveChild } from "../agent/needs.js";
import type { AgentState, Policy } from "../agent/state.js";
import { closeTask } from "../agent/task.js";
import { cancelApprovals } from "../approvals/pending.js";
import { cancelBelow } from "../tree/cancel.js";
import { type ByParent, continueTask, isFinished } from "../tree/continue-task.js";
import { agentsWhere, descendantsOf, find } from "./find.js";
import { admitChild } from "./spawn.js";
import type { Supervisor } from "./supervisor.js";

/** A worker that doesn't answer its steers must not make the host keep them without end. */
const MAX_OPEN_STEERS = 100;

/** A worker that a stop has told to go. */
export interface Going {
  id: string;
  epoch: number;
}

/** What a caller sends. */
export interface Prompt {
  commandId: string;
  prompt: string;
  newRun: boolean;
  byParent?: ByParent;
}

export function noSuchTurn(commandId: string): HostError {
  return new HostError("unknown_turn", `The agent has no turn ${quote(commandId)}.`);
}

/** `admit` may refuse a prompt that is new. One that was accepted before is never refused. */
export function send(
  s: Supervisor,
  id: string,
  { commandId, prompt, newRun, byParent }: Prompt,
  admit = (): void => {},
): void {
  const state = find(s, id);
  const { store } = s.parts;
  const { maxQueued } = state.policy.limits;
  const stored = store.turn(id, commandId);
  const earlier = stored ? store.prompt(stored.number) : s.ledger.promptOf(id, commandId);
  if (earlier === prompt) return;
  if (earlier !== undefined) {
    throw new HostError("command_id_reused", `The command id ${quote(commandId)} was used for another prompt.`);
  }
  if (state.spec.coordinator) {
    throw new HostError("invalid_argument", `${quote(id)} is a coordinator, and has no worker to take a prompt.`);
  }
  const continues = isFinished(state);
  if (treeOf(state).task?.closed && !continues) {
    const message = `The task ${quote(id)} is being canceled. Wait for its outcome, and then continue it.`;
    throw new HostError("task_ended", message);
  }
  admit();
  if (state.queue.length >= maxQueued) {
    throw new HostError("queue_full", `The agent has ${maxQueued} open turns (maxQueued). Wait for one to end.`);
  }
  const parent = state.spec.ancestors.at(-1);
  if (parent !== undefined && !isLiveChild(state)) admitChild(s, find(s, parent));
  if (continues) continueTask(s, state, byParent);
  enqueue(s, find(s, id), { commandId, prompt, newRun: newRun || continues });
}

export function enqueue(
  s: Supervisor,
  state: AgentState,
  { commandId, prompt, newRun }: Prompt,
  notice?: boolean,
): void {
  const turn = { commandId, number: s.ledger.nextCursor, newRun };
  s.ledger.accept(state.spec.id, turn, prompt);
  s.apply(state, { type: "enqueue", turn, prompt, notice });
}

export function requireFits(text: string, policy: Policy): void {
  const limit = policy.limits.maxPromptBytes;
  // JSON writes a UTF-16 unit in one byte at least, and in six at most.
  if (text.length * 6 + 2 <= limit) return;
  if (text.length <= limit && Buffer.byteLength(encode([text])) - "[]\n".length <= limit) return;
  const mend = "Put the bulk in a file that the worker reads.";
  throw new HostError("prompt_too_large", `A prompt may have ${limit} bytes as JSON (maxPromptBytes). ${mend}`);
}

/** Without a command id, it means the first open turn and all that is below the agent. A turn that has ended stays as it ended. */
export function cancel(s: Supervisor, id: string, commandId: string | undefined, cause: Cause, reason?: string): void {
  const state = find(s, id);
  const target = commandId ?? state.queue[0]?.commandId;
  if (
    commandId !== undefined &&
    !state.queue.some((turn) => turn.commandId === commandId) &&
    !s.parts.store.turn(id, commandId)
  ) {
    throw noSuchTurn(commandId);
  }
  if (target !== undefined) s.apply(state, { type: "cancel", commandId: target, cause, reason });
  if (commandId !== undefined) return;
  s.amend(id, (d) => {
    if (target === undefined) closeTask(d, { status: "canceled", cause });
    if (state.spec.coordinator) cancelApprovals(d);
    else hush(d);
  });
  cancelBelow(s, id);
}

export function steer(s: Supervisor, id: string, commandId: string | undefined, steerId: string, text: string): void {
  const state = find(s, id);
  const { delivery, capabilities, process } = state.record;
  if (
    delivery?.stage !== "running" ||
    delivery.ending ||
    process !== "alive" ||
    state.queue[0]?.commandId !== commandId
  ) {
    throw new HostError("steer_rejected", "The agent has no running turn to steer. Send a follow-up instead.");
  }
  if (!capabilities?.includes("steer")) {
    throw new HostError(
      "capability_missing",
      "The worker doesn't list the capability steer. Send a follow-up instead.",
    );
  }
  if (state.live.steers.length >= MAX_OPEN_STEERS) {
    throw new HostError("steer_rejected", `The turn has yet to take ${MAX_OPEN_STEERS} earlier steers.`);
  }
  s.apply(state, { type: "steer", id: steerId, text });
}

/** Stops an agent and everything below it. */
export function stop(s: Supervisor, id: string): Going[] {
  find(s, id);
  return [id, ...descendantsOf(s, id)].flatMap((each) =>
    stopOne(s, each, "targeted", each === id ? undefined : "parent"),
  );
}

export function stopSession(s: Supervisor, session: string): { ids: string[]; going: Going[] } {
  const ids = agentsWhere(s, { session });
  return { ids, going: ids.flatMap((id) => stopOne(s, id, "session", undefined)) };
}

export function stopOne(s: Supervisor, id: string, origin: "targeted" | "session", cause: Cause | undefined): Going[] {
  const state = find(s, id);
  // A second stop tries again to remove a worktree that was kept.
  if (!state.record.stopped || treeOf(state).worktree?.kept) s.apply(state, { type: "stop", origin, cause });
  return (state.record.launch ?? state.spec.worktree) === undefined ? [] : [{ id, epoch: state.record.epoch }];
}
