/** How one API words an answer. */
export interface Dialect {
  error(message: string): object;
  whole(text: string): object;
  /** The server-sent events before, for each piece of, and after a streamed answer. */
  open(): string;
  piece(text: string): string;
  close(): string;
}

/** The model counts nothing, but agents expect a count. */
const TOKENS = { input: 10, output: 5 };

export function openAi(id: number, model: string, wantsUsage: boolean): Dialect {
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
  const usage = {
    prompt_tokens: TOKENS.input,
    completion_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const event = (body: object): string =>
    `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...body })}\n\n`;
  const delta = (body: object, finish: string | null): string =>
    event({ choices: [{ index: 0, delta: body, finish_reason: finish }] });
  return {
    error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
    whole: (content) => ({
      ...head,
      object: "chat.completion",
      choices: [
        { index: 0, message: { role: "assistant", content, refusal: null }, logprobs: null, finish_reason: "stop" },
      ],
      usage,
    }),
    open: () => delta({ role: "assistant", content: "" }, null),
    piece: (content) => delta({ content }, null),
    close: () => `${delta({}, "stop")}${wantsUsage ? event({ choices: [], usage }) : ""}data: [DONE]\n\n`,
  };
}

export function anthropic(id: number, model: string): Dialect {
  const head = { id: `msg_${id}`, type: "message", role: "assistant", model, stop_sequence: null };
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  const event = (type: string, body: object): string =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
  return {
    error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
    whole: (text) => ({ ...head, content: [{ type: "text", text }], stop_reason: "end_turn", usage }),
    open: () =>
      event("message_start", {
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
      }) + event("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
    piece: (text) => event("content_block_delta", { index: 0, delta: { type: "text_delta", text } }),
    close: () =>
      event("content_block_stop", { index: 0 }) +
      event("message_delta", { delta: { stop_reason: "end_turn", stop_sequence: null }, usage }) +
      event("message_stop", {}),
  };
}
