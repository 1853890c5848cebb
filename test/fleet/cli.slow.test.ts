import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { checkHost, formatReport } from "@turnwire/conformance";
import { connectHost } from "@turnwire/runtime";
import { describe, expect, onTestFinished, test } from "vitest";
import { project as sampleProject, samples } from "../docs/samples.js";
import { isAlive } from "../host/processes.js";
import { rawWorker, scratch, until } from "../host/support.js";
import { TURNWIRE, turnwire } from "../support/turnwire.js";
import { Member } from "./member.js";
import { SKIPPED, SUBPROCESS, sharedServer, WITHOUT_NATS } from "./support.js";

const server = sharedServer();
/** It lives on when its input ends, so only a signal can stop it. */
const STUBBORN = rawWorker(`ready(); setInterval(() => {}, 1000);`);

function project(nats = {}) {
  const cwd = scratch();
  const config = join(cwd, "turnwire.config.json");
  const agents = { it: SUBPROCESS, stubborn: STUBBORN };
  writeFileSync(config, JSON.stringify({ nats: { ...server.nats(), ...nats }, agents, limits: { graceMs: 100 } }));
  const start = (command, ...flags) => {
    const member = new Member([command, "--config", config, ...flags]);
    onTestFinished(() => member.end());
    return member;
  };
  return { cwd, start, run: (...args) => turnwire(args, { cwd }) };
}

async function serving(cwd, start) {
  const [serve, node] = [start("serve"), start("node", "--name", "n1", "--drain", "200ms")];
  await Promise.all([serve.logged(/^Serving/), node.logged(/^Joined/)]);
  const host = await connectHost({ stateDir: join(cwd, ".turnwire") });
  onTestFinished(() => host.close());
  return { serve, node, host };
}

test("a node without a server or an agent says what it needs", async () => {
  const cwd = scratch();
  const [bare, idle] = await Promise.all([
    turnwire(["node"], { cwd }),
    turnwire(["node", "--nats", "127.0.0.1:1"], { cwd }),
  ]);
  expect(bare).toMatchObject({ status: 2, stderr: expect.stringContaining("Give --nats URL") });
  expect(idle).toMatchObject({ status: 2, stderr: expect.stringContaining("runs only its own agents") });
});

describe.skipIf(WITHOUT_NATS)(`the command line ${SKIPPED}`, () => {
  test("runs a prompt on a node, shows where, checks the fleet, and drains on SIGTERM", async () => {
    const { cwd, start, run } = project();
    const { serve, node, host } = await serving(cwd, start);
    expect(await run("run", "--id", "a", "it", "hello")).toMatchObject({ status: 0, stdout: "hello\n" });
    const [ps, doctor] = await Promise.all([run("ps"), run("doctor")]);
    expect(ps.stdout).toMatch(/NODE.*\na .* alive \(pid \d+\) .* n1 /);
    expect(doctor).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/ok +node n1 .*\n(.*\n)*ok +agent it +On: n1/),
    });

    const agent = await host.get("a");
    const turn = await agent.send("hold");
    await until(agent, { type: "output", commandId: turn.commandId });
    await node.end("SIGTERM");
    expect([node.child.exitCode, (await turn.result).error.code]).toEqual([0, "worker_lost"]);
    expect(await run("doctor")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/PROBLEM +agent it +No node/),
    });
    await serve.end("SIGTERM");
    expect(serve.child.exitCode).toBe(0);
  });

  test("with no host running, ps shows the node, and stop reaches the worker", async () => {
    const { cwd, start, run } = project();
    const { serve, host } = await serving(cwd, start);
    const agent = await host.spawn("it", { id: "a" });
    await until(agent, { type: "process", state: "alive" });
    const { pid } = await agent.info();
    await serve.end();
    expect((await run("ps")).stdout).toMatch(/\na .* detached .* n1 /);
    expect([(await run("send", "a", "later")).status, isAlive(pid)]).toEqual([0, true]);
    expect([(await run("stop", "a")).status, isAlive(pid)]).toEqual([0, false]);
  });

  test.each(["SIGKILL", "SIGSTOP"])(
    "after %s of a node, its worker is gone before the host gives it up",
    async (signal) => {
      const { cwd, start } = project({ leaseMs: "2s" });
      const { node, host } = await serving(cwd, start);
      const agent = await host.spawn("stubborn");
      await until(agent, { type: "process", state: "alive" });
      const { pid } = await agent.info();
      node.child.kill(signal);
      await until(agent, (event) => event.type === "process" && event.error?.code === "worker_lost");
      expect(isAlive(pid)).toBe(false);
    },
  );

  test("the guide's config and program work as they are printed", async () => {
    const cwd = sampleProject();
    const sample = (language) => samples("docs/fleet.md", language)[0].replace("nats://127.0.0.1:4222", server.url);
    expect(sample("jsonc") + sample("js")).not.toContain(":4222");
    writeFileSync(join(cwd, "sample.js"), sample("js"));
    const { stdout } = await promisify(execFile)(process.execPath, ["sample.js"], { cwd });
    expect(`${stdout}`).toBe(/\/\/ (REVIEW.*\n)/.exec(sample("js"))[1]);
    writeFileSync(join(cwd, "turnwire.config.json"), sample("jsonc"));
    const node = new Member(["node", "--config", join(cwd, "turnwire.config.json")]);
    onTestFinished(() => node.end());
    await node.logged(/^Joined/);
    expect(await turnwire(["run", "reviewer", "Review the diff"], { cwd })).toMatchObject({
      stdout: "REVIEW THE DIFF \n",
    });
  });

  test("the reference host passes the kit with its workers on a node", async () => {
    const command = [...TURNWIRE, "reference", "host", "--nats", server.url];
    const only = ["delivery:*", "recovery:*", "stop:origin", "stop:escalates", "stop:session-scoped"];
    const report = await checkHost({ command, seed: 1, runs: 0, strict: true, transport: "stdio", only });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });
});
