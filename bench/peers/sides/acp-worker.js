import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { ANSWER, deltaAt, deltasOf } from "./work.js";

agent({ name: "bench" })
  .onRequest("initialize", () => ({ protocolVersion: PROTOCOL_VERSION }))
  .onRequest("session/new", () => ({ sessionId: "session-1" }))
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    const say = (/** @type {string} */ text) =>
      client.notify("session/update", {
        sessionId,
        update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
      });
    const deltas = deltasOf(prompt[0]?.type === "text" ? prompt[0].text : "");
    for (let index = 0; index < deltas; index++) await say(deltaAt(index));
    if (deltas === 0) await say(ANSWER);
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
