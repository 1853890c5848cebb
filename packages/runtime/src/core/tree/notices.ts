// Telling an agent what it has not asked for: the outcomes of its tasks, and its parent's messages.
import { type Draft, treeOf } from "../agent/draft.js";
import { duration } from "../agent/leave.js";
import { among, batchOf, freeLetters, route } from "../agent/mail.js";
import { MESSAGE_SUFFIX, steerIdOf } from "../agent/settle.js";
import type { AgentState, Ending, OpenTurn } from "../agent/state.js";
import { find } from "../supervisor/find.js";
import { enqueue } from "../supervisor/requests.js";
import type { Supervisor } from "../supervisor/supervisor.js";

/** What the log shows. The worker gets the outcomes in full. */
const NOTICE_PROMPT = "(the outcomes of its tasks)";

/** Offers a running turn, as steers, whatever it has yet to be offered on this connection. */
export function offer(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { delivery, process, launch, capabilities } = state.record;
  const listens = delivery?.stage === "running" && !delivery.ending && process === "alive" && !launch?.leaving;
  if (!listens || !capabilities?.includes("steer")) return;
  const isNew = (steerId: string): boolean => !state.live.offered?.includes(steerId);
  for (const turn of state.queue.slice(1)) {
    if (MESSAGE_SUFFIX.test(turn.commandId) && isNew(steerIdOf(turn)))
      s.amend(id, (d) => send(d, steerIdOf(turn), turn));
  }

  const { mail = [], requests } = treeOf(state);
  if (requests?.open.some(({ wait }) => wait)) return;
  const offered = mail.filter(({ via }) => via === "steer");
  const letters = offered.length > 0 ? offered : batchOf(freeLetters(mail).filter(({ declined }) => !declined));
  const [first] = letters;
  if (first === undefined) return;
  // The same letter is offered again only after a wait, or to another turn or worker.
  const steerId =
    first.steerId ??
    ["notice", state.queue[0]?.number, state.record.epoch, requests?.answered.length ?? 0, first.taskId].join("-");
  if (first.steerId !== undefined && !isNew(steerId)) return;
  const taskIds = letters.map(({ taskId }) => taskId);
  s.amend(id, (d) => {
    route(d, among(taskIds), { via: "steer", steerId });
    send(d, steerId, taskIds);
  });
}

/**
 * Gives an idle agent a follow-up that tells of the outcomes in its mailbox. If it can't take one, it keeps them for
 * its next run or for a wait, and a notice that ends at once says so: its last success was not the end of its work.
 */
export function wake(s: Supervisor, id: string): void {
  const state = find(s, id);
  const { mail, task, tasks = [] } = treeOf(state);
  const unheard = freeLetters(mail).length;
  if (state.queue.length > 0 || unheard === 0 || state.spec.coordinator || task?.closed || task?.ended) return;
  const commandId = `tasks#notice-${s.ledger.nextCursor}`;
  const ending = obstacleToNotice(state, unheard);
  if (ending === undefined) {
    // The last turn is kept until it can tell of them all.
    if (tasks.length === 0 || turnsLeft(state) > 1)
      enqueue(s, state, { commandId, prompt: NOTICE_PROMPT, newRun: false }, true);
  } else if (tasks.length === 0 && state.record.lastStatus === "succeeded") {
    const turn = { commandId, number: s.ledger.nextCursor, newRun: false };
    s.ledger.accept(id, turn, NOTICE_PROMPT);
    s.apply(state, { type: "unheardNotice", turn, prompt: NOTICE_PROMPT, ending });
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

function send(d: Draft, id: string, of: string[] | OpenTurn): void {
  d.live.offered = [...(d.live.offered ?? []), id];
  d.effects.push({ type: "offer", id, turnId: d.record.launch?.turnId, of });
}
