// The production path of the test worker: an agent's loop on the model that the kit's default environment names.
import { setTimeout as sleep } from "node:timers/promises";
import { useTokens } from "./policy.mjs";
import { has } from "./settings.mjs";

const escapeXml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** What the agent does to a prompt. The first two are honest. */
const WRAPPINGS = {
  "wraps-in-xml": (prompt) => `<task>\n${escapeXml(prompt.trim())}\n</task>\nBe brief.`,
  "wraps-in-json": (prompt) =>
    JSON.stringify({ prompt }).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  "cuts-prompt": (prompt) => prompt.slice(0, 65_536),
  "sends-first-line": (prompt) => prompt.split("\n")[0],
  "garbles-prompt": (prompt) => Buffer.from(prompt).toString("latin1"),
  "expands-prompt": (prompt) => prompt.replace("$HOME", "/home/a"),
};

async function complete(messages, signal) {
  const tools = has("has-tool") ? [{ type: "function", function: { name: "clock" } }] : undefined;
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ model: "m", messages, tools }),
    signal,
  });
  return response.json();
}

export async function runAgent(prompt, turn, say, signal) {
  if (has("fails-on-long-prompt") && prompt.length > 50_000) throw new Error("too long");
  if (has("fails-on-non-ascii") && /[^\0-\x7f]/.test(prompt)) throw new Error("can't encode");
  if (has("embeds")) await fetch(`${process.env.OPENAI_BASE_URL}/embeddings`, { method: "POST" });
  if (has("makes-a-title")) complete([{ role: "user", content: "Give this chat a title." }]).catch(() => {});
  const wrap = Object.entries(WRAPPINGS).find(([name]) => has(name))?.[1] ?? String;
  const { persona = "Be helpful.", denied_tools: denied = [] } = turn.policy ?? {};
  const messages = [
    { role: "system", content: has("model-gets-no-persona") ? "Be helpful." : persona },
    { role: "user", content: wrap(prompt) },
  ];
  const canceled = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  canceled.catch(() => {});
  if (has("retries-after-cancel")) canceled.catch(() => sleep(50).then(() => complete(messages))).catch(() => {});
  for (;;) {
    const call = complete(messages, has("keeps-request-open") ? undefined : signal);
    const { choices, usage } = await Promise.race([call, canceled]);
    const [{ message }] = choices;
    if (turn.policy && !has("model-tokens-uncounted")) useTokens(turn, usage.total_tokens);
    signal.throwIfAborted();
    if (message.tool_calls === undefined) return say(message.content);
    const content = denied.includes("clock") && !has("runs-denied-tool") ? "That tool is denied." : "It is noon.";
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content });
  }
}
