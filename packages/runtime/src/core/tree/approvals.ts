// A request for approval, from the asking to the decision.
import type { ApprovalRequest as WireRequest } from "@turnwire/protocol";
import type { ApprovalRequest } from "../../base/delegation-values.js";
import { HostError, quote } from "../../base/errors.js";
import type { Approval } from "../../base/values.js";
import { toWire } from "../../base/wire-keys.js";
import { type Draft, treeOf } from "../agent/draft.js";
import { answer, isPending, keepOpen, logDecision } from "../agent/requests.js";
import { interruptTurn } from "../agent/shutdown.js";
import type { AgentState } from "../agent/state.js";
import type { OpenRequest } from "../agent/tree-state.js";
import { parseDecision } from "../approvals/decisions.js";
import { find } from "../ledger/context.js";
import type { StoredAgent } from "../store.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { rosterOf } from "./bounds.js";
import { cancelBelow } from "./cancel.js";
import { adoptPlan, checkedSteps } from "./plans.js";

/** What one agent may have pending. It is all in that agent's record. */
const MAX_PENDING = 64;
const MAX_PENDING_BYTES = 1024 * 1024;
/** Decisions that a coordinator has yet to collect. Past this, the oldest is dropped, and would be asked for again. */
const MAX_UNCOLLECTED = 64;

type OpenApproval = OpenRequest & Required<Pick<OpenRequest, "approval">>;

export function openApproval(context: Supervisor, state: AgentState, requestId: string, payload: WireRequest): void {
  const bytes = Buffer.byteLength(JSON.stringify(payload));
  const pending = pendingOf(state);
  if (bytes > MAX_PENDING_BYTES) {
    throw new HostError("request_too_large", "A request for approval may have 1 MiB. Ask about less at a time.");
  }
  if (
    pending.length >= MAX_PENDING ||
    pending.reduce((sum, { approval }) => sum + approval.bytes, bytes) > MAX_PENDING_BYTES
  ) {
    const message = `An agent may have ${MAX_PENDING} approvals pending, of 1 MiB together. Wait for a decision.`;
    throw new HostError("too_many_requests", message);
  }
  // As the store will give it back, without the fields that are absent.
  const request: ApprovalRequest = JSON.parse(JSON.stringify(requireAnswerable(fromWire(payload), state)));
  const id = `a${context.ledger.nextCursor}`;
  context.amend(state.spec.id, (draft) => {
    const until = draft.limits.approvalMs > 0 ? draft.wall + draft.limits.approvalMs : undefined;
    const open = { id: requestId, until, approval: { id, request, bytes, askedAt: draft.wall } };
    keepOpen(draft, open);
    const approval = toApproval(state, open);
    draft.effects.push({ type: "log", agentId: approval.rootId, event: { type: "approval.requested", approval } });
  });
}

/** Oldest first. One whose worker is on its way out can't be answered, and is left out. */
export function approvalsOf(agents: Iterable<StoredAgent | AgentState>, agentId: string | undefined): Approval[] {
  const found: Approval[] = [];
  for (const agent of agents) {
    const { spec, record } = agent;
    if (record.tree?.requests === undefined || record.launch?.leaving !== undefined) continue;
    if (agentId !== undefined && spec.id !== agentId && !spec.ancestors.includes(agentId)) continue;
    found.push(...pendingOf(agent).map((open) => toApproval(agent, open)));
  }
  return found.sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
}

