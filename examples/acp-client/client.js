// A client on ACP's official SDK that sends one prompt, and prints the answer. It rejects every tool call.
// Usage: node client.js PROMPT AGENT [ARGUMENT...]
// Check it: turnwire check acp-client --strict -- node client.js {prompt} {agent}
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";

const [text = "", program = "", ...args] = process.argv.slice(2);
// The agent gets a process group of its own, so that Ctrl-C reaches only this client.
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], detached: true });
const exited = once(child, "exit");
let canceled = false;

const connection = client({ name: "example" })
  .onNotification("session/update", ({ params: { update } }) => {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
      process.stdout.write(update.content.text);
  })
  .onRequest("session/request_permission", ({ params }) => {
    const reject = params.options.find(({ kind }) => kind === "reject_once");
    if (canceled || reject === undefined) return { outcome: { outcome: "cancelled" } };
    return { outcome: { outcome: "selected", optionId: reject.optionId } };
  })
  .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));

// A process that the agent has started may keep its output open, so the end of the output can't be waited for.
child.on("exit", () => setTimeout(() => connection.close(new Error("The agent has exited.")), 200));

async function converse() {
  const { agent } = connection;
  const { protocolVersion } = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: "example", version: "1.0.0" },
  });
  if (protocolVersion !== PROTOCOL_VERSION) throw new Error(`The agent speaks version ${protocolVersion} of ACP.`);
  const { sessionId } = await agent.request("session/new", { cwd: process.cwd(), mcpServers: [] });
  process.once("SIGINT", () => {
    canceled = true;
    agent.notify("session/cancel", { sessionId }).catch(() => {});
  });
  const { stopReason } = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  if (stopReason !== "end_turn") throw new Error(`The agent stopped with ${stopReason}.`);
}

try {
  await converse();
  console.log();
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
child.stdin.end();
for (const signal of /** @type {const} */ (["SIGTERM", "SIGKILL"])) {
  await Promise.race([exited, sleep(1000)]);
  child.kill(signal);
}
await exited;
process.stdout.write("", () => process.exit());
