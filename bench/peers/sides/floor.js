import { lineOf, readLines } from "./json-lines.js";
import { startCommand, startWorker } from "./work.js";

/** @import { Setting, Side } from "./work.js" */

/**
 * @param {Setting} setting
 * @returns {Promise<Side>}
 */
export async function open({ variant = "", command }) {
  const child = command ? startCommand(command) : startWorker("floor-worker.js", variant);
  let streamed = "";
  let output = "";
  let idle = () => {};
  readLines(child.stdout, ({ type, payload }) => {
    if (type === "message.delta") streamed += payload.delta;
    else if (type === "turn.result") output = payload.output ?? "";
    else if (type === "agent.idle") idle();
  });
  const ask = (/** @type {string} */ prompt) =>
    new Promise((resolve) => {
      streamed = "";
      idle = () => resolve(output);
      child.stdin.write(lineOf("turn.start", { prompt, new_run: true }));
    });
  return { ask, listen: (prompt) => ask(prompt).then(() => streamed), close: () => child.stdin.end() };
}
