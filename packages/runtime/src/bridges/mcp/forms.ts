// How an approval is put to the client's user, and what the answer decides.
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import type { ApprovalRequest, Decision, PlanStep } from "../../base/delegation-values.js";
import type { Approval } from "../../base/values.js";

type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];
type Question = ApprovalRequest & { kind: "user_question" };

/** Some clients accept a form unseen, so an approval takes a value that has no default. */
const choice = (...values: string[]): Fields => ({ decision: { type: "string", title: "Decision", enum: values } });
const VERDICT: Fields = { ...choice("approve", "reject"), feedback: { type: "string", title: "Why not" } };

export function formOf({ agentId, request }: Approval): ElicitRequestFormParams {
  const form = (message: string, properties: Fields, required = ["decision"]): ElicitRequestFormParams => ({
    message: `The agent ${agentId} ${message}`,
    requestedSchema: { type: "object", properties, required },
  });
  switch (request.kind) {
    case "tool_review": {
      const calls = request.calls.map(({ name, input }) => `\n${name} ${JSON.stringify(input ?? {})}`);
      return form(`wants to call:${calls.join("")}`, VERDICT);
    }
    case "plan_approval":
      return form(
        `has a plan${request.title ? `: ${request.title}` : "."}${request.steps.map(lineOf).join("")}`,
        VERDICT,
      );
    case "iteration_checkpoint":
      return form(`asks whether to go on. ${request.summary ?? ""}`, choice("continue", "abort"));
    case "user_question":
      return form(`asks: ${request.question}`, fieldsOf(request), []);
  }
}

/** Turns the answer to a form into a decision. Returns undefined if the request should stay pending. */
export function decisionOf(request: ApprovalRequest, { action, content = {} }: ElicitResult): Decision | undefined {
  if (action === "cancel") return undefined;
  if (action === "accept" && request.kind !== "user_question" && content.decision === undefined) return undefined;
  const given = action === "accept" ? content : {};
  const feedback = String(given.feedback || "The user declined.");
  const approved = given.decision === "approve";
  switch (request.kind) {
    case "tool_review":
      return approved ? { action: "approve_tools" } : { action: "reject_tools", feedback };
    case "plan_approval":
      return approved ? { action: "approve_plan" } : { action: "reject_plan", feedback };
    case "iteration_checkpoint":
      return given.decision === "continue" ? { action: "continue" } : { action: "abort", reason: feedback };
    case "user_question": {
      const selected = [given.selected ?? []].flat().map(String);
      const answer = { ...(selected.length > 0 && { selected }), ...(given.text ? { text: String(given.text) } : {}) };
      if (Object.keys(answer).length === 0) return undefined;
      return { action: "answer_question", questionId: request.questionId, ...answer };
    }
  }
}

function lineOf({ id, description, agentId = "itself", dependsOn = [] }: PlanStep): string {
  return `\n${id}: ${description} (by ${agentId}${dependsOn.length > 0 ? `, after ${dependsOn.join(", ")}` : ""})`;
}

function fieldsOf({ options = [], multiple, freeText = true }: Question): Fields {
  const one = { type: "string" as const, enum: options };
  return {
    ...(options.length > 0 && { selected: { title: "Answer", ...(multiple ? { type: "array", items: one } : one) } }),
    ...(freeText && { text: { type: "string", title: "In your own words" } }),
  };
}
