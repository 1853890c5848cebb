// Telling an agent what it has not asked for: the outcomes of its tasks, and its parent's messages.

import { duration } from "../../base/duration.js";
import { MESSAGE_SUFFIX, steerIdOf } from "../agent/end-turn.js";
import { batchOf, unroutedOutcomes } from "../agent/mailbox.js";
import type { AgentState, Ending } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { type Context, find } from "../ledger/context.js";
import { enqueue } from "./caller-requests.js";

/** The log shows this as the prompt of a notice. The worker gets the outcomes in full. */
const NOTICE_PROMPT = "(the outcomes of its tasks)";

/** Offers a running turn, as steers, whatever it has yet to be offered on this connection. */
export function offerSteers(context: Context, id: string): void {
  const state = find(context, id);
  const { delivery, process, launch, capabilities } = state.record;
  const listens = delivery?.stage === "running" && !delivery.ending && process === "alive" && !launch?.leaving;
  if (!listens || !capabilities?.includes("steer")) return;
  const isNew = (steerId: string): boolean => !state.live.offered?.includes(steerId);
  for (const turn of state.queue.slice(1)) {
    if (MESSAGE_SUFFIX.test(turn.commandId) && isNew(steerIdOf(turn)))
      context.apply(id, { type: "offerMessage", turn });
  }

  const { mail = [], requests } = treeOf(state);
  if (requests?.open.some(({ wait }) => wait)) return;
  const offered = mail.filter(({ via }) => via === "steer");
  const entries = offered.length > 0 ? offered : batchOf(unroutedOutcomes(mail).filter(({ declined }) => !declined));
  const [first] = entries;
  if (first === undefined) return;
  // The steer's id changes only after a wait, or with the turn or the worker, so an outcome isn't offered twice.
  const steerId =
    first.steerId ??
    ["notice", state.queue[0]?.number, state.record.epoch, requests?.answered.length ?? 0, first.taskId].join("-");
  if (first.steerId !== undefined && !isNew(steerId)) return;
  const taskIds = entries.map(({ taskId }) => taskId);
  context.apply(id, { type: "offerOutcomes", steerId, taskIds });
}

/**
 * Queues a notice for an idle agent: a follow-up with the outcomes in its mailbox. If the agent can't run one, the
 * outcomes stay for its next run or for a wait, and the notice ends at once, to show that the work is unfinished.
 */
export function queueNotice(context: Context, id: string): void {
  const state = find(context, id);
  const { mail, task, tasks = [] } = treeOf(state);
  const unheard = unroutedOutcomes(mail).length;
  if (state.queue.length > 0 || unheard === 0 || state.spec.coordinator || task?.closed || task?.ended) return;
  const commandId = `tasks#notice-${context.ledger.nextCursor}`;
  const ending = obstacleToNotice(state, unheard);
  if (ending === undefined) {
    // The run's last turn is saved until all tasks have ended, so that it can tell of them all.
    if (tasks.length > 0 && turnsLeft(state) <= 1) return;
    // A notice carries on the work of the turn before it, and so owes the same kind of value.
    const last = context.store.turn(id, state.record.lastCommandId ?? "");
    const outputSchema = last && context.ledger.inputOf(last.number)?.outputSchema;
    enqueue(context, state, { commandId, prompt: NOTICE_PROMPT, newRun: false, outputSchema }, true);
  } else if (tasks.length === 0 && state.record.lastStatus === "succeeded") {
    const turn = { commandId, number: context.ledger.nextCursor, newRun: false };
    context.ledger.accept(id, turn, NOTICE_PROMPT);
    context.apply(state, { type: "unheardNotice", turn, prompt: NOTICE_PROMPT, ending });
  }
}

function obstacleToNotice(state: AgentState, unheard: number): Ending | undefined {
  const { record, policy } = state;
  const { hushed, tokens } = treeOf(state);
  const { maxTurns, runMs } = policy.limits;
  const failure = (used: string): Ending => {
    const what = unheard === 1 ? "the outcome of a task" : `the outcomes of ${unheard} tasks`;
    const message = `The agent has not heard ${what}, because it has used ${used}. Raise that limit. Its next run hears what it has missed.`;
    return { status: "failed", error: { code: "outcomes_unheard", message } };
  };
  if (record.stopped) return { status: "canceled", origin: record.origin };
  if (hushed) return { status: "canceled" };
  if (turnsLeft(state) <= 0) return failure(`its run's ${maxTurns} turns (maxTurns)`);
  if (record.runMs >= runMs) return failure(`its run's ${duration(runMs)} (runMs)`);
  return tokens?.free === 0 ? failure("all its tokens (tokenBudget)") : undefined;
}

function turnsLeft({ record, policy: { limits } }: AgentState): number {
  return limits.maxTurns === 0 ? Number.POSITIVE_INFINITY : limits.maxTurns - record.currentRunTurns;
}
