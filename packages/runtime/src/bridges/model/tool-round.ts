// The tool calls of one answer.
import type { LanguageModelV3ToolCallPart } from "@ai-sdk/provider";
import { abortable } from "../../base/abortable.js";
import { quote } from "../../base/errors.js";
import { describe } from "../../worker/describe.js";
import type { AssistantMessage } from "./answer-parts.js";
import type { Context } from "./context.js";
import type { Offer } from "./toolbox.js";
import { callsOf, cutTo } from "./view.js";

/** More would fill most models' context at once. */
const MAX_RESULT_UNITS = 200_000;

export type Call = LanguageModelV3ToolCallPart;

/** What a person decided about a call: its input, or why it must not run. */
type Ruling = { input: unknown } | { refusal: string };

type Parts = AssistantMessage["content"];

/** The parts of an answer, with the arguments of each call parsed. It throws unless they are a JSON object. */
export function parseCalls({ conversation, secrets }: Context, parts: Parts): Parts {
  if (!parts.some(({ type }) => type === "tool-call")) return parts;
  const earlier = conversation.shown().flatMap(({ message }) => callsOf(message));
  const taken = new Set(["", ...earlier.map(({ toolCallId }) => toolCallId)]);
  return parts.map((part) => {
    if (part.type !== "tool-call") return part;
    const { toolCallId, toolName } = part;
    const text = String(part.input);
    const name = secrets.mask(toolName);
    let input: unknown;
    try {
      input = conversation.mask(JSON.parse(text.trim() || "{}"));
    } catch {}
    if (typeof input !== "object" || input === null || Array.isArray(input)) {
      throw new Error(
        `The model called ${quote(name)} with malformed arguments, which are no JSON object: ${quote(secrets.mask(text))}`,
      );
    }
    // Some servers give every call the same id.
    let id = secrets.mask(toolCallId);
    for (let serial = taken.size; taken.has(id); serial++) id = `call_${serial}`;
    taken.add(id);
    return { ...part, toolCallId: id, toolName: name, input };
  });
}

/** Runs the calls side by side, as far as the policy lets them. What goes wrong in one is the model's to hear. */
export async function runCalls(context: Context, offer: Offer, calls: Call[]): Promise<void> {
  if (calls.length === 0) return;
  const { turn, conversation } = context;
  const rulings = await abortable(review(context, offer, calls), turn.signal);
  const round = calls.map(async (call) => {
    const { toolCallId, toolName } = call;
    let output: { type: "text" | "error-text"; value: string };
    try {
      const value = await run(context, offer, call, rulings.get(toolCallId) ?? call);
      const text = typeof value === "string" ? value : JSON.stringify(value);
      // A task's outcome is handed over only once, and has a limit of its own.
      output = { type: "text", value: toolName === "wait_for_task" ? text : cutTo(MAX_RESULT_UNITS, text) };
    } catch (error) {
      output = { type: "error-text", value: describe(error) };
    }
    // The next turn may have begun.
    turn.signal.throwIfAborted();
    output.value ||= "[No output.]";
    conversation.add({ role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] });
  });
  // A canceled tool gets the time that the SDK allows a handler to clean up.
  await Promise.allSettled(round);
  await Promise.all(round);
}

function run(
  { turn }: Context,
  { tools }: Offer,
  { toolCallId: id, toolName: name }: Call,
  ruling: Ruling,
): Promise<unknown> {
  if ("refusal" in ruling) throw new Error(ruling.refusal);
  const tool = tools.find((each) => each.name === name);
  if (tool !== undefined) return tool.run(ruling.input, { id });
  // The turn refuses a denied tool in its own words, and shows any other as a call that failed.
  const names = tools.map((each) => each.name).join(", ") || "none";
  const unknown = (): Promise<never> =>
    Promise.reject(new Error(`There is no tool ${quote(name)}. The tools: ${names}.`));
  return turn.tool(name, unknown, { id, args: ruling.input });
}

async function review({ turn, settings }: Context, { own, tools }: Offer, calls: Call[]): Promise<Map<string, Ruling>> {
  const { review: names = [] } = settings;
  const held: { id: string; name: string; input: unknown }[] = [];
  for (const { toolCallId: id, toolName: name, input } of calls) {
    const tool = own.find((each) => each.name === name);
    if (tool === undefined || !tools.some((each) => each.name === name)) continue;
    const listed = names.includes(name) || names.includes("*");
    if (listed || (await tool.needsReview?.(input, id))) held.push({ id, name, input });
  }
  if (held.length === 0) return new Map();

  const decision = await turn.ask({ kind: "tool_review", calls: held });
  const refused = (feedback = ""): Ruling => ({ refusal: `The user did not allow this call. ${feedback}`.trim() });
  return new Map(
    held.map(({ id, input }): [string, Ruling] => {
      if (decision.action === "approve_tools") return [id, { input }];
      if (decision.action !== "modify_tools") return [id, refused(decision.feedback)];
      const change = decision.modifications.find((each) => each.id === id);
      if (change?.action === "approve") return [id, { input }];
      return [id, change?.action === "modify" ? { input: change.input } : refused(change?.feedback)];
    }),
  );
}
