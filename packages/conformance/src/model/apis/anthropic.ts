import { type Fields, fieldsOf, textOf } from "../../base/json.js";
import type { Answer, AnswerWriter, Api, Call, Message } from "./api.js";
import { formatOf, modelOf, mustCallOf, namedEvent, objectsIn, plainText, roleOf, toolsOf } from "./api.js";

/** Anthropic's messages. */
export const anthropic: Api = {
  path: /\/messages$/,
  messagesField: "messages",
  read: (body) => ({
    messages: [{ role: "system", text: plainText(body.system) }, ...objectsIn(body.messages).map(readMessage)],
    tools: toolsOf(objectsIn(body.tools)),
    mustCall: mustCallOf(body.tool_choice),
    format: formatOf(fieldsOf(body.output_config).format ?? body.output_format),
    stream: body.stream === true,
  }),
  writer,
  error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
};

function readMessage({ role, content }: Fields): Message {
  const blocks = (wanted: string): Fields[] => objectsIn(content).filter(({ type }) => type === wanted);
  return {
    role: roleOf(role),
    text: plainText(content),
    calls: blocks("tool_use").map(({ id }) => textOf(id) ?? ""),
    results: blocks("tool_result").map((block) => plainText(block.content)),
  };
}

function writer(serial: number, body: Fields): AnswerWriter {
  const head = { id: `msg_${serial}`, type: "message", role: "assistant", model: modelOf(body), stop_sequence: null };
  return {
    id: head.id,
    whole(answer) {
      const { text, calls, usage } = answer;
      const said = text === "" && calls.length > 0 ? [] : [{ type: "text", text }];
      return { ...head, content: [...said, ...calls.map(writeCall)], stop_reason: stopReason(answer), usage };
    },
    open: ({ usage }) =>
      namedEvent("message_start", {
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
      }) + namedEvent("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
    piece: (text) => namedEvent("content_block_delta", { index: 0, delta: { type: "text_delta", text } }),
    close: (answer) =>
      [
        namedEvent("content_block_stop", { index: 0 }),
        ...answer.calls.map((call, index) => streamCall(call, index + 1)),
        namedEvent("message_delta", {
          delta: { stop_reason: stopReason(answer), stop_sequence: null },
          usage: answer.usage,
        }),
        namedEvent("message_stop", {}),
      ].join(""),
    interrupt: (message) => namedEvent("error", { error: { type: "api_error", message } }),
  };
}

function stopReason({ finish, calls }: Answer): string {
  if (finish === "token-limit") return "max_tokens";
  if (finish === "refusal") return "refusal";
  return calls.length > 0 ? "tool_use" : "end_turn";
}

function writeCall({ id, name, args }: Call): object {
  return { type: "tool_use", id, name, input: args };
}

function streamCall(call: Call, index: number): string {
  const delta = { type: "input_json_delta", partial_json: JSON.stringify(call.args) };
  return (
    namedEvent("content_block_start", { index, content_block: writeCall({ ...call, args: {} }) }) +
    namedEvent("content_block_delta", { index, delta }) +
    namedEvent("content_block_stop", { index })
  );
}
