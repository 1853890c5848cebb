import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { causeOf } from "@turnwire/conformance/internal";
import { invariants } from "@turnwire/runtime";
import { inspect, loadSqlite } from "@turnwire/runtime/internal";
import type { StateFlags } from "../base/flags.js";
import { setupOf } from "../config/host-options.js";
import { natsOf } from "../config/nats.js";
import { type LoadedConfig, readConfig } from "../config/read.js";
import { json } from "../output/json.js";
import { print, table } from "../output/text.js";
import { type Finding, fleetFindings } from "./fleet-findings.js";
import { connectIfRunning } from "./host-access.js";

const MARKS = { holds: "ok", violated: "PROBLEM", unknown: "unknown" };

export async function doctor(flags: StateFlags): Promise<void> {
  const checks: Finding[] = [];
  const check = async (id: string, look: () => string | Finding | Promise<string | Finding>): Promise<void> => {
    try {
      const found = await look();
      checks.push(typeof found === "string" ? { id, verdict: "holds", detail: found } : { ...found, id });
    } catch (error) {
      checks.push({ id, verdict: "violated", detail: (error as Error).message });
    }
  };
  const unknown = (detail: string): Finding => ({ id: "", verdict: "unknown", detail });

  let config: LoadedConfig = { file: undefined, folder: process.cwd() };
  await check("config", () => {
    config = readConfig(flags.config);
    return config.file ?? "There is none, and none is needed.";
  });
  const nats = natsOf(flags, config);
  const remote: string[] = [];
  for (const [name, agent] of Object.entries(config.agents ?? {})) {
    if (nats !== undefined && agent.module === undefined) remote.push(name);
    else await check(`agent ${name}`, () => locate(agent, config.folder));
  }
  if (nats !== undefined) {
    const failed = ({ message }: Error): Finding[] => [{ id: "nats", verdict: "violated", detail: message }];
    checks.push(...(await fleetFindings(nats, remote).catch(failed)));
  }
  const { stateDir } = setupOf(flags, config);
  await check("sqlite", () => loadSqlite() && "It loads.");
  await check("state directory", () =>
    existsSync(stateDir) ? checkDirectory(stateDir) : unknown(`${stateDir} is not there yet.`),
  );
  await check("store", async () => {
    const store = inspect(stateDir);
    const damage = store?.damage();
    await store?.close();
    if (damage !== undefined) throw new Error(`It is damaged: ${damage}. Restore the state directory from a backup.`);
    return store === undefined ? unknown("Nothing is stored yet.") : "All of it was read.";
  });
  let results = await invariants.evaluate();
  await check("host", async () => {
    const host = await connectIfRunning(stateDir);
    if (host === undefined) return unknown("None is running.");
    results = await host.checkInvariants().finally(() => host.close());
    return "It is running, and answers.";
  });

  const all: Finding[] = [...checks, ...results];
  const healthy = all.every(({ verdict }) => verdict !== "violated");
  const rows = all.map(({ id, verdict, detail = "" }) => [MARKS[verdict], id, detail]);
  await print(flags.format === "json" ? json({ healthy, checks, invariants: results }) : table(rows));
  process.exitCode = healthy ? 0 : 1;
}

function checkDirectory(stateDir: string): string {
  try {
    accessSync(stateDir, constants.R_OK | constants.W_OK);
  } catch (error) {
    throw new Error(`${stateDir} can't be written: ${causeOf(error)}.`);
  }
  const store = statSync(join(stateDir, "store.db"), { throwIfNoEntry: false });
  if (process.platform !== "win32" && store !== undefined && (store.mode & 0o077) !== 0) {
    throw new Error(`Other users can read the prompts in ${stateDir}. Fix it with chmod -R go= on that folder.`);
  }
  return stateDir;
}

/** Where the agent's program or module is. Nothing is started. */
function locate(agent: NonNullable<LoadedConfig["agents"]>[string], folder: string): string {
  const cwd = resolve(folder, agent.cwd ?? ".");
  if (!existsSync(cwd)) throw new Error(`Its working directory ${cwd} is not there.`);
  const name = agent.command?.[0] ?? agent.thread ?? agent.module ?? "";
  const searched = agent.command !== undefined && !/[\\/]/.test(name);
  const folders = searched ? (agent.env?.PATH ?? process.env.PATH ?? "").split(delimiter) : [cwd];
  const endings = process.platform === "win32" ? ["", ...(process.env.PATHEXT ?? "").split(";")] : [""];
  const candidates = folders.flatMap((each) => endings.map((ending) => resolve(cwd, each, name + ending)));
  const found = candidates.find((file) => existsSync(file) && statSync(file).isFile());
  if (found === undefined) throw new Error(`${name} is not ${searched ? "on PATH" : `in ${cwd}`}.`);
  if (agent.command !== undefined) accessSync(found, constants.X_OK);
  return found;
}
