// Too many workers, and workers that misbehave.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startWithCompany } from "./company.js";
import { begin, echo, keptItsWorker, succeeds, times, tree } from "./load.js";
import type { Rig } from "./rig.js";
import { childrenOf } from "./vitals.js";

const CROWD = 200;
const ROGUE = fileURLToPath(new URL("rogue.js", import.meta.url));
/** A rogue that the heartbeat doesn't end is ended by these. */
const ROGUE_LIMITS = { runMs: 8000, graceMs: 1000, maxRestarts: 0 };
/** The host's clock leaves out its own pauses, so a flood that causes them could put its limits off for ever. */
const ROGUE_ENDS_WITHIN_MS = 60_000;

export async function crowd(rig: Rig): Promise<string> {
  const host = await rig.start({ limits: { maxRunning: CROWD } });
  const file = join(rig.folder, "release");
  const start = performance.now();
  const agents = await times(CROWD, (index) => host.spawn(index % 2 === 0 ? "stdio" : "inbox"));
  const turns = await Promise.all(agents.map((agent) => begin(agent, `await ${file}`)));
  const seconds = (performance.now() - start) / 1000;
  assert.equal(childrenOf(rig.pid).length, CROWD);
  writeFileSync(file, "");
  for (const turn of turns) await succeeds(turn, "so far");
  await Promise.all(agents.map((agent) => times(5, () => echo(agent))));
  for (const agent of agents) await keptItsWorker(agent);
  // These need slots and workers that the crowd holds.
  await Promise.all(agents.slice(0, 20).map((agent) => tree(agent, ["handler"])));
  return `all were in a turn after ${seconds.toFixed(0)} s`;
}

/** `ending` matches the error of the rogue's turn, which shows that it misbehaved as it was meant to. */
export function rogue(way: string, ending: RegExp): (rig: Rig) => Promise<string> {
  return async (rig) => {
    const definition = { command: [process.execPath, ROGUE, way], limits: ROGUE_LIMITS, delegates: ["handler"] };
    const company = await startWithCompany(rig, { agents: { rogue: definition } });
    const agent = await rig.host.spawn("rogue");
    const turn = await agent.send("go");
    const start = performance.now();
    let [ended, slowestMs] = [false, 0];
    void turn.result.catch(() => {}).then(() => (ended = true));
    while (!ended) {
      const before = performance.now();
      assert(before - start < ROGUE_ENDS_WITHIN_MS, "No limit ended the rogue's turn.");
      await company.work();
      slowestMs = Math.max(slowestMs, performance.now() - before);
      await sleep(500);
    }
    const { error } = await turn.result;
    assert(error);
    assert.match(error.message, ending);
    const seconds = (performance.now() - start) / 1000;
    await company.check();
    return `${error.code} after ${seconds.toFixed(0)} s; other work took ${(slowestMs / 1000).toFixed(1)} s at most`;
  };
}
