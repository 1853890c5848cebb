import { type ChildProcess, spawn } from "node:child_process";
import { once, setMaxListeners } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connectHost, type Host, HostError, type HostOptions, type Outcome } from "@turnwire/runtime";
import { World } from "../../packages/runtime/test/simulation/world.js";
import { pidsWith } from "./processes.js";

const HOST = fileURLToPath(new URL("crash-host.mjs", import.meta.url));
const WORKER = fileURLToPath(new URL("crash-worker.mjs", import.meta.url));
const AGENTS = ["stdio-1", "stdio-2", "stdio-3", "inbox-1", "inbox-2", "inbox-3"];
/** Each agent's sender stays this many prompts ahead of the outcomes. */
const AHEAD = 4;

/** What a run of kills did. Everything under `faults` must be 0. */
export interface CrashReport {
  kills: { host: number; worker: number };
  accepted: number;
  outcomes: Record<string, number>;
  faults: Record<
    "withoutOutcome" | "startedTwice" | "outOfOrder" | "wrongOutcome" | "secondWorkers" | "processesLeft",
    number
  >;
}

/** Keeps six agents busy on five slots, and sends SIGKILL to the host or a worker at random moments. */
export async function crashUnderLoad(
  folder: string,
  kills: number,
  seed: number,
  transcripts?: string,
): Promise<CrashReport> {
  const dice = new World(seed);
  const stateDir = join(folder, "state");
  const command = [process.execPath, WORKER, folder, "{agent_id}"];
  const options: HostOptions = {
    stateDir,
    transcripts,
    agents: { stdio: { command }, inbox: { command, transport: "inbox" } },
    limits: { maxRunning: 5, maxWorkers: 6, maxRestarts: 1000, backoffMs: 1 },
  };
  const startHost = (): ChildProcess =>
    spawn(process.execPath, [HOST, JSON.stringify(options)], { stdio: ["ignore", "ignore", "inherit"] });
  let hostProcess = startHost();
  let client: Promise<Host> | undefined;
  let done = false;

  /** Repeats the call through every change of host. */
  const persist = async <Value>(call: (host: Host) => Promise<Value>): Promise<Value> => {
    for (;;) {
      client ??= connectHost({ stateDir });
      const used = client;
      try {
        return await call(await used);
      } catch (error) {
        if (!(error instanceof HostError && ["no_host", "host_closed"].includes(error.code))) throw error;
        if (hostProcess.exitCode !== null) throw new Error(`The host exited by itself, with ${hostProcess.exitCode}.`);
        if (client === used) client = undefined;
        await sleep(10);
      }
    }
  };
  const agentOf = async (host: Host, id: string) => (await host.get(id)) ?? host.spawn(id.slice(0, -2), { id });
  const outcomeOf = (id: string, commandId: string, signal?: AbortSignal): Promise<Outcome> =>
    persist(async (host) => (await agentOf(host, id)).turn(commandId).wait({ signal }));

  const seen = new Map<string, Outcome>();
  const sendAll = async (id: string): Promise<string[]> => {
    const accepted: string[] = [];
    while (!done) {
      const commandId = `${id}/${accepted.length}`;
      await persist(async (host) => (await agentOf(host, id)).send(promptOf(commandId), { commandId }));
      accepted.push(commandId);
      const behind = accepted.at(-AHEAD);
      const outcome = behind && (await outcomeOf(id, behind, giveUp.signal).catch(() => undefined));
      if (outcome) seen.set(behind, outcome);
    }
    return accepted;
  };
  const giveUp = new AbortController();
  setMaxListeners(0, giveUp.signal);
  const report: CrashReport = {
    kills: { host: 0, worker: 0 },
    accepted: 0,
    outcomes: {},
    faults: { withoutOutcome: 0, startedTwice: 0, outOfOrder: 0, wrongOutcome: 0, secondWorkers: 0, processesLeft: 0 },
  };

  try {
    const senders = Promise.all(AGENTS.map(sendAll));
    senders.catch(() => giveUp.abort());
    for (
      let outcomes = 0;
      report.kills.host + report.kills.worker < kills && !giveUp.signal.aborted;
      outcomes = seen.size
    ) {
      // Most kills wait for work to be flowing again. The rest land in a start-up or a recovery.
      if (dice.chance(75)) await progress(() => seen.size >= outcomes + AGENTS.length);
      await sleep(dice.below(120));
      const worker = dice.pick(pidsWith(`${WORKER}\0${folder}`));
      if (worker !== undefined && dice.chance(50)) {
        report.kills.worker += Number(sigkill(worker));
      } else {
        const killed = hostProcess;
        killed.kill("SIGKILL");
        if (killed.exitCode === null && killed.signalCode === null) await once(killed, "exit");
        hostProcess = startHost();
        report.kills.host++;
      }
    }
    done = true;
    const patience = setTimeout(() => giveUp.abort(), 120_000);
    for (const [index, accepted] of (await senders).entries()) {
      const id = AGENTS[index] ?? "";
      const outcomes = await Promise.all(
        accepted.map((commandId) => outcomeOf(id, commandId, giveUp.signal).catch(() => undefined)),
      );
      audit(report, accepted, outcomes, seen, join(folder, `${id}.log`));
    }
    clearTimeout(patience);
    hostProcess.kill("SIGTERM");
    await once(hostProcess, "exit");
    report.faults.processesLeft = pidsWith(folder).length;
    return report;
  } finally {
    done = true;
    for (const pid of [...pidsWith(`${WORKER}\0${folder}`), ...pidsWith(`${HOST}\0${JSON.stringify(options)}`)])
      sigkill(pid);
  }
}

function audit(
  report: CrashReport,
  accepted: string[],
  outcomes: (Outcome | undefined)[],
  seen: Map<string, Outcome>,
  log: string,
): void {
  const { faults } = report;
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : [];
  const started = lines.filter((line) => line !== "second-worker");
  const once = new Set(started);
  const place = new Map(accepted.map((commandId, index) => [commandId, index]));
  report.accepted += accepted.length;
  faults.secondWorkers += lines.length - started.length;
  faults.startedTwice += started.length - once.size;
  faults.outOfOrder += started.filter(
    (id, index) => !((place.get(id) ?? -1) >= (place.get(started[index - 1] ?? "") ?? 0)),
  ).length;
  for (const [index, commandId] of accepted.entries()) {
    const outcome = outcomes[index];
    if (outcome === undefined) {
      faults.withoutOutcome++;
      continue;
    }
    const kind = outcome.error?.code ?? outcome.status;
    const prompt = promptOf(commandId);
    const isTrue =
      kind === "succeeded"
        ? once.has(commandId) && outcome.output === prompt
        : kind === "worker_lost" && prompt.startsWith(outcome.output);
    const isSame = JSON.stringify(seen.get(commandId) ?? outcome) === JSON.stringify(outcome);
    faults.wrongOutcome += Number(!isTrue || !isSame);
    report.outcomes[kind] = (report.outcomes[kind] ?? 0) + 1;
  }
}

/** Gives up after a while, so that a host that is stuck shows as prompts without an outcome. */
async function progress(hasMoved: () => boolean): Promise<void> {
  for (let tries = 0; tries < 3000 && !hasMoved(); tries++) await sleep(10);
}

function sigkill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}

function promptOf(commandId: string): string {
  return `${commandId} one two three`;
}
