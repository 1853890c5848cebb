import { createMessageConnection } from "vscode-jsonrpc/node";
import { ANSWER, deltaAt, deltasOf } from "./work.js";

const connection = createMessageConnection(process.stdin, process.stdout);
connection.onRequest("turn", async (/** @type {{ prompt: string }} */ { prompt }) => {
  const deltas = deltasOf(prompt);
  for (let index = 0; index < deltas; index++) await connection.sendNotification("delta", { delta: deltaAt(index) });
  return { output: deltas === 0 ? ANSWER : "" };
});
connection.listen();
