import { tendApprovals } from "../approvals/pending.js";
import { moveHeldTasks } from "../approvals/plans.js";
import { lookUp } from "../supervisor/find.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { fundNextTurn, settleUp } from "./budgets.js";
import { passDown } from "./cancel.js";
import { endIfDone } from "./end-task.js";
import { offer, wake } from "./notices.js";
import { answerOpen, decideIncoming } from "./turn-requests.js";

/** Each looks at one agent's state, and does nothing unless something is due. The order matters. */
const CHORES = [
  passDown,
  decideIncoming,
  moveHeldTasks,
  tendApprovals,
  answerOpen,
  offer,
  fundNextTurn,
  wake,
  endIfDone,
  settleUp,
];

/**
 * Does all that one agent's steps mean for other agents, and all that follows from that. It runs in the transaction
 * that stores those steps, so the store never holds a tree that is half way through a change.
 */
export function tendAll(s: Supervisor): void {
  const { untended } = s.agents;
  for (const id of untended) {
    untended.delete(id);
    if (lookUp(s, id) !== undefined) for (const chore of CHORES) chore(s, id);
  }
}
