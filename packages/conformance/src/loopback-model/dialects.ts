import type { Usage } from "@turnwire/protocol";

/** One tool call of an answer. */
export interface Call {
  readonly id: string;
  readonly name: string;
  readonly args: object;
}

/** How one API words an answer. */
export interface Dialect {
  error(message: string): object;
  whole(text: string, calls: readonly Call[], usage: Usage): object;
  /** The server-sent events before, for each piece of, and after the text of a streamed answer. */
  open(usage: Usage): string;
  piece(text: string): string;
  close(calls: readonly Call[], usage: Usage): string;
}

export function openAi(id: number, model: string, wantsUsage: boolean): Dialect {
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
  const counted = ({ input_tokens: input, output_tokens: output }: Usage): object => ({
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
  });
  const event = (body: object): string =>
    `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...body })}\n\n`;
  const delta = (body: object, finish: string | null): string =>
    event({ choices: [{ index: 0, delta: body, finish_reason: finish }] });
  const worded = ({ id, name, args }: Call): object => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  });
  const finishOf = (calls: readonly Call[]): string => (calls.length > 0 ? "tool_calls" : "stop");
  return {
    error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
    whole(content, calls, usage) {
      const said = calls.length > 0 ? { content: content || null, tool_calls: calls.map(worded) } : { content };
      const message = { role: "assistant", ...said, refusal: null };
      return {
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message, logprobs: null, finish_reason: finishOf(calls) }],
        usage: counted(usage),
      };
    },
    open: () => delta({ role: "assistant", content: "" }, null),
    piece: (content) => delta({ content }, null),
    close: (calls, usage) =>
      [
        ...calls.map((call, index) => delta({ tool_calls: [{ index, ...worded(call) }] }, null)),
        delta({}, finishOf(calls)),
        wantsUsage ? event({ choices: [], usage: counted(usage) }) : "",
        "data: [DONE]\n\n",
      ].join(""),
  };
}

export function anthropic(id: number, model: string): Dialect {
  const head = { id: `msg_${id}`, type: "message", role: "assistant", model, stop_sequence: null };
  const event = (type: string, body: object): string =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
  const worded = ({ id, name, args }: Call): object => ({ type: "tool_use", id, name, input: args });
  const streamed = (call: Call, index: number): string =>
    event("content_block_start", { index, content_block: worded({ ...call, args: {} }) }) +
    event("content_block_delta", {
      index,
      delta: { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
    }) +
    event("content_block_stop", { index });
  const finishOf = (calls: readonly Call[]): string => (calls.length > 0 ? "tool_use" : "end_turn");
  return {
    error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
    whole: (text, calls, usage) => ({
      ...head,
      content: [...(text === "" && calls.length > 0 ? [] : [{ type: "text", text }]), ...calls.map(worded)],
      stop_reason: finishOf(calls),
      usage,
    }),
    open: (usage) =>
      event("message_start", {
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
      }) + event("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
    piece: (text) => event("content_block_delta", { index: 0, delta: { type: "text_delta", text } }),
    close: (calls, usage) =>
      event("content_block_stop", { index: 0 }) +
      calls.map((call, index) => streamed(call, index + 1)).join("") +
      event("message_delta", { delta: { stop_reason: finishOf(calls), stop_sequence: null }, usage }) +
      event("message_stop", {}),
  };
}
