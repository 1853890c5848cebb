import { expect, test } from "vitest";
import { approvalOf, parseDecision } from "../../../src/core/approvals/decisions.js";
import { CHECKPOINT, MIB, refusal } from "../supervisor/harness.js";

const PLAN = { kind: "plan_approval", steps: [] };
const REVIEW = { kind: "tool_review", calls: [{ id: "a" }, { id: "b" }] };
const OPEN = { kind: "user_question", questionId: "q" };
const CHOICE = { ...OPEN, options: ["red", "blue"] };
const EACH_CALL = 'modify_tools needs exactly one entry for each call: "a", "b".';
const OPTIONS = 'The options are: "red", "blue".';

const answer = (fields) => ({ action: "answer_question", questionId: "q", ...fields });
const modify = (...modifications) => ({ action: "modify_tools", modifications });
const approve = (id) => ({ id, action: "approve" });
/** A decision that is this many objects and arrays deep. */
const nested = (depth) =>
  modify(approve("a"), {
    id: "b",
    action: "modify",
    input: JSON.parse(`${"[".repeat(depth - 3)}null${"]".repeat(depth - 3)}`),
  });

test.each([
  ["a rejection with feedback", PLAN, { action: "reject_plan", feedback: "Shorter" }],
  ["a pause of any request", REVIEW, { action: "pause", reason: "Lunch" }],
  ["an abort of any request", OPEN, { action: "abort", reason: "No" }],
  ["an entry for each call, in any order", REVIEW, modify({ id: "b", action: "deny" }, approve("a"))],
  ["new input that nests 200 deep", REVIEW, nested(200)],
  ["free text", OPEN, answer({ text: "Green" })],
  ["one option", { ...CHOICE, freeText: false }, answer({ selected: ["red"] })],
  ["several options, where they are allowed", { ...CHOICE, multiple: true }, answer({ selected: ["red", "blue"] })],
])("%s fits", (_, request, decision) => {
  expect(parseDecision(request, decision)).toEqual(decision);
});

test.each(
  [
    [
      PLAN,
      { action: "continue" },
      '"continue" doesn\'t answer a plan_approval. These do: approve_plan, reject_plan, pause, abort.',
    ],
    [CHECKPOINT, { action: "toString" }, '"toString" doesn\'t answer a iteration_checkpoint.'],
    [PLAN, null, "A decision without an action doesn't answer a plan_approval."],
    [PLAN, { action: 1 }, "A decision without an action doesn't answer a plan_approval."],
    [PLAN, { action: "reject_plan" }, "reject_plan: feedback: expected string"],
    [PLAN, { action: "pause", reasn: "Lunch" }, 'pause: there is no key "reasn". Did you mean "reason"?'],
    [REVIEW, nested(201), "A decision may nest 200 deep."],
    [REVIEW, modify(approve("a"), approve("a")), EACH_CALL],
    [REVIEW, modify(approve("a"), approve("b"), approve("c")), EACH_CALL],
    [OPEN, answer({ questionId: "p", text: "Green" }), 'The question\'s id is "q", and not "p".'],
    [CHOICE, answer({ selected: ["green"] }), `"green" is not an option of the question. ${OPTIONS}`],
    [{ ...CHOICE, multiple: true }, answer({ selected: ["red", "red"] }), "An option may be selected only once."],
    [CHOICE, answer({ selected: ["red", "blue"] }), "The question takes one option."],
    [{ ...CHOICE, freeText: false }, answer({ text: "Green" }), `The question takes no free text. ${OPTIONS}`],
    [CHOICE, answer({}), `The answer is empty. ${OPTIONS}`],
    [OPEN, answer({ text: " " }), "The answer is empty. It has no options."],
  ].map(([request, decision, message]) => ({ request, decision, message })),
)("a misfit is told: $message", ({ request, decision, message }) => {
  expect(refusal(() => parseDecision(request, decision))).toContain(`invalid_decision: ${message}`);
});

test("a decision may have 1 MiB", () => {
  const rejection = (feedback) => ({ action: "reject_plan", feedback });
  const longest = "x".repeat(MIB - JSON.stringify(rejection("")).length);
  expect(parseDecision(PLAN, rejection(longest)).action).toBe("reject_plan");
  expect(refusal(() => parseDecision(PLAN, rejection(`${longest}x`)))).toBe(
    "invalid_decision: A decision may have 1 MiB.",
  );
});

test("everything but a question can be approved as it stands", () => {
  expect([PLAN, REVIEW, CHECKPOINT, OPEN].map(approvalOf)).toEqual([
    { action: "approve_plan" },
    { action: "approve_tools" },
    { action: "continue" },
    undefined,
  ]);
});
