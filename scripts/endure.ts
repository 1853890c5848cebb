// Looks for leaks: one host does the same mixed work round after round, and must not grow.
// Usage: npm run endure -- [--minutes 20] [--cores 0.2]
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Agent, Host } from "@turnwire/runtime";
import { cancel, echo, KINDS, keptItsWorker, times, tree } from "./stress/load.js";
import { Rig } from "./stress/rig.js";
import { childrenOf, cpuSecondsOf, descriptorsOf, residentMb, threadsOf } from "./stress/vitals.js";

const { values } = parseArgs({
  options: { minutes: { type: "string", default: "20" }, cores: { type: "string", default: "0.2" } },
});
const [durationMs, cores] = [Number(values.minutes) * 60_000, Number(values.cores)];
/** The share by which each may grow from the second fifth of the run to the last. The first is the warm-up. */
const ALLOWED = { liveMb: 0.1, residentMb: 0.2, workersMb: 0.2, descriptors: 0, processes: 0, threads: 0, files: 0 };
type Sample = Record<keyof typeof ALLOWED, number>;
const ROUND_MS = 180_000;

/** Agents that come and go: of each kind in turn, and always many in-process ones. */
async function round(host: Host, residents: Agent[], number: number): Promise<number> {
  const session = `round-${number}`;
  const kind = KINDS[1 + (number % 3)] ?? "";
  const visit = async (name: string, children: string[]): Promise<void> => {
    const agent = await host.spawn(name, { session });
    await echo(agent);
    await tree(agent, children);
    await cancel(agent, "tree handler,handler hold");
    await cancel(agent);
  };
  const stay = async (agent: Agent): Promise<void> => {
    await times(10, () => echo(agent));
    await cancel(agent);
  };
  await Promise.all([visit(kind, [kind]), times(6, () => visit("handler", ["handler"])), ...residents.map(stay)]);
  await host.stopSession(session);
  return (await host.prune({ olderThanMs: 0 })).length;
}

async function sample(rig: Rig): Promise<Sample> {
  const workers = childrenOf(rig.pid);
  return {
    liveMb: await rig.order({ do: "weigh" }),
    residentMb: residentMb(rig.pid),
    workersMb: workers.reduce((sum, pid) => sum + residentMb(pid), 0),
    descriptors: descriptorsOf(rig.pid),
    processes: workers.length,
    threads: threadsOf(rig.pid),
    files: readdirSync(rig.stateDir, { recursive: true }).length,
  };
}

function median(samples: Sample[], name: keyof Sample): number {
  const sorted = samples.map((each) => each[name]).sort((a, b) => a - b);
  return Number(sorted[sorted.length >> 1]?.toFixed(1));
}

async function endure(rig: Rig): Promise<boolean> {
  const host = await rig.start({ limits: { maxRunning: 32, maxWorkers: 64 } });
  const residents = await Promise.all(KINDS.map((kind) => host.spawn(kind)));
  let turns = 0;
  void (async () => {
    for await (const event of host.events()) if (event.type === "turn.ended") turns++;
  })();
  const fifths: Sample[][] = [[], [], [], [], []];
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  const cpu = (): number => [process.pid, rig.pid, ...childrenOf(rig.pid)].reduce((s, pid) => s + cpuSecondsOf(pid), 0);
  const cpuAtStart = cpu();
  let [rounds, pruned] = [0, 0];
  while (elapsed() < durationMs) {
    const fifth = fifths[Math.floor((elapsed() / durationMs) * 5)];
    const late = sleep(ROUND_MS, undefined, { ref: false }).then(() => assert.fail(`Round ${rounds} hangs.`));
    pruned += await Promise.race([round(host, residents, rounds++), late]);
    const taken = await sample(rig);
    fifth?.push(taken);
    if (rounds % 20 === 1)
      console.error(`${Math.round(elapsed() / 1000)} s, round ${rounds}: ${JSON.stringify(taken)}`);
    await sleep(Math.max(0, ((cpu() - cpuAtStart) * 1000) / cores - elapsed()));
  }
  const seconds = Math.round(cpu() - cpuAtStart);
  console.log(`${rounds} rounds, ${turns} turns seen, ${pruned} agents pruned, ${seconds} CPU seconds.`);
  const rows = Object.entries(ALLOWED).map(([name, share]) => {
    const medians = fifths.map((samples) => median(samples, name as keyof Sample));
    return {
      name,
      "median of each fifth": medians.join(", "),
      flat: Number(medians[4]) <= Number(medians[1]) * (1 + share),
    };
  });
  console.table(rows);
  for (const agent of residents) await keptItsWorker(agent);
  await rig.close();
  return rows.every(({ flat }) => flat);
}

const rig = new Rig();
try {
  process.exitCode = (await Promise.race([endure(rig), rig.died])) ? 0 : 1;
} finally {
  await rig.end();
}