export function decide(context: Supervisor, approvalId: string, given: unknown): void {
  const state = context.agents.withApproval(approvalId);
  const open = state && pendingOf(state).find(({ approval }) => approval.id === approvalId);
  if (state === undefined || open === undefined) {
    const why = "It may have been decided, or its turn may have ended.";
    throw new HostError("unknown_approval", `No approval ${quote(approvalId)} is pending. ${why}`);
  }
  const { id, coordinator } = state.spec;
  const { request } = open.approval;
  const decision = parseDecision(request, given);
  if (request.kind === "plan_approval" && decision.action === "approve_plan") {
    adoptPlan(context, id, request.title, request.steps);
  }
  context.amend(id, (draft) => {
    logDecision(draft, approvalId, decision);
    if (decision.action === "pause") {
      keepOpen(draft, { ...open, approval: { ...open.approval, paused: { reason: decision.reason } } });
    } else if (decision.action === "abort") {
      keepOpen(draft, { ...open, until: undefined, answer: canceled(decision.reason) });
      interruptTurn(draft, { status: "canceled", cause: "user", reason: decision.reason });
    } else {
      keepOpen(draft, { ...open, until: undefined, answer: { result: toWire(decision) } });
    }
  });
  if (decision.action === "abort" && coordinator) cancelBelow(context, id);
}

/** A coordinator has no turn whose end would settle its requests. */
export function cancelApprovals(draft: Draft): void {
  for (const open of pendingOf(draft)) {
    logDecision(draft, open.approval.id);
    keepOpen(draft, { ...open, until: undefined, answer: canceled(undefined) });
  }
}

/** Puts a coordinator's decisions where it collects them. */
export function answerCoordinatorApprovals(context: Supervisor, id: string): void {
  const state = find(context, id);
  const open = treeOf(state).requests?.open ?? [];
  if (!state.spec.coordinator || !open.some((request) => request.answer ?? state.record.stopped)) return;
  context.amend(id, (draft) => {
    if (draft.record.stopped) cancelApprovals(draft);
    for (const request of draft.tree.requests?.open ?? [])
      if (request.answer) answer(draft, request.id, request.answer);
    const { requests } = draft.tree;
    if (requests) draft.updateTree({ requests: { ...requests, answered: requests.answered.slice(-MAX_UNCOLLECTED) } });
  });
}

/** Field by field. The schema lets other fields through unchecked, and one of those may be spelled as the API's is. */
function fromWire(wire: WireRequest): ApprovalRequest {
  switch (wire.kind) {
    case "plan_approval": {
      const steps = wire.steps.map(({ id, description, agent_id, tool_name, depends_on, order }) => ({
        ...{ id, description, order },
        ...{ agentId: agent_id, toolName: tool_name, dependsOn: depends_on },
      }));
      return { kind: wire.kind, title: wire.title, summary: wire.summary, steps };
    }
    case "tool_review":
      return { kind: wire.kind, calls: wire.calls.map(({ id, name, input }) => ({ id, name, input })) };
    case "iteration_checkpoint":
      return { kind: wire.kind, summary: wire.summary };
    case "user_question": {
      const { kind, question_id: questionId, question, options, multiple, free_text: freeText } = wire;
      return { kind, questionId, question, options, multiple, freeText };
    }
  }
}

/** Refuses a request that nobody could answer. */
function requireAnswerable(request: ApprovalRequest, state: AgentState): ApprovalRequest {
  if (request.kind === "plan_approval") {
    return { ...request, steps: checkedSteps(request.steps, rosterOf(state) ?? []) };
  }
  if (request.kind === "tool_review" && new Set(request.calls.map(({ id }) => id)).size < request.calls.length) {
    throw new HostError("invalid_request", "Two calls under review have one id. Give each its own.");
  }
  if (request.kind === "user_question" && request.freeText === false && !request.options?.length) {
    throw new HostError("invalid_request", "A question that takes no free text needs options.");
  }
  return request;
}

function pendingOf(state: Pick<AgentState, "record">): OpenApproval[] {
  return (treeOf(state).requests?.open.filter(isPending) ?? []) as OpenApproval[];
}

function toApproval(
  { spec }: Pick<AgentState, "spec">,
  { approval: { id, request, paused, askedAt } }: OpenApproval,
): Approval {
  const rootId = spec.ancestors[0] ?? spec.id;
  return structuredClone({ id, agentId: spec.id, rootId, request, paused, askedAt: new Date(askedAt).toISOString() });
}

function canceled(reason: string | undefined): OpenRequest["answer"] {
  const message = `The user has called this off${reason ? `: ${reason}` : "."}`;
  return { error: { code: "approval_canceled", message } };
}
