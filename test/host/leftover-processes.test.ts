import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fleetHost, SKIPPED, sharedServer, WITHOUT_NATS } from "../fleet/support.js";
import { ROOT, TURNWIRE } from "../support/turnwire.js";
import { startDaemon } from "./daemon-worker.mjs";
import { isAlive } from "./processes.js";
import { answer, childHost, lone, scratch, testHost } from "./support.js";

const WORKER = `${ROOT}test/host/daemon-worker.mjs`;
const SUBPROCESS = { command: [process.execPath, WORKER] };
const THREAD = { thread: WORKER };
const server = sharedServer();

async function daemonOf(agent) {
  const pid = Number((await answer(agent, "start")).output);
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
  await expect.poll(() => isAlive(pid)).toBe(true);
  return pid;
}

test.each([
  ["a subprocess", SUBPROCESS],
  ["a thread", THREAD],
  ["a factory's handler", { factory: (context) => () => startDaemon(context.env) }],
])("a daemon of %s ends when its agent stops, and another agent's stays", async (_, it) => {
  const host = await testHost({ agents: { it } });
  const agents = [await host.spawn("it"), await host.spawn("it")];
  const pids = await Promise.all(agents.map(daemonOf));
  await agents[0].stop();
  expect(pids.map(isAlive)).toEqual([false, true]);
});

test.for([
  ["a subprocess", SUBPROCESS, false],
  ["a thread", THREAD, false],
  [`a subprocess on a node ${SKIPPED}`, SUBPROCESS, true],
])("a daemon of %s has ended when the death of its worker is reported", async ([, it, onFleet], { skip }) => {
  skip(onFleet && WITHOUT_NATS);
  const options = { agents: { it }, faulty: true };
  const host = onFleet ? (await fleetHost(server.nats(), options, [{}])).host : await testHost(options);
  const agent = await host.spawn("it");
  const pid = await daemonOf(agent);
  expect([(await answer(agent, "die")).error.code, isAlive(pid)]).toEqual(["worker_lost", false]);
});

test("a daemon of a bridge's command ends when the bridge is killed", async () => {
  const script = "setsid sleep 600 >/dev/null 2>&1 & echo $!; wait";
  const agent = await lone({ command: [...TURNWIRE, "worker", "exec", "--", "sh", "-c", script] }, { faulty: true });
  const turn = await agent.send("start");
  for await (const event of agent.events()) if (event.type === "output") break;
  process.kill((await agent.info()).pid, "SIGKILL");
  const pid = Number((await turn.result).output);
  expect([pid > 1, isAlive(pid)]).toEqual([true, false]);
});

test("when a host is killed, a subprocess ends its own daemon, and the next host ends that of a thread", async () => {
  const options = { stateDir: join(scratch(), "state"), agents: { subprocess: SUBPROCESS, thread: THREAD } };
  const first = await childHost(options);
  const pids = await Promise.all(["subprocess", "thread"].map(async (name) => daemonOf(await first.host.spawn(name))));
  await first.end("SIGKILL");
  await expect.poll(() => pids.map(isAlive), { timeout: 20_000 }).toEqual([false, true]);
  await (await testHost({ ...options, transcripts: undefined })).close();
  expect(pids.map(isAlive)).toEqual([false, false]);
});
