import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { HostOptions } from "@turnwire/runtime";
import { World } from "../../packages/runtime/test/simulation/world.js";
import { hasPython, PYTHON, SDK_ENV } from "../python/support.js";
import { Load, type LoadReport, NOTING_WORKER as WORKER } from "./load.js";
import { pidsWith } from "./processes.js";

const HOST = fileURLToPath(new URL("crash-host.mjs", import.meta.url));
const PYTHON_WORKER = fileURLToPath(new URL("crash-worker.py", import.meta.url));
const AGENTS = ["stdio-1", "stdio-2", "stdio-3", "inbox-1", "inbox-2", "inbox-3"];

/** What a run of kills did. Everything under `faults` must be 0. */
export interface CrashReport extends LoadReport {
  kills: { host: number; worker: number };
  faults: LoadReport["faults"] & { processesLeft: number };
}

/**
 * Keeps six agents busy on five slots, and sends SIGKILL to the host or a worker at random moments. With `resumable`,
 * every worker is on the default transport, and every prompt must succeed. If there is a Python, two of the agents
 * are on the Python SDK.
 */
export async function crashUnderLoad(
  folder: string,
  kills: number,
  seed: number,
  { transcripts, resumable = false }: { transcripts?: string; resumable?: boolean } = {},
): Promise<CrashReport> {
  const dice = new World(seed);
  const stateDir = join(folder, "state");
  const command = [process.execPath, WORKER, folder, "{agent_id}"];
  const python = [PYTHON, PYTHON_WORKER, folder, "{agent_id}"];
  const env = { RESUMABLE: String(Number(resumable)) };
  const workers = (): number[] => [WORKER, PYTHON_WORKER].flatMap((file) => pidsWith(`${file}\0${folder}`));
  const options: HostOptions = {
    stateDir,
    transcripts,
    agents: {
      stdio: { command, env },
      inbox: { command, transport: "inbox" },
      pystdio: { command: python, env: { ...env, ...SDK_ENV } },
      pyinbox: { command: python, env: SDK_ENV, transport: "inbox" },
    },
    limits: { maxRunning: 5, maxWorkers: 6, maxRestarts: 1000, backoffMs: 1 },
  };
  const startHost = (): ChildProcess =>
    spawn(process.execPath, [HOST, JSON.stringify(options)], { stdio: ["ignore", "ignore", "inherit"] });
  let hostProcess = startHost();
  const prefix = hasPython() ? "py" : "";
  const ids = (resumable ? AGENTS.map((_, index) => `stdio-${index + 1}`) : AGENTS).map((id, index) =>
    index % 3 === 2 ? prefix + id : id,
  );
  const load = new Load(folder, ids, resumable, () => {
    if (hostProcess.exitCode !== null) throw new Error(`The host exited by itself, with ${hostProcess.exitCode}.`);
  });
  const done = { host: 0, worker: 0 };

  try {
    while (done.host + done.worker < kills && !load.hasFailed) {
      // Most kills wait for work to be flowing again. The rest land in a start-up or a recovery.
      if (dice.chance(75)) await load.advance(1);
      await sleep(dice.below(120));
      const worker = dice.pick(workers());
      if (worker !== undefined && dice.chance(50)) {
        done.worker += Number(sigkill(worker));
      } else {
        const killed = hostProcess;
        killed.kill("SIGKILL");
        if (killed.exitCode === null && killed.signalCode === null) await once(killed, "exit");
        hostProcess = startHost();
        done.host++;
      }
    }
    const report = await load.finish();
    hostProcess.kill("SIGTERM");
    await once(hostProcess, "exit");
    return { kills: done, ...report, faults: { ...report.faults, processesLeft: pidsWith(folder).length } };
  } finally {
    load.stop();
    for (const pid of [...workers(), ...pidsWith(`${HOST}\0${JSON.stringify(options)}`)]) sigkill(pid);
  }
}

function sigkill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
