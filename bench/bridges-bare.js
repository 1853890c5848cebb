// The least that a worker must do for the same answer as a bridge. Usage: bridges-bare.js KIND ARGUMENT
import { spawn } from "node:child_process";
import { once } from "node:events";
import { serve } from "@turnwire/runtime/worker";

/** @import { Handler, Turn } from "@turnwire/runtime/worker" */
/** @typedef {{ choices?: { delta: { content?: string } }[], delta?: { text?: string } }} StreamEvent */

const [kind = "", argument = ""] = process.argv.slice(2);
/** @type {{ role: string, content: string }[]} */
const messages = [];

/**
 * @param {Turn} turn
 * @param {string} path
 * @param {(event: StreamEvent) => string | undefined} textOf
 */
async function callModel(turn, path, textOf) {
  messages.push({ role: "user", content: turn.prompt });
  const body = JSON.stringify({ model: "m", stream: true, messages });
  const response = await fetch(`${argument}${path}`, { method: "POST", body });
  const content = [...(await response.text()).matchAll(/^data: (\{.*)$/gm)]
    .map(([, event = ""]) => textOf(JSON.parse(event)) ?? "")
    .join("");
  messages.push({ role: "assistant", content });
  return content;
}

/** @type {Record<string, Handler>} */
const HANDLERS = {
  openai: (turn) => callModel(turn, "/chat/completions", ({ choices }) => choices?.[0]?.delta.content),
  anthropic: (turn) => callModel(turn, "/messages", ({ delta }) => delta?.text),
  async exec(turn) {
    const child = spawn(argument);
    child.stdout.setEncoding("utf8").on("data", turn.say);
    child.stdin.end(turn.prompt);
    await once(child, "close");
  },
};

const handler = HANDLERS[kind];
if (handler === undefined) throw new Error(`There is no bare worker of the kind ${kind}.`);
serve(handler);
