// A model server that a test scripts by hand, for the answers that the loopback model is too well behaved to give.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic, openAi } from "../../packages/conformance/src/loopback-model/dialects.js";
import { spawnWorker } from "../../packages/runtime/test/spawn-worker.js";
import { ROOT, TURNWIRE } from "../turnwire.js";

const USAGE = { input_tokens: 10, output_tokens: 5 };

/** Each answer is a function of the exchange, and serves one request. After the last, the model says "ok". */
export async function cannedModel(...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ ...body, headers: request.headers, closed: once(response, "close") });
    const serial = requests.length;
    const dialect = request.url.endsWith("/messages") ? anthropic(serial, "m") : openAi(serial, "m", true);
    const open = (...pieces) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      return new Promise((sent) => response.write(dialect.open(USAGE) + pieces.map(dialect.piece).join(""), sent));
    };
    const ending = (calls = []) =>
      dialect.close(
        calls.map(([name, args = {}, id], at) => ({ id: id ?? `call_${serial}_${at}`, name, args })),
        USAGE,
      );
    await (answers.shift() ?? says("ok"))({ response, dialect, open, ending });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, answers };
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
  ({ response, dialect }) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(dialect.error(message)));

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
