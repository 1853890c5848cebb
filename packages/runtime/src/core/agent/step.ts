import type { Cause, Origin } from "@turnwire/protocol";
import { deadlineMessage, ringAlarms } from "./alarms.js";
import { firstExpiry, followClock, reply } from "./asking.js";
import { deliver } from "./delivery.js";
import { Draft, type Save } from "./draft.js";
import { hear } from "./hear.js";
import { cutShort, decideEnding, duration, kill, shutDown } from "./leave.js";
import { detach, isFit, launch, onGone, onReconnected, recover } from "./lifecycle.js";
import { among, freeLetters, remove } from "./mail.js";
import { ticketOf } from "./needs.js";
import { isInFlight, settle, settleAsNeedless, settleQueued } from "./settle.js";
import type { Effect, Input, Moment } from "./signals.js";
import type { AgentState, Ending } from "./state.js";
import { closeTask, reopenTask } from "./task.js";
import { policyParts, recordDenies } from "./terms.js";
import { account, followDefinition, isSpent, moveTokens, sharesTokens } from "./tokens.js";
import type { Plan } from "./tree-state.js";

const PROMPT_PREVIEW_UNITS = 1000;

/** The result of one step. */
export interface Step {
  state: AgentState;
  effects: Effect[];
  save: Save | undefined;
  /** What has happened may concern another agent. */
  untended: boolean;
}

/** The machine of one agent. It is pure: it reads no clock, and changes nothing that it is given. */
export function step(state: AgentState, input: Input, moment: Moment): Step {
  const d = new Draft(state, moment);
  const { record, live } = d;
  if (live.countedTo !== undefined) {
    record.runMs += d.now - live.countedTo;
    live.countedTo = d.now;
  }
  followClock(d);
  apply(d, input);
  followDefinition(d);
  if (live.retiring && !isInFlight(d)) shutDown(d);
  failOutOfTime(d);
  // The rest of its tree may have tokens for it, and only the supervisor can tell.
  if (!d.inTree || !sharesTokens(d)) cancelOutOfTokens(d);
  else if (isSpent(d) && d.queue.length > 0 && !isInFlight(d)) d.untended = true;
  keepTime(d);
  const hasWork = d.queue.length > 0 || live.probe !== undefined;
  if (!isInFlight(d) && (!hasWork || record.launch?.leaving !== undefined)) live.slot = false;
  if (d.save !== undefined) record.updatedAt = moment.wall;
  const next = { spec: state.spec, policy: state.policy, record, live, queue: d.queue };
  live.waitingSince = isInFlight(d) || ticketOf(next) === undefined ? undefined : (live.waitingSince ?? d.now);
  return { state: next, effects: d.effects, save: d.save, untended: d.untended || (d.save === "sync" && d.inTree) };
}

function apply(d: Draft, input: Input): void {
  const { record, live } = d;
  switch (input.type) {
    case "spawned":
      onSpawned(d, input.ticket, input.inherited);
      return;
    case "adoptChild":
      record.descendants++;
      d.store("sync");
      return;
    case "enqueue":
      // Someone who sends again after a failure expects a fresh try.
      if (d.queue.length === 0 && record.launch === undefined) record.crashes = 0;
      d.queue = [...d.queue, input.turn];
      record.stopped = undefined;
      if (input.notice) d.change({ notice: { commandId: input.turn.commandId } });
      d.log({
        type: "turn.queued",
        commandId: input.turn.commandId,
        prompt: preview(input.prompt),
        notice: input.notice,
      });
      d.store("sync");
      return;
    case "cancel":
      cancel(d, input.commandId, { status: "canceled", cause: input.cause, reason: input.reason });
      return;
    case "steer":
      live.steers = [...live.steers, input.id];
      d.write({
        type: "turn.steer",
        payload: { text: input.text },
        id: input.id,
        turnId: record.launch?.turnId,
      });
      return;
    case "stop":
      stop(d, input.origin, input.cause);
      return;
    case "detach":
      detach(d);
      return;
    case "abandon":
      settleQueued(d, { status: "canceled", origin: "process" });
      return;
    case "recover":
      recover(d, input.said);
      return;
    case "grant":
      grant(d);
      return;
    case "launch":
      launch(d);
      return;
    case "deliver":
      recordDenies(d, input.inherited);
      if (isFit(d)) deliver(d);
      return;
    case "amend":
      input.change(d);
      return;
    case "taskContinued":
      onTaskContinued(d, input.taskId, input.plan);
      return;
    case "reopenTask":
      reopenTask(d, input.heard);
      return;
    case "unheardNotice":
      d.queue = [input.turn];
      d.change({ notice: { commandId: input.turn.commandId } });
      d.log({ type: "turn.queued", commandId: input.turn.commandId, prompt: input.prompt, notice: true });
      settle(d, input.turn, input.ending);
      return;
    case "moveTokens":
      moveTokens(d, input.side, input.amount);
      return;
    case "charge":
      if (d.tree.tokens !== undefined) d.change({ tokens: account(d.tree.tokens, input.used) });
      return;
    case "answerReport":
      reply(d, input.requestId, { result: {} });
      return;
    case "outOfTokens":
      cancelOutOfTokens(d);
      return;
    case "worktree":
      // The removal of an earlier worktree may end while a launch waits for the next.
      if (record.process === "starting" && input.worktree?.path !== undefined) live.movedAt = d.now;
      live.discarding = undefined;
      d.change({ worktree: input.worktree });
      if (input.worktree?.error) d.log({ type: "diagnostic", text: input.worktree.error });
      return;
    case "evict":
      shutDown(d);
      return;
    case "started":
      if (record.launch !== undefined) record.launch.handle = input.handle;
      d.store(input.sync ? "sync" : "lazy");
      return;
    case "events":
      hear(d, input.events);
      return;
    case "stderr":
      d.logWithin(input.text.length, { type: "stderr", text: input.text });
      return;
    case "reconnected":
      onReconnected(d);
      return;
    case "unreachable": {
      const message = `The worker's inbox took no connection within ${duration(d.limits.reconnectMs)} (reconnectMs).`;
      // One that is stopping closes its inbox, and still has its grace.
      if (record.launch?.leaving === undefined) kill(d, { code: "worker_lost", message });
      return;
    }
    case "delayed":
      Object.assign(live, { heardAt: d.now, missed: 0, movedAt: d.now });
      return;
    case "retire":
      live.retiring = true;
      return;
    case "gone":
      onGone(d, input.exit);
      return;
    case "tick":
      ringAlarms(d);
      return;
    case "resumed":
      Object.assign(live, { heardAt: d.now, missed: 0 });
      return;
    default:
      input satisfies never;
  }
}

