// Fills the small disk that it is given under a running host, and prints what the host did.
import { rmSync, writeFileSync } from "node:fs";
import { openHost } from "@turnwire/runtime";

const [, , folder] = process.argv;
let finish = () => {};
const mayFinish = new Promise((resolve) => {
  finish = () => resolve(undefined);
});
let onFailure = () => {};
const logger = { debug() {}, info() {}, warn() {}, error: () => onFailure() };
const agents = { it: { handler: (/** @type {{ prompt: string }} */ turn) => mayFinish.then(() => turn.prompt) } };
const host = await openHost({ stateDir: `${folder}/state`, agents, logger });
const agent = await host.spawn("it");
const running = await agent.send("ran while the disk was full");
for await (const event of agent.events()) if (event.type === "turn.started") break;
try {
  writeFileSync(`${folder}/filler`, Buffer.alloc(4 * 1024 * 1024));
} catch {
  // That is the point.
}

const codeOf = (/** @type {Promise<unknown>} */ call) => call.catch((error) => error.code);
const failed = new Promise((resolve) => {
  onFailure = () => resolve(undefined);
});
finish();
await failed;
let resultWasGiven = false;
void running.result.then(() => {
  resultWasGiven = true;
});
const refusals = [
  await codeOf(agent.send("refused", { commandId: "refused" })),
  await codeOf(host.spawn("it")),
  await codeOf(agent.stop()),
];
const whileFull = { agents: (await host.list()).length, openTurns: (await agent.info()).openTurns, resultWasGiven };

rmSync(`${folder}/filler`);
const outputs = [(await running.result).output, (await (await agent.send("after")).result).output];
console.log(JSON.stringify({ refusals, whileFull, outputs, refusedTurn: await codeOf(agent.turn("refused").result) }));
await host.close();
