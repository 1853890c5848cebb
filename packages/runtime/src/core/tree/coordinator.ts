// A root that has no worker. Its caller makes the requests that a turn would.
import type { ApprovalRequest } from "@turnwire/protocol";
import type { CoordinatorOptions } from "../../base/coordinator-options.js";
import { HostError, quote } from "../../base/errors.js";
import { treeOf } from "../agent/draft.js";
import { ofTasks, removeOutcomes, routeOutcomes, unroutedOutcomes } from "../agent/mailbox.js";
import { recordDenies } from "../agent/policy.js";
import { NO_REQUESTS } from "../agent/requests.js";
import type { AgentState } from "../agent/state.js";
import { resize } from "../agent/tokens.js";
import type { Answer, Coordination, Wait } from "../agent/tree-state.js";
import { find, lookUp } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { openApproval } from "./approvals.js";
import { requireScope } from "./bounds.js";
import { spawn } from "./spawn.js";
import { answerWait } from "./waits.js";

type Options = Omit<CoordinatorOptions, "delegates" | "siblingFailurePolicy">;

export function openCoordinator(context: Supervisor, options: Options, coordination: Coordination): void {
  const { id, session, scope, cwd, deniedTools, tokenBudget } = options;
  const { spec } = lookUp(context, id) ?? { spec: spawn(context, { id, session, scope, cwd, coordinator: true }) };
  if (!spec.coordinator)
    throw new HostError("agent_exists", `${quote(id)} is an agent with a worker. Choose another id.`);
  requireScope(spec.scope, scope);
  for (const key of ["session", "cwd"] as const) {
    if (options[key] === undefined || options[key] === spec[key]) continue;
    const has = spec[key] === undefined ? `no ${key}` : `the ${key} ${quote(spec[key])}`;
    throw new HostError("agent_exists", `The coordinator ${quote(id)} has ${has}. Keep to that, or choose another id.`);
  }
  context.amend(id, (draft) => {
    Object.assign(draft.record, { stopped: undefined, origin: undefined, process: "pending" });
    recordDenies(draft, deniedTools);
    draft.updateTree({
      coordination,
      tokens: tokenBudget === undefined ? draft.tree.tokens : resize(draft.tree.tokens, tokenBudget),
    });
  });
}

export function findCoordinator(context: Supervisor, id: string): AgentState {
  const state = find(context, id);
  if (!state.spec.coordinator) throw new HostError("invalid_argument", `${quote(id)} is not a coordinator.`);
  return state;
}

/** A wait's outcomes are acknowledged as they are taken. Undefined while the wait goes on. */
export function takeWaited(context: Supervisor, id: string, wait: Wait, expired: boolean): Answer | undefined {
  const answer = answerWait(context, find(context, id), wait, expired);
  if (answer?.taskIds?.length) context.amend(id, (draft) => removeOutcomes(draft, ofTasks(answer.taskIds ?? [])));
  return answer;
}

/** The next outcome for the stream, of those that no wait is after. */
export function nextUnread(state: AgentState, isAwaited: (taskId: string) => boolean): string | undefined {
  return unroutedOutcomes(treeOf(state).mail).find(({ taskId }) => !isAwaited(taskId))?.taskId;
}

export function markStreamed(context: Supervisor, id: string, taskId: string): void {
  context.amend(id, (draft) => routeOutcomes(draft, ofTasks([taskId]), { via: "stream" }));
}

/** A new stream begins with what the last one gave and nobody acknowledged. */
export function rewind(context: Supervisor, id: string): void {
  context.amend(findCoordinator(context, id).spec.id, (draft) =>
    routeOutcomes(draft, ({ via }) => via === "stream", {}),
  );
}

export function acknowledge(context: Supervisor, id: string, taskId: string): void {
  context.amend(findCoordinator(context, id).spec.id, (draft) =>
    // The acknowledgement of an outcome may come after its task was continued and has ended again.
    removeOutcomes(draft, (entry) => entry.taskId === taskId && (!entry.continued || entry.via === "stream")),
  );
}

/** The same request joins one that is pending, or collects its decision. Undefined while there is none. */
export function askOrCollect(
  context: Supervisor,
  state: AgentState,
  key: string,
  request: ApprovalRequest,
): Answer | undefined {
  const { open, answered } = treeOf(state).requests ?? NO_REQUESTS;
  const decided = answered.find(({ id }) => id === key);
  if (decided !== undefined) {
    context.amend(state.spec.id, (draft) =>
      draft.updateTree({ requests: { open, answered: answered.filter((each) => each !== decided) } }),
    );
  } else if (!open.some(({ id }) => id === key)) {
    openApproval(context, state, key, request);
  }
  return decided?.answer;
}