/** A caller learns at its spawn that a worker won't do. A parent learns it from the task's outcome. */
function onSpawned(d: Draft, ticket: number, inherited: string[]): void {
  const { policy } = d.before;
  recordDenies(d, inherited);
  followDefinition(d);
  const demands = policy.requires.length + policyParts(d.before, d.tree).length > 0;
  if (demands && d.tree.task === undefined && policy.launcher !== undefined) d.live.probe = ticket;
  d.setProcess("pending");
  d.store("sync");
}

/** The task's next outcome takes the place of one that is still in the mailbox. */
function onTaskContinued(d: Draft, taskId: string, plan: Plan | undefined): void {
  remove(d, among([taskId]));
  d.change({ tasks: [...(d.tree.tasks ?? []), taskId], plan });
  d.log({ type: "task.continued", taskId });
  const { notice, mail } = d.tree;
  const turn = d.queue.find(({ commandId }) => commandId === notice?.commandId);
  if (turn === undefined || notice?.taskIds !== undefined || freeLetters(mail).length > 0) return;
  d.change({ notice: undefined });
  settleAsNeedless(d, turn, "The task that it would have told of was continued.");
}

function grant(d: Draft): void {
  const { delivery } = d.record;
  d.live.slot = true;
  if (!delivery?.yielded) return;
  delivery.yielded = undefined;
  d.live.resuming = undefined;
  d.untended = true;
  d.store("lazy");
}

function cancel(d: Draft, commandId: string, ending: Ending): void {
  const turn = d.queue.find((open) => open.commandId === commandId);
  if (turn !== d.queue[0] || !isInFlight(d)) settle(d, turn, ending);
  else cutShort(d, ending);
}

function stop(d: Draft, origin: Origin, cause: Cause | undefined): void {
  const { record } = d;
  const ending: Ending = { status: "canceled", origin, cause };
  if (record.launch === undefined ? !record.stopped : record.origin === undefined) record.origin = origin;
  d.live.probe = undefined;
  if (origin !== "process") {
    record.stopped = true;
    closeTask(d, ending);
    const { worktree } = d.tree;
    if (worktree?.kept) d.change({ worktree: { ...worktree, kept: undefined } });
    settleQueued(d, ending);
    // A host that was closing would have kept this turn for the next one.
    if (record.delivery?.stage === "sent" && record.delivery.ending?.origin === "process")
      record.delivery.ending = ending;
  }
  decideEnding(d, ending);
  shutDown(d, origin);
  if (record.process === "pending") d.setProcess("exited");
  d.store("sync");
}

/** A follow-up in a run that has no time left is not worth a launch. */
function failOutOfTime(d: Draft): void {
  while (d.queue[0]?.newRun === false && d.record.runMs >= d.limits.runMs && !isInFlight(d)) {
    const error = { code: "deadline_exceeded", message: `${deadlineMessage(d)} Send with newRun to go on.` };
    settle(d, d.queue[0], { status: "failed", error });
  }
}

/** A turn with no tokens would still make one model call, and so would each one after it. */
function cancelOutOfTokens(d: Draft): void {
  while (d.queue.length > 0 && isSpent(d) && !isInFlight(d)) {
    d.log({ type: "diagnostic", text: "The agent has no tokens left (tokenBudget), so the turn is not started." });
    settle(d, d.queue[0], { status: "canceled", cause: "budget" });
  }
}

/** A run's time counts only while its turn waits for no task and no person. */
function keepTime(d: Draft): void {
  const { record, live, tree } = d;
  if (record.delivery?.stage !== "running" || tree.requests?.open.length) live.countedTo = undefined;
  else if (live.countedTo === undefined) Object.assign(live, { countedTo: d.now, movedAt: d.now });
  const expiry = firstExpiry(tree);
  live.expiresAt = expiry === undefined ? undefined : d.now + expiry - d.wall;
}

function preview(prompt: string): string {
  return prompt.length <= PROMPT_PREVIEW_UNITS ? prompt : `${prompt.slice(0, PROMPT_PREVIEW_UNITS).toWellFormed()}…`;
}
