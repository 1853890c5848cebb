import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { openHost } from "@turnwire/runtime";
import { ANSWER, inSteps, nodeArguments } from "./work.js";

/** @import { Agent, Handler } from "@turnwire/runtime" */
/** @import { Setting, Side } from "./work.js" */

/**
 * The variants: `in-process`, `agent-each` (in-process, with a new agent for each turn), `steps` (in-process and
 * resumable), `no-dedupe`, and by default a subprocess as it comes.
 * @param {Setting} setting
 * @returns {Promise<Side>}
 */
export async function open({ lanes = 1, folder, variant = "", maxLogBytes }) {
  const inProcess = variant === "in-process" || variant === "agent-each";
  const command = [process.execPath, ...nodeArguments("turnwire-worker.js", variant)];
  /** @type {{ resumable: true, handler: Handler }} */
  const stepping = { resumable: true, handler: (turn) => inSteps((name, run) => turn.step(name, run)) };
  const plain = inProcess ? { handler: () => ANSWER } : { command };
  const host = await openHost({
    stateDir: folder && mkdtempSync(join(folder, "state-")),
    agents: { it: variant === "steps" ? stepping : plain },
    limits: { maxRunning: lanes > 1 ? lanes : undefined, maxLogBytes },
  });
  const agents = await Promise.all(Array.from({ length: lanes }, () => host.spawn("it")));
  const agentOf = (/** @type {number} */ lane) => /** @type {Agent} */ (agents[lane]);
  /** @type {Side["ask"]} */
  const ask = async (prompt, lane) => {
    const agent = variant === "agent-each" ? await host.spawn("it") : agentOf(lane);
    const outcome = await (await agent.send(prompt)).result;
    if (outcome.status !== "succeeded") throw new Error(JSON.stringify(outcome));
    return outcome.output;
  };
  // A worker is launched by its first turn, and no side's start is timed.
  await Promise.all(agents.map((_, lane) => ask("Start.", lane)));
  const listen = async (/** @type {string} */ prompt) =>
    (await Promise.all([textOfNextTurn(agentOf(0)), ask(prompt, 0)]))[0];
  return { ask, listen, close: () => host.close() };
}

/** The outcome's own `output` would not do: it is cut at maxOutputBytes. */
async function textOfNextTurn(/** @type {Agent} */ agent) {
  let text = "";
  for await (const event of agent.events({ after: "now" })) {
    if (event.type === "output") text += event.text;
    else if (event.type === "turn.ended") break;
  }
  return text;
}
