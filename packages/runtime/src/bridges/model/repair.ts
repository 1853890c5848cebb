// What to do when the server refuses a conversation. A repair only changes what is sent, so it repeats no tool call.

import type { Tool } from "../../delegation/delegation.js";
import type { Answer } from "./answer.js";
import type { Say } from "./answer-text.js";
import { callOptionsOf } from "./call-options.js";
import type { TurnContext } from "./context.js";
import { CallFailure } from "./failure.js";
import { type RequestOptions, request } from "./request.js";
import { replaced, sizeOf, startOfNewest, summarised } from "./summary.js";
import { schemaInstruction, withResponseFormat } from "./typed-answer.js";
import type { View } from "./view.js";

/** A tool result is oversized from twice this length, and is never cut to less. */
const MIN_RESULT_UNITS = 2000;
const LEFT_OUT = "[Earlier messages are left out, because the model's server refused them.]";

/** A view to try, and how it differs, as the end of "it is sent ...". */
type Repair = [view: View, how: string];

/**
 * Sends the conversation. If the server refuses it, this tries each repair in turn, and keeps the one that works.
 * `isStructured` asks the provider to hold the answer to the turn's output schema.
 */
export async function sendConversation(
  context: TurnContext,
  tools: readonly Tool[],
  isStructured: boolean,
  say: Say,
): Promise<Answer> {
  const { turn, settings, conversation } = context;
  const { outputSchema } = turn;
  const system = [settings.instructions, turn.policy.persona, outputSchema && schemaInstruction(outputSchema)]
    .filter(Boolean)
    .join("\n\n");
  const send = (view: View, options: RequestOptions, schema?: typeof outputSchema): Promise<Answer | CallFailure> => {
    const call = callOptionsOf(context, system, conversation.messages(view), tools);
    return request(context, schema ? withResponseFormat(call, schema) : call, { ...options, say }).catch(
      (error: unknown) => (error instanceof CallFailure ? error : Promise.reject(error)),
    );
  };

  if (isStructured) {
    // A server that has no structured output, or not for this schema, still finds the schema in the system prompt.
    const answer = await send(conversation.view, { takesUnexplainedAsFinal: true }, outputSchema);
    if (!(answer instanceof CallFailure)) return answer;
    if (answer.kind !== "refused" && !answer.isUnexplained) throw answer;
  }
  const refusal = await send(conversation.view, {});
  if (!(refusal instanceof CallFailure)) return refusal;
  const hasEarlierTurns = conversation.view.from < conversation.turnStart;
  if (refusal.kind !== "refused" && !(refusal.isUnexplained && hasEarlierTurns)) throw refusal;

  const options = { takesUnexplainedAsFinal: refusal.isUnexplained };
  const tried = new Set([JSON.stringify(conversation.messages())]);
  for await (const [view, how] of repairsOf(context, options)) {
    const messages = JSON.stringify(conversation.messages(view));
    if (tried.has(messages)) continue;
    tried.add(messages);
    const answer = await send(view, options);
    if (!(answer instanceof CallFailure)) {
      const reason = `the conversation was refused, so it is repaired and sent ${how}. ${refusal.message}`;
      conversation.adopt(view, reason);
      await turn.progress(reason);
      return answer;
    }
    if (answer.kind !== "refused" && !answer.isUnexplained) throw answer;
  }
  // No change to the history helped, so the prompt itself may be the cause, and would fail later turns too.
  if (refusal.kind === "refused" && !conversation.hasAnswer) conversation.withdraw(refusal.message);
  throw refusal;
}

/** Yields the repairs, from the one that loses least to the one that loses most. Some may change nothing. */
async function* repairsOf(context: TurnContext, options: RequestOptions): AsyncGenerator<Repair> {
  const { conversation } = context;
  const { view, turnStart, end } = conversation;
  const stripped = (reasoningFrom: number, attachedFrom: number): View => ({
    ...view,
    reasoningFrom: Math.max(view.reasoningFrom, reasoningFrom),
    attachedFrom: Math.max(view.attachedFrom, attachedFrom),
  });
  // Some servers need the reasoning of the running turn, and the signatures on its calls, so those go last.
  const withoutReasoning = stripped(end, turnStart);
  yield [stripped(turnStart, turnStart), "without the reasoning of earlier turns"];
  yield [withoutReasoning, "without earlier reasoning"];
  yield [stripped(end, end), "without earlier reasoning and the signatures of tool calls"];
  yield [{ ...view, imagesFrom: end }, "without the images that tools returned"];

  const oversized = oversizedResults(context);
  const cut = (base: View, cuts: View["cuts"]): View => ({ ...base, cuts: [...base.cuts, ...cuts] });
  const newest = oversized.slice(-1).map(({ at, length }) => ({ at, length: Math.max(MIN_RESULT_UNITS, length >> 2) }));
  const all = oversized.map(({ at }) => ({ at, length: MIN_RESULT_UNITS }));
  for (const [cuts, what] of [
    [newest, "the newest oversized tool result"],
    [all, "every oversized tool result"],
  ] as const) {
    yield [cut(view, cuts), `with ${what} cut`];
    yield [cut(withoutReasoning, cuts), `without earlier reasoning, and with ${what} cut`];
  }

  let compacted = view;
  for (const from of compactionPoints(context)) {
    const next = await summarised(context, compacted, from, options);
    if (next === undefined) break;
    compacted = next;
    const what = from > turnStart ? "all its messages so far" : "its older turns";
    yield [compacted, `compacted, with ${what} summarised`];
    yield [cut(compacted, all), `compacted, with ${what} summarised and every oversized tool result cut`];
  }

  // The server takes these messages in no form. A summary that it may take is kept as long as possible.
  for (const from of compactionPoints(context).filter((point) => point >= turnStart)) {
    const done = from > turnStart ? ` ${callsMade(context)}` : "";
    for (const summary of [view.summary, undefined]) {
      const text = `${summary ?? ""}\n\n${LEFT_OUT}${done}`.trimStart();
      yield [replaced(context, view, from, text), "without its earlier messages, which could not be summarised"];
    }
  }
}

/** Up to where to summarise: the older half of the earlier turns, all of them, and the running turn too. */
function compactionPoints({ conversation }: TurnContext): number[] {
  const { view, turnStart, end } = conversation;
  const shown = conversation.shown();
  const earlier = shown.filter(({ at }) => at < turnStart);
  const half = startOfNewest(earlier, sizeOf(earlier) / 2);
  return [
    ...(half === undefined ? [] : [half]),
    ...(view.from <= turnStart && (earlier.length > 0 || view.summary !== undefined) ? [turnStart] : []),
    ...(conversation.hasAnswer ? [end] : []),
  ];
}

function oversizedResults({ conversation }: TurnContext): View["cuts"] {
  return conversation.shown().flatMap(({ at, message }) => {
    const length = message.role === "tool" ? JSON.stringify(message.content).length : 0;
    return length > 2 * MIN_RESULT_UNITS ? { at, length } : [];
  });
}

/** Without this, a model that has lost the running turn's messages would make the same calls again. */
function callsMade({ conversation }: TurnContext): string {
  const names = conversation
    .shown()
    .flatMap(({ at, message }) => (at > conversation.turnStart && message.role === "tool" ? message.content : []))
    .flatMap((part) => ("toolName" in part ? part.toolName : []));
  return names.length === 0 ? "" : `For this request you have already called these tools: ${names.join(", ")}.`;
}
