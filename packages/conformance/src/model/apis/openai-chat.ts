import type { Usage } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../base/json.js";
import type { Answer, AnswerWriter, Api, Call, Message } from "./api.js";
import { dataEvent, formatOf, modelOf, mustCallOf, objectsIn, plainText, roleOf, toolsOf } from "./api.js";

/** OpenAI's chat completions, which most other servers offer too. */
export const openAiChat: Api = {
  path: /\/chat\/completions$/,
  messagesField: "messages",
  read: (body) => ({
    messages: objectsIn(body.messages).map(readMessage),
    tools: toolsOf(objectsIn(body.tools).map((tool) => fieldsOf(tool.function))),
    mustCall: mustCallOf(body.tool_choice),
    format: formatOf(body.response_format),
    stream: body.stream === true,
  }),
  writer,
  error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
};

function readMessage({ role, content, tool_calls: calls }: Fields): Message {
  if (role === "tool") return { role: "user", text: "", results: [plainText(content)] };
  return { role: roleOf(role), text: plainText(content), calls: objectsIn(calls).map(({ id }) => textOf(id) ?? "") };
}

function writer(serial: number, body: Fields): AnswerWriter {
  const head = { id: `chatcmpl-${serial}`, created: Math.floor(Date.now() / 1000), model: modelOf(body) };
  const chunk = (fields: object): string => dataEvent({ ...head, object: "chat.completion.chunk", ...fields });
  const delta = (fields: object, finish: string | null = null): string =>
    chunk({ choices: [{ index: 0, delta: fields, finish_reason: finish }] });
  let field: "content" | "refusal" = "content";
  return {
    id: head.id,
    whole(answer) {
      const { text, calls, finish, usage } = answer;
      const message = {
        role: "assistant",
        content: finish === "refusal" || (text === "" && calls.length > 0) ? null : text,
        refusal: finish === "refusal" ? text : null,
        ...(calls.length > 0 && { tool_calls: calls.map(writeCall) }),
      };
      return {
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(answer) }],
        usage: writeUsage(usage),
      };
    },
    open({ finish }) {
      field = finish === "refusal" ? "refusal" : "content";
      return delta({ role: "assistant", [field]: "" });
    },
    piece: (text) => delta({ [field]: text }),
    close: (answer) =>
      [
        ...answer.calls.map((call, index) => delta({ tool_calls: [{ index, ...writeCall(call) }] })),
        delta({}, finishReason(answer)),
        fieldsOf(body.stream_options).include_usage ? chunk({ choices: [], usage: writeUsage(answer.usage) }) : "",
        "data: [DONE]\n\n",
      ].join(""),
    interrupt: (message) => dataEvent({ error: { message, type: "server_error", param: null, code: null } }),
  };
}

/** A refusal has a field of its own, and ends as any other answer does. */
function finishReason({ finish, calls }: Answer): string {
  if (finish === "token-limit") return "length";
  return calls.length > 0 ? "tool_calls" : "stop";
}

function writeCall({ id, name, args }: Call): object {
  return { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
}

function writeUsage({ input_tokens: input, output_tokens: output }: Usage): object {
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
}
