import type { Cause, Origin } from "@turnwire/protocol";
import { deadlineMessage, fireAlarms } from "./alarms.js";
import { deliver } from "./delivery.js";
import { Draft, type Save } from "./draft.js";
import type { Effect, Input, Moment } from "./effects.js";
import { endQueuedTurns, endTurn, isInFlight, skipTurn } from "./end-turn.js";
import { checkCapabilities, detach, launch, onGone, onReconnected, recover } from "./lifecycle.js";
import { ofTasks, removeOutcomes, unroutedOutcomes } from "./mailbox.js";
import { policyParts, recordDenies } from "./policy.js";
import { firstExpiry, followClockJump, reply } from "./requests.js";
import { queuePositionOf } from "./scheduling.js";
import { decideEnding, duration, interruptTurn, kill, shutDown } from "./shutdown.js";
import type { AgentState, Ending } from "./state.js";
import { closeTask, reopenTask } from "./task.js";
import { chargeUsage, followDefinedBudget, isOutOfTokens, moveTokens, sharesTokens } from "./tokens.js";
import type { Plan } from "./tree-state.js";
import { onWorkerEvents } from "./worker-events.js";

const PROMPT_PREVIEW_UNITS = 1000;

/** The result of one step. */
export interface Step {
  state: AgentState;
  effects: Effect[];
  save: Save | undefined;
  /** What has happened may concern another agent. */
  needsReconcile: boolean;
}

/** The machine of one agent. It is pure: it reads no clock, and changes nothing that it is given. */
export function step(state: AgentState, input: Input, moment: Moment): Step {
  const draft = new Draft(state, moment);
  const { record, live } = draft;
  if (live.countedTo !== undefined) {
    record.runMs += draft.now - live.countedTo;
    live.countedTo = draft.now;
  }
  followClockJump(draft);
  apply(draft, input);
  followDefinedBudget(draft);
  if (live.retiring && !isInFlight(draft)) shutDown(draft);
  failOutOfTime(draft);
  // The rest of its tree may have tokens for it, and only the supervisor can tell.
  if (!draft.inTree || !sharesTokens(draft)) cancelOutOfTokens(draft);
  else if (isOutOfTokens(draft) && draft.queue.length > 0 && !isInFlight(draft)) draft.needsReconcile = true;
  updateTimers(draft);
  const hasWork = draft.queue.length > 0 || live.probe !== undefined;
  if (!isInFlight(draft) && (!hasWork || record.launch?.leaving !== undefined)) live.slot = false;
  if (draft.save !== undefined) record.updatedAt = moment.wall;
  const next = { spec: state.spec, policy: state.policy, record, live, queue: draft.queue };
  live.waitingSince =
    isInFlight(draft) || queuePositionOf(next) === undefined ? undefined : (live.waitingSince ?? draft.now);
  return {
    state: next,
    effects: draft.effects,
    save: draft.save,
    needsReconcile: draft.needsReconcile || (draft.save === "sync" && draft.inTree),
  };
}

function apply(draft: Draft, input: Input): void {
  const { record, live } = draft;
  switch (input.type) {
    case "spawned":
      onSpawned(draft, input.ticket, input.inherited);
      return;
    case "adoptChild":
      record.descendants++;
      draft.store("sync");
      return;
    case "enqueue":
      // Someone who sends again after a failure expects a fresh try.
      if (draft.queue.length === 0 && record.launch === undefined) record.crashes = 0;
      draft.queue = [...draft.queue, input.turn];
      record.stopped = undefined;
      if (input.notice) draft.updateTree({ notice: { commandId: input.turn.commandId } });
      draft.log({
        type: "turn.queued",
        commandId: input.turn.commandId,
        prompt: preview(input.prompt),
        notice: input.notice,
      });
      draft.store("sync");
      return;
    case "cancel":
      cancel(draft, input.commandId, { status: "canceled", cause: input.cause, reason: input.reason });
      return;
    case "steer":
      live.steers = [...live.steers, input.id];
      draft.write({
        type: "turn.steer",
        payload: { text: input.text },
        id: input.id,
        turnId: record.launch?.turnId,
      });
      return;
    case "stop":
      stop(draft, input.origin, input.cause);
      return;
    case "detach":
      detach(draft);
      return;
    case "abandon":
      endQueuedTurns(draft, { status: "canceled", origin: "process" });
      return;
    case "recover":
      recover(draft, input.said);
      return;
    case "grant":
      grant(draft);
      return;
    case "launch":
      launch(draft);
      return;
    case "deliver":
      recordDenies(draft, input.inherited);
      if (checkCapabilities(draft)) deliver(draft);
      return;
    case "amend":
      input.change(draft);
      return;
    case "taskContinued":
      onTaskContinued(draft, input.taskId, input.plan);
      return;
    case "reopenTask":
      reopenTask(draft, input.heard);
      return;
    case "unheardNotice":
      draft.queue = [input.turn];
      draft.updateTree({ notice: { commandId: input.turn.commandId } });
      draft.log({ type: "turn.queued", commandId: input.turn.commandId, prompt: input.prompt, notice: true });
      endTurn(draft, input.turn, input.ending);
      return;
    case "moveTokens":
      moveTokens(draft, input.side, input.amount);
      return;
    case "charge":
      if (draft.tree.tokens !== undefined) draft.updateTree({ tokens: chargeUsage(draft.tree.tokens, input.used) });
      return;
    case "answerReport":
      reply(draft, input.requestId, { result: {} });
      return;
    case "outOfTokens":
      cancelOutOfTokens(draft);
      return;
    case "worktree":
      // The removal of an earlier worktree may end while a launch waits for the next.
      if (record.process === "starting" && input.worktree?.path !== undefined) live.progressAt = draft.now;
      live.discarding = undefined;
      draft.updateTree({ worktree: input.worktree });
      if (input.worktree?.error) draft.log({ type: "diagnostic", text: input.worktree.error });
      return;
    case "evict":
      shutDown(draft);
      return;
    case "started":
      if (record.launch !== undefined) record.launch.handle = input.handle;
      draft.store(input.sync ? "sync" : "lazy");
      return;
    case "events":
      onWorkerEvents(draft, input.events);
      return;
    case "stderr":
      draft.logLimited(input.text.length, { type: "stderr", text: input.text });
      return;
    case "reconnected":
      onReconnected(draft);
      return;
    case "unreachable": {
      const message = `The worker's inbox took no connection within ${duration(draft.limits.reconnectMs)} (reconnectMs).`;
      // One that is stopping closes its inbox, and still has its grace.
      if (record.launch?.leaving === undefined) kill(draft, { code: "worker_lost", message });
      return;
    }
    case "delayed":
      Object.assign(live, { lastHeardAt: draft.now, missed: 0, progressAt: draft.now });
      return;
    case "retire":
      live.retiring = true;
      return;
    case "gone":
      onGone(draft, input.exit);
      return;
    case "tick":
      fireAlarms(draft);
      return;
    case "resumed":
      Object.assign(live, { lastHeardAt: draft.now, missed: 0 });
      return;
    default:
      input satisfies never;
  }
}

