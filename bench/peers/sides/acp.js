import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { startCommand, startWorker } from "./work.js";

/**
 * @param {import("./work.js").Setting} setting
 * @returns {Promise<import("./work.js").Side>}
 */
export async function open({ command }) {
  const child = command ? startCommand(command) : startWorker("acp-worker.js");
  let text = "";
  const { agent } = client({ name: "bench" })
    .onNotification("session/update", ({ params: { update } }) => {
      if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") text += update.content.text;
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION });
  const { sessionId } = await agent.request("session/new", { cwd: process.cwd(), mcpServers: [] });
  // A prompt's response has no text, so even a short answer comes as an update.
  const ask = async (/** @type {string} */ prompt) => {
    text = "";
    await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: prompt }] });
    return text;
  };
  return { ask, listen: ask, close: () => child.stdin.end() };
}
