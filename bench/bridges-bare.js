// The least that a worker must do for the same answer as a bridge. Usage: bridges-bare.js KIND ARGUMENT
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { serve } from "@turnwire/runtime/worker";

/** @import { Handler, Turn } from "@turnwire/runtime/worker" */
/**
 * @typedef {object} StreamEvent
 * @property {string} [type]
 * @property {{ delta: { content?: string } }[]} [choices]
 * @property {string | { text?: string }} [delta]
 * @property {{ content: { parts: { text?: string }[] } }[]} [candidates]
 */

const [kind = "", argument = ""] = process.argv.slice(2);
/** @type {{ role: string, content: string }[]} */
const messages = [];

/**
 * @param {Turn} turn
 * @param {string} path
 * @param {(event: StreamEvent) => string | undefined} textOf
 * @param {() => object} history
 */
async function callModel(turn, path, textOf, history = () => ({ messages })) {
  messages.push({ role: "user", content: turn.prompt });
  const body = JSON.stringify({ model: "m", stream: true, ...history() });
  const response = await fetch(`${argument}${path}`, { method: "POST", body });
  const content = [...(await response.text()).matchAll(/^data: (\{.*)$/gm)]
    .map(([, event = ""]) => textOf(JSON.parse(event)) ?? "")
    .join("");
  messages.push({ role: "assistant", content });
  return content;
}

/** Speaks ACP as plain lines, without its SDK, and gives the handler of a turn. */
async function openAgent() {
  const child = spawn(process.execPath, [argument]);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** @type {(method: string, params: object, turn?: Turn) => Promise<{ sessionId?: string }>} */
  const request = async (method, params, turn) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if ("id" in message) return message.result;
      void turn?.say(message.params.update.content.text);
    }
  };
  await request("initialize", { protocolVersion: 1 });
  const { sessionId } = await request("session/new", { cwd: process.cwd(), mcpServers: [] });
  /** @type {Handler} */
  return (turn) => request("session/prompt", { sessionId, prompt: [{ type: "text", text: turn.prompt }] }, turn);
}

/** @type {Record<string, Handler>} */
const HANDLERS = {
  openai: (turn) => callModel(turn, "/chat/completions", ({ choices }) => choices?.[0]?.delta.content),
  anthropic: (turn) => callModel(turn, "/messages", ({ delta }) => Object(delta).text),
  "openai-responses": (turn) =>
    callModel(
      turn,
      "/responses",
      ({ type, delta }) => (type === "response.output_text.delta" ? `${delta}` : undefined),
      () => ({ input: messages, store: false }),
    ),
  google: (turn) =>
    callModel(
      turn,
      "/models/m:streamGenerateContent?alt=sse",
      ({ candidates }) => candidates?.[0]?.content.parts[0]?.text,
      () => ({ contents: messages.map(({ role, content }) => ({ role, parts: [{ text: content }] })) }),
    ),
  async exec(turn) {
    const child = spawn(argument);
    child.stdout.setEncoding("utf8").on("data", turn.say);
    child.stdin.end(turn.prompt);
    await once(child, "close");
  },
};

const handler = kind === "acp" ? await openAgent() : HANDLERS[kind];
if (handler === undefined) throw new Error(`There is no bare worker of the kind ${kind}.`);
serve(handler);
