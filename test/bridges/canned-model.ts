// A model server that a test scripts by hand, for the answers that the loopback model is too well behaved to give.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic } from "../../packages/conformance/src/model/apis/anthropic.js";
import { gemini } from "../../packages/conformance/src/model/apis/gemini.js";
import { openAiChat } from "../../packages/conformance/src/model/apis/openai-chat.js";
import { openAiResponses } from "../../packages/conformance/src/model/apis/openai-responses.js";
import { spawnWorker } from "../../packages/runtime/test/support/spawn-worker.js";
import { ROOT, TURNWIRE } from "../support/turnwire.js";

const USAGE = { input_tokens: 10, output_tokens: 5 };

/** Each answer is a function of the exchange, and serves one request. After the last, `usual` does. */
export async function cannedModel(...answers) {
  const model = { requests: [], answers, usual: says("ok") };
  const { requests } = model;
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ ...body, headers: request.headers, closed: once(response, "close") });
    const serial = requests.length;
    const [path] = request.url.split("?");
    const api = [openAiChat, openAiResponses, anthropic, gemini].find((each) => each.path.test(path));
    const writer = api.writer(serial, body, path);
    let text = "";
    const open = (...pieces) => {
      text = pieces.join("");
      const events = writer.open({ finish: "complete", usage: USAGE }) + pieces.map(writer.piece).join("");
      response.writeHead(200, { "content-type": "text/event-stream" });
      return new Promise((sent) => response.write(events, sent));
    };
    const ending = (calls = []) =>
      writer.close({
        text,
        calls: calls.map(([name, args = {}, id], at) => ({ id: id ?? `call_${serial}_${at}`, name, args })),
        finish: "complete",
        usage: USAGE,
      });
    await (answers.shift() ?? model.usual)({ body, response, api, open, ending });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}/v1` });
}

/** A whole answer. A call is `[name, args, id]`. */
export const says =
  (text, ...calls) =>
  async ({ response, open, ending }) => {
    await open(...[text].flat());
    response.end(ending(calls));
  };

export const refuses =
  (status, message, headers = { "retry-after": "0" }) =>
  ({ response, api }) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(api.error(message)));

/** A stream of these events, in whatever shape. */
export const streams =
  (...events) =>
  ({ response }) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));

/** A chat completion of these deltas. */
export const deltas = (reason, ...list) =>
  streams(...list.map((delta) => ({ choices: [{ delta }] })), { choices: [{ delta: {}, finish_reason: reason }] });

/** Whether a request asks for a summary of the conversation. */
export const isForSummary = (body) => JSON.stringify(body).includes("<transcript>");

export const holds =
  (text) =>
  ({ open }) =>
    open(text);

export const modelCommand = (url, ...flags) => [
  ...TURNWIRE,
  "worker",
  "model",
  "--model",
  "m",
  "--base-url",
  url,
  ...flags,
];

/** A chat completion request's messages, each as "role: text". */
export const linesOf = ({ messages }) => messages.map(({ role, content }) => `${role}: ${content ?? ""}`);

/** `serveModel` in a process, with the test as its host. `options` is source text. */
export function served({ url }, options = "") {
  const entry = `${ROOT}packages/runtime/dist/model.bundle.js`;
  return spawnWorker(`import { serveModel } from "${entry}";
    const tool = (name) => ({ name, description: "", inputSchema: {}, run: (input) => ({ ran: input }) });
    await serveModel({ model: "m", baseUrl: "${url}", ${options} });`);
}
