// Requests for approval: opening them, listing them, and applying a decision.
import type { ApprovalRequest as WireRequest } from "@turnwire/protocol";
import type { ApprovalRequest } from "../../base/delegation-values.js";
import { HostError, quote } from "../../base/errors.js";
import type { Approval } from "../../base/values.js";
import { pendingApprovals, toApproval } from "../agent/requests.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { parseDecision } from "../approvals/decisions.js";
import { type Context, find } from "../ledger/context.js";
import type { StoredAgent } from "../store.js";
import { rosterOf } from "./bounds.js";
import { cancelBelow } from "./cancel.js";
import { adoptPlan, checkedSteps } from "./plans.js";

/** One agent's pending approvals are limited, because they are all stored in its record. */
const MAX_PENDING = 64;
const MAX_PENDING_BYTES = 1024 * 1024;

export function openApproval(context: Context, state: AgentState, requestId: string, payload: WireRequest): void {
  const bytes = Buffer.byteLength(JSON.stringify(payload));
  const pending = pendingApprovals(state);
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
  // The round trip through JSON drops undefined fields, so the request looks the same before and after a restart.
  const request: ApprovalRequest = JSON.parse(JSON.stringify(requireAnswerable(fromWire(payload), state)));
  const id = `a${context.ledger.nextCursor}`;
  context.apply(state, { type: "approvalRequested", requestId, approval: { id, request, bytes } });
}

/**
 * Lists the pending approvals at or below an agent, oldest first. Those of a stopping worker can't be answered, and are
 * left out, unless its turn will be resumed.
 */
export function approvalsOf(agents: Iterable<StoredAgent | AgentState>, agentId: string | undefined): Approval[] {
  const found: Approval[] = [];
  for (const agent of agents) {
    const { spec, record } = agent;
    const isEnding = record.launch?.leaving !== undefined && record.delivery?.resume === undefined;
    if (record.tree?.requests === undefined || isEnding) continue;
    if (agentId !== undefined && spec.id !== agentId && !spec.ancestors.includes(agentId)) continue;
    found.push(...pendingApprovals(agent).map((open) => toApproval(agent, open)));
  }
  return found.sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
}

export function decide(context: Context, approvalId: string, given: unknown): void {
  const state = context.agents.withApproval(approvalId);
  const open = state && pendingApprovals(state).find(({ approval }) => approval.id === approvalId);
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
  context.apply(id, { type: "approvalDecided", approvalId, decision });
  if (decision.action === "abort" && coordinator) cancelBelow(context, id);
}

/** Puts a coordinator's decisions where it collects them. */
export function answerCoordinatorApprovals(context: Context, id: string): void {
  const state = find(context, id);
  const open = treeOf(state).requests?.open ?? [];
  if (!state.spec.coordinator || !open.some((request) => request.answer ?? state.record.stopped)) return;
  context.apply(state, { type: "publishDecisions" });
}

/**
 * Copies only the known fields. The schema lets others through unchecked, and one could have the name of an API field.
 */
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
