// A root that has no worker. Its caller makes the requests that a turn would.
import type { ApprovalRequest } from "@turnwire/protocol";
import type { CoordinatorOptions } from "../../base/coordinator-options.js";
import { HostError, quote } from "../../base/errors.js";
import { NO_REQUESTS } from "../agent/asking.js";
import { treeOf } from "../agent/draft.js";
import { among, freeLetters, remove, route } from "../agent/mail.js";
import type { AgentState } from "../agent/state.js";
import { recordDenies } from "../agent/terms.js";
import { resize } from "../agent/tokens.js";
import type { Answer, Coordination, Wait } from "../agent/tree-state.js";
import { openApproval } from "../approvals/pending.js";
import { find, lookUp } from "../supervisor/find.js";
import { spawn } from "../supervisor/spawn.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { requireScope } from "./bounds.js";
import { answerOf } from "./waits.js";

type Options = Omit<CoordinatorOptions, "delegates" | "siblingFailurePolicy">;

export function openCoordinator(s: Supervisor, options: Options, coordination: Coordination): void {
  const { id, session, scope, cwd, deniedTools, tokenBudget } = options;
  const { spec } = lookUp(s, id) ?? { spec: spawn(s, { id, session, scope, cwd, coordinator: true }) };
  if (!spec.coordinator)
    throw new HostError("agent_exists", `${quote(id)} is an agent with a worker. Choose another id.`);
  requireScope(spec.scope, scope);
  for (const key of ["session", "cwd"] as const) {
    if (options[key] === undefined || options[key] === spec[key]) continue;
    const has = spec[key] === undefined ? `no ${key}` : `the ${key} ${quote(spec[key])}`;
    throw new HostError("agent_exists", `The coordinator ${quote(id)} has ${has}. Keep to that, or choose another id.`);
  }
  s.amend(id, (d) => {
    Object.assign(d.record, { stopped: undefined, origin: undefined, process: "pending" });
    recordDenies(d, deniedTools);
    d.change({ coordination, tokens: tokenBudget === undefined ? d.tree.tokens : resize(d.tree.tokens, tokenBudget) });
  });
}

export function findCoordinator(s: Supervisor, id: string): AgentState {
  const state = find(s, id);
  if (!state.spec.coordinator) throw new HostError("invalid_argument", `${quote(id)} is not a coordinator.`);
  return state;
}

/** A wait's outcomes are acknowledged as they are taken. Undefined while the wait goes on. */
export function takeWaited(s: Supervisor, id: string, wait: Wait, expired: boolean): Answer | undefined {
  const answer = answerOf(s, find(s, id), wait, expired);
  if (answer?.taskIds?.length) s.amend(id, (d) => remove(d, among(answer.taskIds ?? [])));
  return answer;
}

/** The next outcome for the stream, of those that no wait is after. */
export function nextUnread(state: AgentState, isAwaited: (taskId: string) => boolean): string | undefined {
  return freeLetters(treeOf(state).mail).find(({ taskId }) => !isAwaited(taskId))?.taskId;
}

export function markStreamed(s: Supervisor, id: string, taskId: string): void {
  s.amend(id, (d) => route(d, among([taskId]), { via: "stream" }));
}

/** A new stream begins with what the last one gave and nobody acknowledged. */
export function rewind(s: Supervisor, id: string): void {
  s.amend(findCoordinator(s, id).spec.id, (d) => route(d, ({ via }) => via === "stream", {}));
}

export function acknowledge(s: Supervisor, id: string, taskId: string): void {
  s.amend(findCoordinator(s, id).spec.id, (d) =>
    // The acknowledgement of an outcome may come after its task was continued and has ended again.
    remove(d, (letter) => letter.taskId === taskId && (!letter.continued || letter.via === "stream")),
  );
}

/** The same request joins one that is pending, or collects its decision. Undefined while there is none. */
export function askOrCollect(
  s: Supervisor,
  state: AgentState,
  key: string,
  request: ApprovalRequest,
): Answer | undefined {
  const { open, answered } = treeOf(state).requests ?? NO_REQUESTS;
  const decided = answered.find(({ id }) => id === key);
  if (decided !== undefined) {
    s.amend(state.spec.id, (d) =>
      d.change({ requests: { open, answered: answered.filter((each) => each !== decided) } }),
    );
  } else if (!open.some(({ id }) => id === key)) {
    openApproval(s, state, key, request);
  }
  return decided?.answer;
}
