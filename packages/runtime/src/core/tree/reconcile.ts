import { lookUp } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { answerCoordinatorApprovals } from "./approvals.js";
import { fundNextTurn, reportTokensToParent } from "./budgets.js";
import { propagateCancel } from "./cancel.js";
import { endIfDone } from "./end-task.js";
import { offerSteers, queueNotice } from "./notices.js";
import { releaseHeldTasks } from "./plans.js";
import { answerOpen, decideIncoming } from "./turn-requests.js";

/** Each looks at one agent's state, and does nothing unless something is due. The order matters. */
const CHORES = [
  propagateCancel,
  decideIncoming,
  releaseHeldTasks,
  answerCoordinatorApprovals,
  answerOpen,
  offerSteers,
  fundNextTurn,
  queueNotice,
  endIfDone,
  reportTokensToParent,
];

/**
 * Does all that one agent's steps mean for other agents, and all that follows from that. It runs in the transaction
 * that stores those steps, so the store never holds a tree that is half way through a change.
 */
export function reconcile(context: Supervisor): void {
  const { dirty: untended } = context.agents;
  for (const id of untended) {
    untended.delete(id);
    if (lookUp(context, id) !== undefined) for (const chore of CHORES) chore(context, id);
  }
}
