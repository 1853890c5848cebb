// Telling an agent what it has not asked for: the outcomes of its tasks, and its parent's messages.
import { type Draft, treeOf } from "../agent/draft.js";
import { among, batchOf, freeLetters, route } from "../agent/mail.js";
import { MESSAGE_SUFFIX, steerIdOf } from "../agent/settle.js";
import type { AgentState, OpenTurn } from "../agent/state.js";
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

/** Gives an idle agent a follow-up that tells of the outcomes in its mailbox. */
export function wake(s: Supervisor, id: string): void {
  const state = find(s, id);
  if (!isNoticeDue(state)) return;
  const commandId = `tasks#notice-${s.ledger.nextCursor}`;
  enqueue(s, state, { commandId, prompt: NOTICE_PROMPT, newRun: false }, true);
}

/** A run that can't take another turn keeps its outcomes for the next run, or for a wait. */
function isNoticeDue(state: AgentState): boolean {
  const { spec, record, queue, policy } = state;
  const { mail, hushed, task, tasks = [], tokens } = treeOf(state);
  if (queue.length > 0 || freeLetters(mail).length === 0 || spec.coordinator) return false;
  if (hushed || record.stopped || task?.closed || task?.ended) return false;
  const { maxTurns, runMs } = policy.limits;
  const turnsLeft = maxTurns === 0 ? Number.POSITIVE_INFINITY : maxTurns - record.currentRunTurns;
  // The last turn is kept until it can tell of them all.
  return turnsLeft > (tasks.length > 0 ? 1 : 0) && record.runMs < runMs && tokens?.free !== 0;
}

function send(d: Draft, id: string, of: string[] | OpenTurn): void {
  d.live.offered = [...(d.live.offered ?? []), id];
  d.effects.push({ type: "offer", id, turnId: d.record.launch?.turnId, of });
}
