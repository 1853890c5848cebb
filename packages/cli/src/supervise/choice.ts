// From what a person gave, as flags or as a typed line, to a decision.
import { InputError } from "@turnwire/conformance/internal";
import type { ApprovalRequest, Decision, ToolModification } from "@turnwire/runtime";

/** What a person has chosen. If no field is set, the request is approved as it stands. */
export interface Choice {
  reject?: string;
  pause?: string | true;
  abort?: string | true;
  /** The tool calls to deny, each by its id or its number. */
  deny?: string[];
  /** The new input of tool calls, as JSON, by each call's id or number. */
  modify?: Record<string, string>;
  /** The selected options, each by its text or its number. */
  select?: string[];
  text?: string;
}

const FLAGS_BY_KIND: Record<ApprovalRequest["kind"], string[]> = {
  plan_approval: ["reject"],
  tool_review: ["reject", "deny", "modify"],
  iteration_checkpoint: [],
  user_question: ["select", "text"],
};

export function decisionOf(request: ApprovalRequest, choice: Choice): Decision {
  const { reject: feedback, deny, modify, select, text } = choice;
  for (const action of ["pause", "abort"] as const) {
    const reason = choice[action];
    if (reason !== undefined) return { action, reason: reason === true ? undefined : reason };
  }
  const fitting = FLAGS_BY_KIND[request.kind];
  const misfit = (["reject", "deny", "modify", "select", "text"] as const).find(
    (key) => choice[key] !== undefined && !fitting.includes(key),
  );
  if (misfit !== undefined) {
    const flags = [...fitting, "pause", "abort"].map((key) => `--${key}`).join(", ");
    throw new InputError(`--${misfit} doesn't answer a ${request.kind}. These do: ${flags}.`);
  }
  switch (request.kind) {
    case "plan_approval":
      return feedback === undefined ? { action: "approve_plan" } : { action: "reject_plan", feedback };
    case "tool_review":
      if (feedback !== undefined) return { action: "reject_tools", feedback };
      if ((deny ?? modify) === undefined) return { action: "approve_tools" };
      return { action: "modify_tools", modifications: modificationsOf(request.calls, deny ?? [], modify ?? {}) };
    case "iteration_checkpoint":
      return { action: "continue" };
    case "user_question": {
      if ((select ?? text) === undefined) throw new InputError("A question needs an answer: --select or --text.");
      const selected = select?.map((given) => pick(request.options ?? [], given, "option"));
      return { action: "answer_question", questionId: request.questionId, selected, text };
    }
  }
}

/** What may be typed at the prompt. */
export function hintFor(request: ApprovalRequest): string {
  const own = {
    plan_approval: ["y", "n FEEDBACK"],
    tool_review: ["y", "n FEEDBACK", "deny N…", "modify N JSON"],
    iteration_checkpoint: ["y"],
    user_question:
      request.kind !== "user_question"
        ? []
        : [
            request.options?.length && (request.multiple ? "numbers" : "a number"),
            request.freeText !== false && "your answer",
          ],
  };
  return [...own[request.kind], "/pause", "/abort"].filter(Boolean).join(", ");
}

/** Parses a typed answer. Returns undefined if it is not understood, so that a typo approves nothing. */
export function choiceOf(request: ApprovalRequest, line: string): Choice | undefined {
  const [, first = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(line.trim()) ?? [];
  const word = first.toLowerCase();
  if (word === "") return undefined;
  if (word === "/pause" || word === "/abort") return { [word.slice(1)]: rest || true };
  if (request.kind === "user_question") {
    const options = request.options ?? [];
    const numbers = line.trim().split(/[\s,]+/);
    if (options.includes(line.trim())) return { select: [line.trim()] };
    if (!numbers.every((each) => /^\d+$/.test(each) && options[Number(each) - 1])) return { text: line.trim() };
    return { select: numbers.map((each) => options[Number(each) - 1] ?? "") };
  }
  if (/^y(es)?$/.test(word)) return rest === "" ? {} : undefined;
  if (/^no?$/.test(word)) return request.kind === "iteration_checkpoint" ? { abort: rest || true } : { reject: rest };
  if (request.kind !== "tool_review" || rest === "") return undefined;
  const [, call = "", input = ""] = /^(\S*)\s*(.*)$/s.exec(rest) ?? [];
  if (word === "modify") return { modify: { [call]: input } };
  return word === "deny" ? { deny: rest.split(/[\s,]+/) } : undefined;
}

function modificationsOf(calls: { id: string }[], deny: string[], modify: Record<string, string>): ToolModification[] {
  const ids = calls.map(({ id }) => id);
  const denied = deny.map((given) => pick(ids, given, "call"));
  const inputs = new Map(Object.entries(modify).map(([given, text]) => [pick(ids, given, "call"), text]));
  return ids.map((id) => {
    const text = inputs.get(id);
    if (denied.includes(id)) return { id, action: "deny" };
    if (text === undefined) return { id, action: "approve" };
    try {
      return { id, action: "modify", input: JSON.parse(text) };
    } catch {
      throw new InputError(`The new input of the call ${JSON.stringify(id)} is not JSON.`);
    }
  });
}

function pick(names: string[], given: string, what: string): string {
  const name = names.includes(given) ? given : /^\d+$/.test(given) && names[Number(given) - 1];
  if (name) return name;
  const known = names.map((each) => JSON.stringify(each)).join(", ") || "none";
  throw new InputError(`There is no ${what} ${JSON.stringify(given)}. Give its number, or one of: ${known}.`);
}
