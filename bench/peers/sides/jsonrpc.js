import { createMessageConnection } from "vscode-jsonrpc/node";
import { startWorker } from "./work.js";

/** @returns {Promise<import("./work.js").Side>} */
export async function open() {
  const child = startWorker("jsonrpc-worker.js");
  const connection = createMessageConnection(child.stdout, child.stdin);
  let streamed = "";
  connection.onNotification("delta", (/** @type {{ delta: string }} */ { delta }) => {
    streamed += delta;
  });
  connection.listen();
  const ask = async (/** @type {string} */ prompt) => {
    streamed = "";
    /** @type {{ output: string }} */
    const { output } = await connection.sendRequest("turn", { prompt });
    return output;
  };
  return { ask, listen: (prompt) => ask(prompt).then(() => streamed), close: () => child.stdin.end() };
}
