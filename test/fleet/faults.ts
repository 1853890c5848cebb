import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "@turnwire/runtime";
import { inspectFleet } from "@turnwire/runtime/nats";
import { World } from "../../packages/runtime/test/simulation/world.js";
import { Load, type LoadReport, NOTING_WORKER } from "../host/load.js";
import { pidsWith } from "../host/processes.js";
import { Cable } from "./cable.js";
import { Member } from "./member.js";
import { type Server, startCluster } from "./servers.js";

const AGENTS = ["stdio-1", "stdio-2", "stdio-3", "stdio-4", "inbox-1", "inbox-2"];
export const KINDS = ["kill-node", "cut-node", "kill-host", "kill-server", "freeze-node", "drain-node"] as const;

type Kind = (typeof KINDS)[number];

/** What to do to the fleet. */
export interface Trial {
  count: number;
  seed: number;
  leaseMs: number;
  /** Each round has each of these once, in a random order. */
  kinds: readonly Kind[];
  /** How many faults in a hundred have a second one, of the host or a node, in the middle of them. */
  overlap: number;
  /** The workers list `resume`, and every prompt must succeed. */
  resumable?: boolean;
  say?(text: string): void;
}

/** What a trial did. Everything under `faults` must be 0. */
export interface FleetReport extends LoadReport {
  injected: Partial<Record<Kind, number>>;
  /** Messages that reached the host from a node that it had fenced, and that it dropped. */
  lateMessages: number;
  faults: LoadReport["faults"] & Record<"fencedEvents" | "staleStates" | "processesLeft", number>;
}

/** Three servers, three nodes of three slots, a host and six busy agents, each in processes of their own. */
export async function breakFleet(folder: string, trial: Trial): Promise<FleetReport> {
  const { leaseMs, resumable = false, say = () => {} } = trial;
  const dice = new World(trial.seed);
  const servers = await startCluster(folder);
  const urls = servers.map(({ url }) => url);
  const config = join(folder, "turnwire.config.json");
  const env = { EPOCH: "{epoch}", RESUMABLE: String(Number(resumable)) };
  const agent = { command: [process.execPath, NOTING_WORKER, folder, "{agent_id}"], env };
  writeFileSync(
    config,
    JSON.stringify({
      stateDir: "state",
      nats: { servers: urls, leaseMs },
      agents: { stdio: agent, inbox: { ...agent, transport: "inbox" } },
      limits: { maxRunning: 6, maxRestarts: 1000, backoffMs: 1 },
    }),
  );
  const host = new Member(["serve", "--config", config]);
  const nodes: { cable: Cable; member: Member }[] = [];
  let load: Load | undefined;

  /** From well within a lease to well past it. */
  const aWhile = (): Promise<void> => sleep(leaseMs * (dice.chance(70) ? 1.5 : dice.below(100) / 100));
  const restart = async (member: Member, signal: NodeJS.Signals, pause: () => Promise<void>): Promise<void> => {
    await member.end(signal);
    await pause();
    member.start();
  };
  const aMoment = (): Promise<void> => sleep(dice.below(500));
  const FAULTS: Record<Kind, (node: (typeof nodes)[number]) => Promise<void>> = {
    "kill-node": ({ member }) => restart(member, "SIGKILL", aWhile),
    "drain-node": ({ member }) => restart(member, "SIGTERM", aMoment),
    "kill-host": () => restart(host, "SIGKILL", dice.chance(30) ? aWhile : aMoment),
    async "cut-node"({ cable }) {
      cable.cut();
      await aWhile();
      cable.reconnect();
    },
    async "freeze-node"({ member }) {
      member.child?.kill("SIGSTOP");
      await aWhile();
      member.child?.kill("SIGCONT");
    },
    async "kill-server"() {
      const server = dice.pick(servers) as Server;
      await server.kill();
      await aWhile();
      await server.start();
      await untilWhole(urls);
    },
  };

  try {
    await host.logged(/^Serving/);
    for (const name of ["a", "b", "c"]) {
      const cable = await Cable.to(servers.map(({ port }) => port));
      const flags = ["--config", config, "--nats", cable.urls.join(), "--name", name, "--slots", "3"];
      nodes.push({ cable, member: new Member(["node", ...flags]) });
    }
    await Promise.all(nodes.map(({ member }) => member.logged(/^Joined/)));
    load = new Load(folder, AGENTS, resumable, () => {
      if (host.child?.exitCode) throw new Error(`The host exited by itself, with ${host.child.exitCode}.`);
    });
    const injected: FleetReport["injected"] = {};
    const round: Kind[] = [];
    for (let done = 0; done < trial.count && !load.hasFailed; done++) {
      await load.advance(3);
      if (round.length === 0) round.push(...trial.kinds);
      const [kind = "kill-host"] = round.splice(dice.below(round.length), 1);
      const agents = await load.persist((client) => client.list());
      const busy = ["a", "b", "c"].indexOf(dice.pick(agents)?.node ?? "a");
      const inject = (each: Kind, index: number): Promise<void> => {
        injected[each] = (injected[each] ?? 0) + 1;
        say(`${new Date().toISOString()} ${done + 1}: ${each}, after ${load?.seen.size} outcomes`);
        return FAULTS[each](nodes[index % nodes.length] as (typeof nodes)[number]);
      };
      const second = kind === "kill-host" || dice.chance(50) ? "kill-node" : "kill-host";
      await Promise.all([
        inject(kind, busy),
        dice.chance(trial.overlap) && aMoment().then(() => inject(second, busy + 1)),
      ]);
    }
    await load.advance(1);
    const report = await load.finish();
    const { seen } = load;
    const fencedEvents = await load.persist(countFencedEvents);
    const staleStates = AGENTS.reduce((sum, id) => sum + countStaleStates(join(folder, `${id}.states`), seen), 0);
    await host.end("SIGTERM");
    const processesLeft = pidsWith(`${NOTING_WORKER}\0${folder}`).length;
    const lateMessages = host.log.filter(({ fenced }) => fenced !== undefined).length;
    const faults = { ...report.faults, fencedEvents, staleStates, processesLeft };
    return { injected, lateMessages, ...report, faults };
  } finally {
    load?.stop();
    const members = [host, ...nodes.map(({ member }) => member)];
    await Promise.all(members.map((member) => member.end()));
    for (const { cable } of nodes) cable.close();
    await Promise.all(servers.map((server) => server.kill()));
    for (const [index, { log }] of members.entries()) {
      writeFileSync(join(folder, `member-${index}.txt`), log.map((entry) => JSON.stringify(entry)).join("\n"));
    }
    for (const [index, { log }] of servers.entries()) writeFileSync(join(folder, `server-${index}.txt`), log);
  }
}