/** A caller learns at its spawn that a worker won't do. A parent learns it from the task's outcome. */
function onSpawned(draft: Draft, ticket: number, inherited: string[]): void {
  const { policy } = draft.before;
  recordDenies(draft, inherited);
  followDefinedBudget(draft);
  const demands = policy.requires.length + policyParts(draft.before, draft.tree).length > 0;
  if (demands && draft.tree.task === undefined && policy.launcher !== undefined) draft.live.probe = ticket;
  draft.setProcess("pending");
  draft.store("sync");
}

/** The task's next outcome takes the place of one that is still in the mailbox. */
function onTaskContinued(draft: Draft, taskId: string, plan: Plan | undefined): void {
  removeOutcomes(draft, ofTasks([taskId]));
  draft.updateTree({ tasks: [...(draft.tree.tasks ?? []), taskId], plan });
  draft.log({ type: "task.continued", taskId });
  const { notice, mail } = draft.tree;
  const turn = draft.queue.find(({ commandId }) => commandId === notice?.commandId);
  if (turn === undefined || notice?.taskIds !== undefined || unroutedOutcomes(mail).length > 0) return;
  draft.updateTree({ notice: undefined });
  skipTurn(draft, turn, "The task that it would have told of was continued.");
}

function grant(draft: Draft): void {
  const { delivery } = draft.record;
  draft.live.slot = true;
  if (!delivery?.yielded) return;
  delivery.yielded = undefined;
  draft.live.resuming = undefined;
  draft.needsReconcile = true;
  draft.store("lazy");
}

function cancel(draft: Draft, commandId: string, ending: Ending): void {
  const turn = draft.queue.find((open) => open.commandId === commandId);
  if (turn !== draft.queue[0] || !isInFlight(draft)) endTurn(draft, turn, ending);
  else interruptTurn(draft, ending);
}

function stop(draft: Draft, origin: Origin, cause: Cause | undefined): void {
  const { record } = draft;
  const ending: Ending = { status: "canceled", origin, cause };
  if (record.launch === undefined ? !record.stopped : record.origin === undefined) record.origin = origin;
  draft.live.probe = undefined;
  if (origin !== "process") {
    record.stopped = true;
    closeTask(draft, ending);
    const { worktree } = draft.tree;
    if (worktree?.kept) draft.updateTree({ worktree: { ...worktree, kept: undefined } });
    endQueuedTurns(draft, ending);
    // A host that was closing would have kept this turn for the next one.
    if (record.delivery?.stage === "sent" && record.delivery.ending?.origin === "process")
      record.delivery.ending = ending;
  }
  decideEnding(draft, ending);
  shutDown(draft, origin);
  if (record.process === "pending") draft.setProcess("exited");
  draft.store("sync");
}

/** A follow-up in a run that has no time left is not worth a launch. */
function failOutOfTime(draft: Draft): void {
  while (draft.queue[0]?.newRun === false && draft.record.runMs >= draft.limits.runMs && !isInFlight(draft)) {
    const error = { code: "deadline_exceeded", message: `${deadlineMessage(draft)} Send with newRun to go on.` };
    endTurn(draft, draft.queue[0], { status: "failed", error });
  }
}

/** A turn with no tokens would still make one model call, and so would each one after it. */
function cancelOutOfTokens(draft: Draft): void {
  while (draft.queue.length > 0 && isOutOfTokens(draft) && !isInFlight(draft)) {
    draft.log({ type: "diagnostic", text: "The agent has no tokens left (tokenBudget), so the turn is not started." });
    endTurn(draft, draft.queue[0], { status: "canceled", cause: "budget" });
  }
}

/** A run's time counts only while its turn waits for no task and no person. */
function updateTimers(draft: Draft): void {
  const { record, live, tree } = draft;
  if (record.delivery?.stage !== "running" || tree.requests?.open.length) live.countedTo = undefined;
  else if (live.countedTo === undefined) Object.assign(live, { countedTo: draft.now, progressAt: draft.now });
  const expiry = firstExpiry(tree);
  live.expiresAt = expiry === undefined ? undefined : draft.now + expiry - draft.wall;
}

function preview(prompt: string): string {
  return prompt.length <= PROMPT_PREVIEW_UNITS ? prompt : `${prompt.slice(0, PROMPT_PREVIEW_UNITS).toWellFormed()}…`;
}
