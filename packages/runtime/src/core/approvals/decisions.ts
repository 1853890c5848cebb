// Checks that a person's decision fits the request for approval that it answers.
import * as z from "zod";
import type { Answers, ApprovalRequest, Decision } from "../../base/delegation-values.js";
import { HostError, messageOf, quote } from "../../base/errors.js";
import { MAX_DEPTH, nestsTooDeep } from "../../base/nesting.js";
import { parse, strict } from "../../base/parse.js";

/** A decision is kept in a record, and goes to the worker in one line. */
const MAX_DECISION_UNITS = 1024 * 1024;

const reason = z.string().max(4096).optional();
const feedback = z.string();
const id = z.string();
const modification = z.discriminatedUnion("action", [
  strict({ id, action: z.literal("approve") }),
  strict({ id, action: z.literal("deny"), feedback: feedback.optional() }),
  strict({ id, action: z.literal("modify"), input: z.json() }),
]);

/** The fields of each decision, by the kind of request that it answers. */
const DECISION_FIELDS: { [Kind in keyof Answers]: Record<Answers[Kind]["action"], z.ZodRawShape> } = {
  plan_approval: { approve_plan: {}, reject_plan: { feedback } },
  tool_review: {
    approve_tools: {},
    modify_tools: { modifications: z.array(modification) },
    reject_tools: { feedback },
  },
  iteration_checkpoint: { continue: {} },
  user_question: {
    answer_question: { questionId: id, selected: z.array(z.string()).optional(), text: z.string().optional() },
  },
};

/** Returns the checked decision, or throws an error that says what would fit. */
export function parseDecision(request: ApprovalRequest, given: unknown): Decision {
  const shapes: Record<string, z.ZodRawShape> = {
    ...DECISION_FIELDS[request.kind],
    pause: { reason },
    abort: { reason },
  };
  const named = (given as { action?: unknown } | null)?.action;
  const action = typeof named === "string" ? named : "";
  if (nestsTooDeep(given)) throw invalidDecision(`A decision may nest ${MAX_DEPTH} deep.`);
  const shape = Object.hasOwn(shapes, action) ? shapes[action] : undefined;
  if (shape === undefined) {
    const what = action === "" ? "A decision without an action" : quote(action);
    throw invalidDecision(`${what} doesn't answer a ${request.kind}. These do: ${Object.keys(shapes).join(", ")}.`);
  }
  let decision: Decision;
  try {
    decision = parse<unknown>(strict({ action: z.string(), ...shape }), given, action) as Decision;
  } catch (error) {
    throw invalidDecision(messageOf(error));
  }
  if (JSON.stringify(decision).length > MAX_DECISION_UNITS) throw invalidDecision("A decision may have 1 MiB.");
  if (request.kind === "tool_review" && decision.action === "modify_tools") requireEachCall(request, decision);
  if (request.kind === "user_question" && decision.action === "answer_question") requireAnswer(request, decision);
  return decision;
}

/** Returns the decision that approves a request unchanged. A question has no such decision. */
export function approvalOf({ kind }: ApprovalRequest): Decision | undefined {
  if (kind === "user_question") return undefined;
  const actions = {
    plan_approval: "approve_plan",
    tool_review: "approve_tools",
    iteration_checkpoint: "continue",
  } as const;
  return { action: actions[kind] };
}

function requireEachCall(
  { calls }: ApprovalRequest & { kind: "tool_review" },
  { modifications }: Decision & { action: "modify_tools" },
): void {
  const named = new Set(modifications.map((each) => each.id));
  if (modifications.length === calls.length && calls.every((call) => named.has(call.id))) return;
  throw invalidDecision(
    `modify_tools needs exactly one entry for each call: ${calls.map((call) => quote(call.id)).join(", ")}.`,
  );
}

function requireAnswer(
  { questionId, options = [], multiple, freeText = true }: ApprovalRequest & { kind: "user_question" },
  { questionId: answered, selected = [], text = "" }: Decision & { action: "answer_question" },
): void {
  const choices = options.length > 0 ? `The options are: ${options.map(quote).join(", ")}.` : "It has no options.";
  const unknown = selected.find((option) => !options.includes(option));
  if (answered !== questionId)
    throw invalidDecision(`The question's id is ${quote(questionId)}, and not ${quote(answered)}.`);
  if (unknown !== undefined) throw invalidDecision(`${quote(unknown)} is not an option of the question. ${choices}`);
  if (new Set(selected).size < selected.length) throw invalidDecision("An option may be selected only once.");
  if (selected.length > 1 && !multiple) throw invalidDecision("The question takes one option.");
  if (text !== "" && !freeText) throw invalidDecision(`The question takes no free text. ${choices}`);
  if (selected.length === 0 && text.trim() === "") throw invalidDecision(`The answer is empty. ${choices}`);
}

function invalidDecision(message: string): HostError {
  return new HostError("invalid_decision", message);
}
