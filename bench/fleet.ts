import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type Agent, type HostOptions, openHost } from "@turnwire/runtime";
import { natsFleet } from "@turnwire/runtime/nats";
import { Member } from "../test/fleet/member.js";
import { end, Server } from "../test/fleet/servers.js";
import { type Row, spread } from "./measure.js";

const WORKER = fileURLToPath(new URL("fleet-worker.js", import.meta.url));
const BARE = fileURLToPath(new URL("fleet-bare.js", import.meta.url));
const REPEATS = 3;
const MEASURE_MS = 4000;
const WARM_MS = 3000;
/** Linux counts a process's time in hundredths of a second. */
const TICK_US = 10_000;

interface Shape {
  nodes: number;
  /** On each node, and all of them busy. */
  slots: number;
  durable?: boolean;
  /** Default: a thread, since many processes on few cores would measure the scheduler. */
  subprocess?: boolean;
}

interface Rig {
  agents: Agent[];
  serverPid: number | undefined;
}

async function withServer<Value>(use: (server: Server, folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), "turnwire-bench-"));
  const server = await new Server(join(folder, "nats")).start();
  try {
    return await use(server, folder);
  } finally {
    await server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** This process is the host. The server and each node have one of their own. */
function withFleet<Value>(shape: Shape, use: (rig: Rig) => Promise<Value>): Promise<Value> {
  return withServer(async (server, folder) => {
    const agents: HostOptions["agents"] = {
      it: shape.subprocess ? { command: [process.execPath, WORKER] } : { thread: WORKER },
    };
    const config = join(folder, "config.json");
    writeFileSync(config, JSON.stringify({ agents }));
    const limits = { maxRunning: shape.nodes * shape.slots };
    const stateDir = shape.durable ? join(folder, "state") : undefined;
    const host = await openHost({ stateDir, agents, limits, fleet: natsFleet({ servers: server.url }) });
    const flags = ["node", "--config", config, "--nats", server.url, "--slots", String(shape.slots)];
    const nodes = Array.from({ length: shape.nodes }, () => new Member(flags));
    try {
      await Promise.all(nodes.map((node) => node.logged(/^Joined/)));
      const spawned = await Promise.all(Array.from({ length: limits.maxRunning }, () => host.spawn("it")));
      await Promise.all(spawned.map((agent) => turn(agent, "1 0")));
      return await use({ agents: spawned, serverPid: server.pid });
    } finally {
      await host.close();
      await Promise.all(nodes.map((node) => node.end()));
    }
  });
}

async function turn(agent: Agent, prompt: string): Promise<void> {
  const { status, error } = await (await agent.send(prompt)).result;
  if (status !== "succeeded") throw new Error(`A turn has ${status}: ${error?.message}`);
}

/** Turns a second, with each agent sending its next prompt when it has the last one's result. */
async function rate({ agents }: Rig, prompt: string, ms = MEASURE_MS): Promise<number> {
  let turns = 0;
  let going = true;
  const lanes = Promise.all(
    agents.map(async (agent) => {
      for (; going; turns++) await turn(agent, prompt);
    }),
  );
  await sleep(WARM_MS);
  const [before, started] = [turns, performance.now()];
  await sleep(ms);
  const perSecond = ((turns - before) * 1000) / (performance.now() - started);
  going = false;
  await lanes;
  return perSecond;
}

/** The lines of one real turn, from its turn.start to its agent.idle. */
async function linesOfATurn(folder: string): Promise<string[]> {
  const transcripts = join(folder, "transcripts");
  const host = await openHost({ transcripts, agents: { it: { thread: WORKER } } });
  await turn(await host.spawn("it"), "1 0");
  await host.close();
  const records = readFileSync(join(transcripts, readdirSync(transcripts)[0] ?? ""), "utf8").trim();
  const lines = records.split("\n").flatMap((record): string[] => JSON.parse(record).line ?? []);
  return lines.filter((line) => /"type":"(turn\.|message\.|agent\.idle)/.test(line));
}

function bareRate(lanes: number): Promise<number> {
  return withServer(async ({ url }, folder) => {
    const lines = join(folder, "lines.json");
    writeFileSync(lines, JSON.stringify(await linesOfATurn(folder)));
    const node = spawn(process.execPath, [BARE, "node", url, lines], { stdio: ["ignore", "pipe", "inherit"] });
    try {
      await once(node.stdout, "data");
      const args = [BARE, "host", url, lines, String(lanes), String(MEASURE_MS)];
      return Number((await promisify(execFile)(process.execPath, args)).stdout);
    } finally {
      await end(node);
    }
  });
}

/** The two take turns, so that a change in the machine's speed reaches both. */
async function compare(
  what: string,
  target: number | undefined,
  sides: Record<string, () => Promise<number>>,
): Promise<Row[]> {
  const runs = Object.entries(sides).map(([name, run]) => ({ name, run, rates: [] as number[] }));
  for (let repeat = 0; repeat < REPEATS; repeat++) for (const { run, rates } of runs) rates.push(await run());
  const [base, ours] = runs.map(({ rates }) => rates);
  const ratios = (ours ?? []).map((each, index) => each / (base?.[index] ?? Number.NaN));
  return [
    ...runs.map(({ name, rates }) => plain(`${what}, ${name}: turns/s`, rates)),
    {
      what: `${what}: the ratio`,
      measured: spread(ratios, 2),
      target: target === undefined ? "none" : `${target} at least`,
      met: ratios.every((ratio) => ratio >= (target ?? 0)),
    },
  ];
}

function plain(what: string, values: number[]): Row {
  return { what, measured: spread(values, 0), target: "none", met: true };
}

export async function benchFleetRate(): Promise<Row[]> {
  const against = (slots: number): Record<string, () => Promise<number>> => ({
    "bare JetStream": () => bareRate(slots),
    "on a node": () => withFleet({ nodes: 1, slots }, (rig) => rate(rig, "1 0")),
  });
  return [
    ...(await compare("32 agents", 0.5, against(32))),
    ...(await compare("1 agent", undefined, against(1))),
    ...(await compare("32 agents without a fleet", undefined, {
      "bare JetStream": () => bareRate(32),
      "on the host's machine": () => localRate(32),
    })),
  ];
}

/** The rate of the same workers with no NATS between them and their host, which no fleet on these cores can pass. */
async function localRate(lanes: number): Promise<number> {
  const host = await openHost({ agents: { it: { thread: WORKER } }, limits: { maxRunning: lanes } });
  try {
    const agents = await Promise.all(Array.from({ length: lanes }, () => host.spawn("it")));
    await Promise.all(agents.map((agent) => turn(agent, "1 0")));
    return await rate({ agents, serverPid: undefined }, "1 0");
  } finally {
    await host.close();
  }
}

export function benchFleetNodes(): Promise<Row[]> {
  const on = (nodes: number) => (): Promise<number> =>
    withFleet({ nodes, slots: 8, durable: true, subprocess: true }, (rig) => rate(rig, "1 200", 2 * MEASURE_MS));
  return compare("Workers that sleep 200 ms, 8 slots a node", 3.5, { "1 node": on(1), "4 nodes": on(4) });
}

/** The CPU time of the host and of the server, for a message and for a turn, with a state directory. */
export async function benchFleetCost(): Promise<Row[]> {
  const costs = new Map<string, number[]>();
  const measure = async (
    what: string,
    { agents, serverPid }: Rig,
    each: number,
    work: (agent: Agent) => Promise<void>,
  ) => {
    const before = { host: cpuOf(process.pid), server: cpuOf(serverPid) };
    await Promise.all(agents.map(work));
    const after = { host: cpuOf(process.pid), server: cpuOf(serverPid) };
    for (const who of ["host", "server"] as const) {
      const name = `CPU of the ${who} for ${what}: µs`;
      costs.set(name, [...(costs.get(name) ?? []), (after[who] - before[who]) / (each * agents.length)]);
    }
  };
  await withFleet({ nodes: 1, slots: 32, durable: true }, async (rig) => {
    await rate(rig, "3 1", 0);
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      await measure("a streamed message", rig, 200, (agent) => turn(agent, "200 20"));
      await measure("a turn of five messages", rig, 20, async (agent) => {
        for (let turns = 0; turns < 20; turns++) await turn(agent, "1 0");
      });
    }
  });
  return [...costs].map(([what, values]) => plain(what, values));
}

function cpuOf(pid: number | undefined): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 13);
  return (Number(user) + Number(system)) * TICK_US;
}
