// Readers that never read, and one that has much to read.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { HEARTBEAT_MS, startWithCompany } from "./company.js";
import { CAP_MB, type Rig } from "./rig.js";
import { peakMb } from "./vitals.js";

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const QUESTIONS = 20_000;

export async function deafClient(rig: Rig): Promise<string> {
  const company = await startWithCompany(rig);
  const agent = await rig.host.spawn("handler");
  await (await agent.send("repeat 450")).result;
  const { socket: address, key } = JSON.parse(readFileSync(join(rig.stateDir, "host.json"), "utf8"));
  const socket = connect(address).pause().unref();
  const question = (id: number): string => JSON.stringify({ id, method: "events", params: { agentId: agent.id } });
  const lines = [
    JSON.stringify({ id: 0, hello: 1, key }),
    ...Array.from({ length: QUESTIONS }, (_, id) => question(id + 1)),
  ];
  socket.on("error", () => {}).write(`${lines.join("\n")}\n`);
  await sleep(4 * HEARTBEAT_MS);
  await company.check();
  return `it asked for ${Math.round(QUESTIONS * 0.45)} MB`;
}

export async function deafListener(rig: Rig): Promise<string> {
  const company = await startWithCompany(rig);
  await rig.order({ do: "listen" });
  const events = rig.host.events({ follow: false, after: "now" });
  const agent = await rig.host.spawn("handler");
  const before = await rig.order({ do: "weigh" });
  for (let turn = 0; turn < 20; turn++)
    assert.equal((await (await agent.send("repeat 5000")).result).status, "succeeded");
  const grown = (await rig.order({ do: "weigh" })) - before;
  assert(grown < 10, `The host holds ${grown} MB more.`);
  let said = 0;
  for await (const event of events)
    if (event.type === "output" && event.agentId === agent.id) said += event.text.length;
  assert.equal(said, 100_000_000);
  await company.check();
  return `100 MB were logged, and the host held ${grown.toFixed(1)} MB more`;
}

export async function largeLog(rig: Rig): Promise<string> {
  const company = await startWithCompany(rig);
  const agent = await rig.host.spawn("handler");
  for (let turn = 0; turn < 60; turn++) await (await agent.send("blob 4000000")).result;
  let said = 0;
  for await (const event of agent.events({ follow: false })) if (event.type === "output") said += event.text.length;
  assert.equal(said, 240_000_000);
  await company.check();
  return "60 events of 4 MB were read back";
}

/** `run` is the host here, so its memory and its heartbeats are at stake. */
export async function deafStdout(rig: Rig): Promise<string> {
  const flags = ["--state-dir", join(rig.folder, "own"), "--limit", `heartbeatMs=${HEARTBEAT_MS}`];
  const program = path("../../packages/cli/bin/turnwire.js");
  const args = [program, "run", ...flags, "repeat 6000", "--", process.execPath, path("worker.js")];
  const run = rig.own(spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] }));
  assert(run.pid);
  const exited = once(run, "exit");
  await once(run.stdout, "readable");
  await sleep(5 * HEARTBEAT_MS);
  rig.peakMb = peakMb(run.pid);
  assert(run.exitCode === null && rig.peakMb < CAP_MB);
  assert.equal((await text(run.stdout)).length, 6_000_000);
  assert.deepEqual(await exited, [0, null]);
  return "all 6 MB came once it was read";
}