/** A second server must not die before the first has caught up: no cluster of three survives that. */
async function untilWhole(servers: string[]): Promise<void> {
  for (let tries = 0; tries < 120; tries++) {
    const status = await inspectFleet({ servers }).catch(() => undefined);
    if (status?.streams.every(({ current }) => current === servers.length)) return;
    await sleep(500);
  }
}

/** Events in the host's log that came from a worker after its end, or belong to a turn that had its outcome. */
async function countFencedEvents(host: Host): Promise<number> {
  const agents = new Map<string, { epoch: number; alive: boolean }>();
  const ended = new Set<string>();
  let count = 0;
  for await (const event of host.events({ follow: false })) {
    const agent = agents.get(event.agentId) ?? { epoch: 0, alive: false };
    agents.set(event.agentId, agent);
    if (event.type === "process" && event.state !== "pending") {
      if (!agent.alive && event.state === "starting") agent.epoch++;
      agent.alive = event.state !== "exited" && event.state !== "killed";
    } else if (event.type === "stderr") {
      const epochs = [...event.text.matchAll(/^epoch (\d+)\n/gm)].map(([, epoch]) => Number(epoch));
      count += epochs.filter((epoch) => !agent.alive || epoch !== agent.epoch).length;
    } else if (event.type === "turn.ended") {
      ended.add(event.commandId);
    } else if (event.type === "output" || event.type === "turn.started") {
      count += Number(!agent.alive || ended.has(event.commandId));
    }
  }
  return count;
}

/** Turns that began with a state from before the last turn that had succeeded. */
function countStaleStates(file: string, outcomes: Load["seen"]): number {
  const numberOf = (commandId = ""): number => Number(commandId.split("/")[1] ?? -1);
  let succeeded = -1;
  let count = 0;
  for (const line of readFileSync(file, "utf8").split("\n").filter(Boolean)) {
    const [commandId = "", state] = line.split(" ");
    // A turn that is resumed begins again, with the state from before it.
    count += Number(numberOf(state) < succeeded && numberOf(commandId) !== succeeded);
    if (outcomes.get(commandId)?.status === "succeeded") succeeded = numberOf(commandId);
  }
  return count;
}
