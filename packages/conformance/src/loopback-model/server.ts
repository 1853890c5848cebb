import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Fields, fieldsOf, textOf } from "../judge/facts.js";
import { answer, sendJson } from "./answer.js";
import { callId, readConversation } from "./conversation.js";
import { anthropic, openAi } from "./dialects.js";
import { sceneOf } from "./scene.js";

const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

/** A model on 127.0.0.1 that acts out the script in the newest user message, and says "ok" to anything else. */
export interface LoopbackModel {
  /** A base URL for OpenAI-style chat completions and for Anthropic-style messages. */
  readonly url: string;
  /** How many requests held a script. */
  readonly scriptsActed: number;
  close(): Promise<void>;
}

/** Starts the loopback model on a free port. It takes any key and any model name. */
export async function startLoopbackModel(): Promise<LoopbackModel> {
  let requests = 0;
  let scriptsActed = 0;
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    // Only the end of the path counts, because clients differ on whether a base URL has /v1 in it.
    const path = (request.url ?? "").split("?", 1)[0] ?? "";
    const body = await readBody(request);
    const model = textOf(body.model) ?? "loopback";
    const isAnthropic = path.endsWith("/messages");
    const serial = ++requests;
    const dialect = isAnthropic
      ? anthropic(serial, model)
      : openAi(serial, model, fieldsOf(body.stream_options).include_usage === true);
    if (path.endsWith("/models"))
      return sendJson(response, 200, { object: "list", data: [{ id: model, object: "model" }] });
    if (path.endsWith("/messages/count_tokens")) return sendJson(response, 200, { input_tokens: 10 });
    if (!isAnthropic && !path.endsWith("/chat/completions")) {
      return sendJson(
        response,
        404,
        dialect.error("The loopback model serves POST /chat/completions and POST /messages."),
      );
    }
    if (!Array.isArray(body.messages))
      return sendJson(response, 400, dialect.error("The body must be JSON with messages, in 64 MiB at most."));
    const conversation = readConversation(body, body.messages);
    if (conversation.script !== undefined) scriptsActed++;
    const idOf = (index: number): string => callId(serial, conversation.rounds, index);
    return answer(response, sceneOf(conversation), idOf, dialect, body.stream === true);
  };
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  // A connection that we closed just as the agent reused it would fail a turn that should succeed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    get scriptsActed() {
      return scriptsActed;
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** An empty object for a body that is too large or is not JSON. */
async function readBody(request: IncomingMessage): Promise<Fields> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  try {
    return fieldsOf(JSON.parse(Buffer.concat(chunks).toString()));
  } catch {
    return {};
  }
}
