// What the machine can do to a host. Each is done to that one process, or in a mount namespace of its own.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Agent, TurnHandle } from "@turnwire/runtime";
import { HEARTBEAT_MS, startWithCompany } from "./company.js";
import { begin, echo, keptItsWorker, succeeds, times, until } from "./load.js";
import type { Rig } from "./rig.js";

/** Past the three heartbeats after which a worker is killed, and past `reconnectMs`. */
const LONG_MS = 5 * HEARTBEAT_MS;
const YEAR_MS = 365 * 86_400_000;

export async function descriptors(rig: Rig): Promise<string> {
  const prefix = ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh"];
  const company = await startWithCompany(rig, { prefix, limits: { maxRunning: 64 } });
  const { host } = rig;
  // More workers than there are descriptors for.
  const agents = await times(40, (index) => host.spawn(index % 2 === 0 ? "stdio" : "inbox"));
  const outcomes = await Promise.all(agents.map(async (agent) => (await agent.send("echo fits")).result));
  const refused = outcomes.filter(({ output }) => output !== "fits");
  assert(refused.length > 0, "The descriptors never ran out.");
  for (const { error } of refused) assert.match(`${error?.code} ${error?.message}`, /^start_failed .*EMFILE/s);
  await Promise.all(agents.map((agent) => agent.stop()));

  // None at all, from just before the host has to connect to a new worker.
  const late = await host.spawn("inbox");
  const turn = await late.send("echo connected");
  await until(late, (event) => event.type === "process" && event.state === "starting");
  await rig.order({ do: "hoard", all: true });
  await sleep(LONG_MS);
  await company.work();
  await rig.order({ do: "hoard", all: false });
  await succeeds(turn, "connected");
  await keptItsWorker(late);
  for (const agent of agents.slice(-2)) await echo(agent);
  await company.check();
  return `${refused.length} of 40 launches failed as start_failed, and named the cause`;
}

/** `STRESS_DISK` is a small file system of this process's own. */
export async function fullDisk(rig: Rig): Promise<string> {
  const disk = process.env.STRESS_DISK;
  assert(disk);
  const company = await startWithCompany(rig, { stateDir: join(disk, "state") });
  const agents = await times(8, () => rig.host.spawn("handler"));
  const accepted: [TurnHandle, string][] = [];
  let refused = 0;
  const offer = async (text: string): Promise<void> => {
    for (const agent of agents) {
      try {
        accepted.push([await agent.send(`tree handler echo ${text}`), text]);
      } catch (error) {
        assert.equal((error as NodeJS.ErrnoException).code, "store_failed");
        refused++;
      }
    }
  };
  const filler = join(disk, "filler");
  for (let round = 0; round < 3; round++) {
    await offer(`before ${round}`);
    assert.throws(() => writeFileSync(filler, Buffer.alloc(32 * 2 ** 20)), { code: "ENOSPC" });
    // The write-ahead log may have room inside it for a while.
    for (const was = refused; refused === was; ) await offer(`${accepted.length} ${"x".repeat(20_000)}`);
    if (round === 0) company.release();
    await sleep(round === 0 ? LONG_MS : 500);
    rmSync(filler);
    for (const [turn, text] of accepted) await succeeds(turn, text);
  }
  await company.check();
  return `${accepted.length} prompts were accepted and succeeded, and ${refused} refused`;
}

export async function pause(rig: Rig): Promise<string> {
  const company = await startWithCompany(rig);
  const limits = { runMs: LONG_MS, stallMs: LONG_MS };
  const { host } = rig;
  const timed = await host.spawn({
    command: [process.execPath, fileURLToPath(new URL("worker.js", import.meta.url))],
    limits,
  });
  const file = join(rig.folder, "timed");
  const turn = await begin(timed, `await ${file}`);
  // This one starts, and its first prompt is accepted, just before the pause.
  const late = await host.spawn("inbox");
  const first = await late.send("echo late");
  for (const ms of [2 * LONG_MS, LONG_MS]) {
    process.kill(rig.pid, "SIGSTOP");
    const work = company.work();
    await sleep(ms);
    writeFileSync(file, "");
    process.kill(rig.pid, "SIGCONT");
    await work;
  }
  await succeeds(turn, "so far");
  await succeeds(first, "late");
  for (const agent of [timed, late]) await keptItsWorker(agent);
  await company.check();
  return `paused for ${(2 * LONG_MS) / HEARTBEAT_MS} heartbeats, then for ${LONG_MS / HEARTBEAT_MS}`;
}

export async function clock(rig: Rig): Promise<string> {
  const company = await startWithCompany(rig, { env: { STRESS_CLOCK: "1" }, limits: { approvalMs: 4000 } });
  const [asker, waiter] = await times(2, () => rig.host.spawn("handler"));
  assert(asker && waiter);
  for (const ms of [YEAR_MS, -YEAR_MS, 0]) {
    const start = performance.now();
    const turns = [await asker.send("ask may I"), await waiter.send("patience 4000")];
    const waits = async (agent: Agent): Promise<unknown> => (await agent.info()).waiting?.for;
    while ((await waits(asker)) !== "approval" || (await waits(waiter)) !== "tasks") await sleep(20);
    await rig.order({ do: "shift", ms });
    await company.work();
    const took = async (turn: TurnHandle): Promise<void> => {
      assert.equal((await turn.wait({ signal: AbortSignal.timeout(30_000) })).status, "succeeded");
      assert(performance.now() - start >= 4000, "A time limit ran out early.");
    };
    await Promise.all(turns.map(took));
  }
  await company.check();
  return "a year on, two back and one on; approvals and waits kept their 4 s";
}
