import { type Fields, fieldsOf, textOf } from "../../base/json.js";
import type { Answer, AnswerWriter, Api, Call, Message } from "./api.js";
import { formatOf, modelOf, mustCallOf, namedEvent, objectsIn, plainText, roleOf, toolsOf } from "./api.js";
import { openAiChat } from "./openai-chat.js";

const CALL_ITEM_PREFIX = "fc_";

/** OpenAI's Responses API. */
export const openAiResponses: Api = {
  path: /\/responses$/,
  messagesField: "input",
  read({ instructions, input, ...body }) {
    const items = typeof input === "string" ? [{ role: "user", content: input }] : objectsIn(input);
    return {
      messages: [{ role: "system", text: plainText(instructions) }, ...items.flatMap(readItem)],
      tools: toolsOf(objectsIn(body.tools)),
      mustCall: mustCallOf(body.tool_choice),
      format: formatOf(fieldsOf(body.text).format),
      stream: body.stream === true,
      continues: textOf(body.previous_response_id),
    };
  },
  writer,
  error: openAiChat.error,
};

function readItem({ type, role, content, id, call_id: callId, output }: Fields): Message[] {
  if (type === "function_call") return [{ role: "assistant", text: "", calls: [textOf(callId) ?? ""] }];
  if (type === "function_call_output") return [{ role: "user", text: "", results: [plainText(output)] }];
  if (type === "item_reference") {
    // A client may name an item of an earlier answer in place of repeating it.
    const name = textOf(id) ?? "";
    const calls = name.startsWith(CALL_ITEM_PREFIX) ? [name.slice(CALL_ITEM_PREFIX.length)] : [];
    return [{ role: "assistant", text: "", calls }];
  }
  return role === undefined ? [] : [{ role: roleOf(role), text: plainText(content) }];
}

function writer(serial: number, body: Fields): AnswerWriter {
  const head = {
    id: `resp_${serial}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model: modelOf(body),
    error: null,
    incomplete_details: null,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
  };
  const place = { item_id: `msg_${serial}`, output_index: 0, content_index: 0 };
  let sequence = 0;
  let refuses = false;
  let hasMessage = false;

  const event = (type: string, fields: object): string =>
    namedEvent(`response.${type}`, { sequence_number: sequence++, ...fields });
  const part = (text: string): object =>
    refuses ? { type: "refusal", refusal: text } : { type: "output_text", text, annotations: [], logprobs: [] };
  const message = (status: string, content: object[]): object => ({
    id: place.item_id,
    type: "message",
    role: "assistant",
    status,
    content,
  });
  const response = (answer: Answer): object => {
    const { input_tokens: input, output_tokens: output } = answer.usage;
    const said = answer.text === "" && answer.calls.length > 0 ? [] : [message(statusOf(answer), [part(answer.text)])];
    return {
      ...head,
      status: statusOf(answer),
      incomplete_details: answer.finish === "token-limit" ? { reason: "max_output_tokens" } : null,
      output: [...said, ...answer.calls.map(writeCall)],
      usage: {
        ...answer.usage,
        total_tokens: input + output,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens_details: { reasoning_tokens: 0 },
      },
    };
  };
  // An answer that only calls tools has no message, so the message begins with its first text.
  const beginMessage = (): string => {
    if (hasMessage) return "";
    hasMessage = true;
    return (
      event("output_item.added", { output_index: 0, item: message("in_progress", []) }) +
      event("content_part.added", { ...place, part: part("") })
    );
  };
  const endMessage = (answer: Answer): string =>
    beginMessage() +
    (refuses
      ? event("refusal.done", { ...place, refusal: answer.text })
      : event("output_text.done", { ...place, text: answer.text, logprobs: [] })) +
    event("content_part.done", { ...place, part: part(answer.text) }) +
    event("output_item.done", { output_index: 0, item: message(statusOf(answer), [part(answer.text)]) });
  const streamCall = (call: Call, index: number): string => {
    const item = writeCall(call);
    const at = { output_index: index + Number(hasMessage) };
    return (
      event("output_item.added", { ...at, item: { ...item, arguments: "", status: "in_progress" } }) +
      event("function_call_arguments.delta", { ...at, item_id: item.id, delta: item.arguments }) +
      event("function_call_arguments.done", { ...at, item_id: item.id, name: call.name, arguments: item.arguments }) +
      event("output_item.done", { ...at, item })
    );
  };

  return {
    id: head.id,
    whole(answer) {
      refuses = answer.finish === "refusal";
      return response(answer);
    },
    open({ finish }) {
      refuses = finish === "refusal";
      const begun = { response: { ...head, status: "in_progress", output: [], usage: null } };
      return event("created", begun) + event("in_progress", begun);
    },
    piece: (delta) =>
      beginMessage() +
      (refuses
        ? event("refusal.delta", { ...place, delta })
        : event("output_text.delta", { ...place, delta, logprobs: [] })),
    close: (answer) =>
      (hasMessage || answer.calls.length === 0 ? endMessage(answer) : "") +
      answer.calls.map(streamCall).join("") +
      event(statusOf(answer), { response: response(answer) }),
    interrupt(text) {
      const error = { code: "server_error", message: text };
      return (
        namedEvent("error", {
          sequence_number: sequence++,
          ...error,
          param: null,
          error: { type: "server_error", ...error, param: null },
        }) + event("failed", { response: { ...head, status: "failed", error, output: [], usage: null } })
      );
    },
  };
}

function statusOf({ finish }: Answer): string {
  return finish === "token-limit" ? "incomplete" : "completed";
}

function writeCall({ id, name, args }: Call): Fields {
  return {
    id: CALL_ITEM_PREFIX + id,
    type: "function_call",
    status: "completed",
    call_id: id,
    name,
    arguments: JSON.stringify(args),
  };
}
