// The tool calls of one answer.

import type { LanguageModelV3FilePart, LanguageModelV3ToolCallPart } from "@ai-sdk/provider";
import { abortable } from "../../base/abortable.js";
import { quote } from "../../base/errors.js";
import { COORDINATOR_TOOLS } from "../../base/tool-names.js";
import { describe } from "../../worker/describe.js";
import type { AssistantMessage } from "./answer-parts.js";
import type { TurnContext } from "./context.js";
import { splitImages } from "./files.js";
import { conversationStep } from "./steps.js";
import type { ToolOffer } from "./toolbox.js";
import { callsOf, cutTo } from "./view.js";

/** The longest tool result that is kept. A longer one would fill the context of most models. */
const MAX_RESULT_UNITS = 200_000;
const INTERRUPTED =
  "This call was interrupted by a restart, and was not run again. It may or may not have had its effect.";

export type ModelToolCall = LanguageModelV3ToolCallPart;

/** What a person decided about a call: its input, or why it must not run. */
type ReviewResult = { input: unknown } | { refusal: string };

/** What the model is told of a call. */
interface CallResult {
  type: "text" | "error-text";
  text: string;
  images?: LanguageModelV3FilePart[];
}

type Parts = AssistantMessage["content"];

/** The parts of an answer, with the arguments of each call parsed. It throws unless they are a JSON object. */
export function parseCalls({ conversation, secrets }: TurnContext, parts: Parts): Parts {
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

/** Runs the calls concurrently, as far as the policy allows. The error of a call is sent to the model as its result. */
export async function runCalls(context: TurnContext, offer: ToolOffer, calls: ModelToolCall[]): Promise<void> {
  if (calls.length === 0) return;
  const reviews = await abortable(review(context, offer, calls), context.turn.signal);
  const round = calls.map((call) => runCall(context, offer, call, reviews.get(call.toolCallId) ?? call));
  // A canceled tool gets the time that the SDK allows a handler to clean up.
  await Promise.allSettled(round);
  await Promise.all(round);
}

async function runCall(
  context: TurnContext,
  offer: ToolOffer,
  call: ModelToolCall,
  reviewed: ReviewResult,
): Promise<void> {
  const name = `tool call ${call.toolCallId}`;
  const attempt = (): Promise<CallResult> => resultOf(call, () => run(context, offer, call, reviewed));
  const isOwn = offer.own.some((tool) => tool.name === call.toolName);
  if (!isOwn && Object.values(COORDINATOR_TOOLS).includes(call.toolName)) {
    // A coordinator tool makes one request, which is a step itself. While that is all that is open, the turn needs no
    // worker.
    const result = await attempt();
    return conversationStep(context, name, () => addResult(context, call, result));
  }
  try {
    await conversationStep(context, name, async () => addResult(context, call, await attempt()), { atMostOnce: true });
  } catch (error) {
    if ((error as { code?: unknown }).code !== "step_interrupted") throw error;
    await conversationStep(context, name, () => addResult(context, call, { type: "error-text", text: INTERRUPTED }));
  }
}

async function resultOf({ toolName }: ModelToolCall, runTool: () => Promise<unknown>): Promise<CallResult> {
  try {
    const { text, images } = splitImages(await runTool());
    // A task's outcome is handed over only once, and has a limit of its own.
    return { type: "text", text: toolName === "wait_for_task" ? text : cutTo(MAX_RESULT_UNITS, text), images };
  } catch (error) {
    return { type: "error-text", text: describe(error) };
  }
}

function addResult(
  { turn, conversation }: TurnContext,
  { toolCallId, toolName }: ModelToolCall,
  result: CallResult,
): void {
  // A canceled turn must not write to the conversation, because the next turn may have begun.
  turn.signal.throwIfAborted();
  const output = { type: result.type, value: result.text || "[No output.]" };
  conversation.add({ role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] }, result.images);
}

function run(
  { turn }: TurnContext,
  { tools }: ToolOffer,
  { toolCallId: id, toolName: name }: ModelToolCall,
  reviewed: ReviewResult,
): Promise<unknown> {
  if ("refusal" in reviewed) throw new Error(reviewed.refusal);
  const tool = tools.find((each) => each.name === name);
  if (tool !== undefined) return tool.run(reviewed.input, { id });
  // The turn refuses a denied tool in its own words, and shows any other as a call that failed.
  const names = tools.map((each) => each.name).join(", ") || "none";
  const unknown = (): Promise<never> =>
    Promise.reject(new Error(`There is no tool ${quote(name)}. The tools: ${names}.`));
  return turn.tool(name, unknown, { id, args: reviewed.input });
}

async function review(
  { turn, settings }: TurnContext,
  { own, tools }: ToolOffer,
  calls: ModelToolCall[],
): Promise<Map<string, ReviewResult>> {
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
  const refused = (feedback = ""): ReviewResult => ({
    refusal: `The user did not allow this call. ${feedback}`.trim(),
  });
  return new Map(
    held.map(({ id, input }): [string, ReviewResult] => {
      if (decision.action === "approve_tools") return [id, { input }];
      if (decision.action !== "modify_tools") return [id, refused(decision.feedback)];
      const change = decision.modifications.find((each) => each.id === id);
      if (change?.action === "approve") return [id, { input }];
      return [id, change?.action === "modify" ? { input: change.input } : refused(change?.feedback)];
    }),
  );
}
