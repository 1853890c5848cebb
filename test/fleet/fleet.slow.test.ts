import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { openHost } from "@turnwire/runtime";
import { inspectFleet, natsFleet, startNode } from "@turnwire/runtime/nats";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isAlive } from "../host/processes.js";
import { answer, logOf, scratch, sdkWorker, testHost, until } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import {
  cableTo,
  fleetHost,
  listeningLogger,
  SKIPPED,
  SUBPROCESS,
  sharedServer,
  testNode,
  WITHOUT_NATS,
} from "./support.js";

const server = sharedServer();
const agents = { it: SUBPROCESS };
const LEASE_MS = 2000;
const durable = () => join(scratch(), "state");

async function hold(agent) {
  const turn = await agent.send("hold");
  await until(agent, { type: "output", commandId: turn.commandId });
  return turn;
}

async function managerOf(url) {
  const nc = await connect({ servers: url });
  onTestFinished(() => nc.close());
  return jetstreamManager(nc);
}

/** An agent on the node `a`, whose cable can be cut, and a second node that is free. */
async function onACable(options = {}) {
  const nats = server.nats();
  const cable = await cableTo(server.port);
  const logger = listeningLogger();
  const setup = { agents, stateDir: durable(), leaseMs: LEASE_MS, logger, faulty: true, ...options };
  const { host, nodes } = await fleetHost(nats, setup, [{ name: "a", servers: cable.urls }]);
  const agent = await host.spawn("it", { id: "it" });
  await until(agent, { type: "process", state: "alive" });
  await testNode(nats, setup.agents, { name: "b" });
  onTestFinished(() => host.close());
  return { nats, cable, logger, host, agent, node: nodes[0], setup };
}

describe.skipIf(WITHOUT_NATS)(`placement ${SKIPPED}`, () => {
  test("agents spread over the nodes that define them, and a handler stays with the host", async () => {
    const nats = server.nats();
    const all = { it: SUBPROCESS, rare: SUBPROCESS, own: { handler: () => String(process.pid) } };
    const nodes = [
      { name: "a", slots: 1, agents },
      { name: "b", slots: 1, agents },
      { name: "c", agents: { rare: SUBPROCESS } },
    ];
    const { host } = await fleetHost(nats, { agents: all }, nodes);
    const places = ["it", "it", "rare", "own"].map(async (name) => {
      const agent = await host.spawn(name);
      await answer(agent, "hi");
      return agent;
    });
    const infos = await Promise.all((await Promise.all(places)).map((agent) => agent.info()));
    expect(infos.map(({ name, node }) => `${name} ${node}`).sort()).toEqual([
      "it a",
      "it b",
      "own undefined",
      "rare c",
    ]);
    expect(infos.filter(({ pid }) => pid && isAlive(pid))).toHaveLength(3);
  });

  test("on a full fleet a prompt waits past readyMs, and an idle worker makes room", async () => {
    const limits = { readyMs: 3000 };
    const { host } = await fleetHost(server.nats(), { agents, limits }, [{ slots: 1 }]);
    const first = await host.spawn("it");
    const held = await hold(first);
    const second = await host.spawn("it");
    const waiting = await second.send("next");
    await expect(waiting.wait({ signal: AbortSignal.timeout(3500) })).rejects.toThrow();
    await held.cancel();
    expect(await waiting.result).toMatchObject({ status: "succeeded" });
    expect(await first.info()).toMatchObject({ process: "exited", origin: undefined, error: undefined });
    expect(await second.info()).toMatchObject({ epoch: 1 });
  });

  test("an agent that waits for a slot is stopped at once", async () => {
    const { host } = await fleetHost(server.nats(), { agents, limits: { graceMs: 3_600_000 } }, []);
    const agent = await host.spawn("it");
    const turn = await agent.send("hi");
    await agent.stop();
    expect(await turn.result).toMatchObject({ status: "canceled", origin: "targeted" });
  });

  test("an agent that no node defines fails after readyMs, and the error names the nodes", async () => {
    const all = { ...agents, other: { ...SUBPROCESS, limits: { readyMs: 500 } } };
    const { host } = await fleetHost(server.nats(), { agents: all }, [{ name: "a", agents }]);
    expect((await answer(await host.spawn("other"), "hi")).error).toEqual({
      code: "start_failed",
      message: expect.stringMatching(/No node .* defined "other" within 500 ms \(readyMs\)\. Add it .*: a\.$/),
    });
  });

  test("a node runs its own command, whatever the host's definition says", async () => {
    const theirs = { it: { command: ["no-such-program"], cwd: "/nowhere", env: { WHO: "host" } } };
    const ours = { it: sdkWorker("() => process.env.WHO", { env: { WHO: "node {agent_id}" } }) };
    const { host } = await fleetHost(server.nats(), { agents: theirs }, [{ agents: ours }]);
    expect(await answer(await host.spawn("it", { id: "x" }), "hi")).toMatchObject({ output: "node x" });
  });

  test("what can't move is refused: a bare command, cwd, env, secrets and a handler on a node", async () => {
    const nats = server.nats();
    const { host } = await fleetHost(nats, { agents, secrets: () => ({ KEY: "sk-123456" }) }, []);
    const refused = (text) => ({ code: "invalid_argument", message: expect.stringContaining(text) });
    await expect(host.spawn(SUBPROCESS)).rejects.toMatchObject(refused("only the agents of its own config"));
    await expect(host.spawn("it", { cwd: "/tmp" })).rejects.toMatchObject(refused("cwd"));
    await expect(host.spawn("it", { env: { A: "b" } })).rejects.toMatchObject(refused("env"));
    expect(await host.list()).toEqual([]);
    expect((await answer(await host.spawn("it"), "hi")).error.message).toMatch(/secrets.*passEnv/);
    await expect(startNode({ ...nats, agents: { it: { handler() {} } } })).rejects.toMatchObject(refused("handler"));
  });
});

describe.skipIf(WITHOUT_NATS)(`what travels ${SKIPPED}`, () => {
  test("no id reaches a subject, and none of a node's secrets a stream", async () => {
    process.env.TW_NODE_KEY = "sk-on-the-node";
    const nats = server.nats();
    const source = `() => { console.error(process.env.TW_NODE_KEY); return String(process.env.TW_NODE_KEY.length); }`;
    const odd = "evil.> *";
    const { host } = await fleetHost(nats, { agents: { [odd]: sdkWorker(source, { passEnv: ["TW_NODE_KEY"] }) } });
    const agent = await host.spawn(odd, { id: odd, session: odd });
    expect(await answer(agent, "hi", { commandId: odd })).toMatchObject({ output: "14" });
    expect(await until(agent, { type: "stderr" })).toMatchObject({ text: "[secret:TW_NODE_KEY]\n" });
    const { streams } = await managerOf(server.url);
    const stored = [];
    for (const { name } of (await inspectFleet(nats)).streams) {
      const { state } = await streams.info(name);
      for (let seq = 1; seq <= state.last_seq; seq++) stored.push(await streams.getMessage(name, { seq }));
    }
    const messages = stored.filter(Boolean);
    expect(messages.filter((message) => message.string().includes(odd))).not.toEqual([]);
    expect(messages.filter((each) => each.subject.includes("evil") || each.string().includes("sk-on"))).toEqual([]);
  });

  test("a resumed turn keeps text that only looked like the start of a node's secret", async () => {
    vi.stubEnv("DATABASE", "postgres://app:hunter2@db");
    onTestFinished(() => void vi.unstubAllEnvs());
    const handler = `Object.assign(async (turn) => {
      await turn.step("first", () => turn.say("Use postgres"));
      if (turn.resumes === 0) process.kill(process.pid, "SIGKILL");
      await turn.say(" for it.");
    }, { resumable: true })`;
    const { host } = await fleetHost(server.nats(), { agents: { it: sdkWorker(handler, { passEnv: ["DATABASE"] }) } });
    expect((await answer(await host.spawn("it"), "go")).output).toBe("Use postgres for it.");
  });

  test("a prompt and a result past the payload limit go through the object store", async () => {
    const nats = server.nats();
    const limits = { maxOutputBytes: 4_000_000 };
    const { host } = await fleetHost(nats, { agents, limits, transcripts: undefined });
    const prompt = "é😀x".repeat(300_000);
    const agent = await host.spawn("it");
    const outputs = [(await answer(agent, prompt)).output === prompt, (await answer(agent, "small")).output];
    expect(outputs).toEqual([true, "small"]);
    const { state } = await (await managerOf(server.url)).streams.info(`OBJ_turnwire_${nats.namespace}_objects`);
    expect(state.bytes).toBeGreaterThan(2 * Buffer.byteLength(prompt));
  });

  test("files in the state_dir follow an agent from this machine to a node and back", async () => {
    const source = `async (turn) => {
      const fs = await import("node:fs"), dir = turn.stateDir + "/deep";
      fs.mkdirSync(dir, { recursive: true });
      const had = fs.readdirSync(dir).map((name) => name + ":" + fs.readFileSync(dir + "/" + name, "hex"));
      fs.rmSync(dir + "/one", { force: true });
      fs.writeFileSync(dir + "/" + turn.prompt, Buffer.from([0, 255]));
      return had.join();
    }`;
    const options = { stateDir: durable(), agents: { it: sdkWorker(source) } };
    const outputs = [];
    for (const prompt of ["one", "two", "three"]) {
      const host = prompt === "two" ? (await fleetHost(server.nats(), options)).host : await testHost(options);
      outputs.push((await answer((await host.get("a")) ?? (await host.spawn("it", { id: "a" })), prompt)).output);
      await host.close();
    }
    expect(outputs).toEqual(["", "one:00ff", "two:00ff"]);
  });

  test("a state_dir that is too large to move is said to be, and the turn still ends", async () => {
    const source = `async (turn) => {
      const fs = await import("node:fs");
      for (let n = 0; n <= 1000; n++) fs.writeFileSync(turn.stateDir + "/" + n, "");
    }`;
    const { host } = await fleetHost(server.nats(), { stateDir: durable(), agents: { it: sdkWorker(source) } });
    const agent = await host.spawn("it");
    expect(await answer(agent, "hi")).toMatchObject({ status: "succeeded" });
    expect((await until(agent, { type: "stderr" })).text).toMatch(/state_dir is not saved: .* 1,000 files/);
  });
});

describe.skipIf(WITHOUT_NATS)(`a node that goes ${SKIPPED}`, () => {
  test("cut off, it kills its worker first; the turn is lost, the queue and the state move, and it returns", async () => {
    const { cable, logger, agent, node } = await onACable();
    await answer(agent, "count");
    const [running, queued] = [await hold(agent), await agent.send("count")];
    const { pid } = await agent.info();
    cable.cut();
    expect(await running.result).toMatchObject({
      status: "failed",
      output: "so far",
      error: { code: "worker_lost", message: expect.stringContaining("node a was lost") },
    });
    expect(isAlive(pid)).toBe(false);
    expect(await queued.result).toMatchObject({ status: "succeeded", output: "2" });
    expect(await agent.info()).toMatchObject({ node: "b", epoch: 2, lifetimeTurns: 3 });
    cable.reconnect();
    await node.logger.logged(/^Joined/, 2);
    expect(logger.lines.join()).toContain("The node a was lost");
  });

  test("a result that was sent before the fence and arrives after it is dropped", async () => {
    const source = `async (turn) => { const gate = new Promise((go) => process.on("SIGUSR2", go)); await turn.say("so far"); await gate; await turn.say(" late"); }`;
    const { cable, logger, agent } = await onACable({ agents: { it: sdkWorker(source) } });
    const turn = await hold(agent);
    const { pid } = await agent.info();
    cable.cut();
    process.kill(pid, "SIGUSR2");
    expect(await turn.result).toMatchObject({ error: { code: "worker_lost" }, output: "so far" });
    const before = await logOf(agent);
    cable.reconnect();
    await logger.logged(/fenced out.*"fenced":[1-9]/);
    expect(await logOf(agent)).toEqual(before);
  });

  test("a prompt that it had not claimed moves, and runs once", async () => {
    const { cable, agent } = await onACable({ limits: { ackMs: LEASE_MS } });
    cable.cut();
    expect(await answer(agent, "count")).toMatchObject({ status: "succeeded", output: "1" });
    expect(await agent.info()).toMatchObject({ node: "b", lifetimeTurns: 1 });
  });

  test("a prompt that it had claimed fails, although no acknowledgement came", async () => {
    const { cable, agent } = await onACable();
    cable.cutAfter('"the-one"]]');
    expect(await answer(agent, "count", { commandId: "the-one" })).toMatchObject({ error: { code: "worker_lost" } });
    expect((await logOf(agent)).filter(({ type }) => type === "turn.started")).toEqual([]);
    expect(await answer(agent, "count")).toMatchObject({ output: "1" });
  });

  test("whose lease has no entry left is given up, with any prompt that it may have had", async () => {
    const { nats, cable, agent } = await onACable();
    cable.cut();
    await (await managerOf(server.url)).streams.purge(`KV_turnwire_${nats.namespace}_leases`);
    expect(await answer(agent, "count")).toMatchObject({ error: { code: "worker_lost" } });
  });

  test.each(["command", "thread"])("cut off briefly, it holds a fast %s back, and loses nothing", async (kind) => {
    const [file, blocked] = ["worker.mjs", "blocked"].map((name) => join(scratch(), name));
    writeFileSync(
      file,
      `import { writeFileSync } from "node:fs";
      import { serve } from "${ROOT}packages/runtime/dist/worker.bundle.js";
      serve(async (turn) => {
        for (let said = 0; said < 120; said++) {
          const timer = setTimeout(() => writeFileSync(${JSON.stringify(blocked)}, ""), 300);
          await turn.say("x".repeat(100_000));
          clearTimeout(timer);
        }
      });`,
    );
    const it = kind === "thread" ? { thread: file } : { command: [process.execPath, file] };
    const limits = { maxLogBytes: 20e6 };
    const { cable, agent } = await onACable({ agents: { it }, limits, leaseMs: 120_000, transcripts: undefined });
    cable.cutAfter("turn.started");
    const turn = await agent.send("go");
    await vi.waitFor(() => expect(existsSync(blocked)).toBe(true), { timeout: 60_000 });
    cable.reconnect();
    expect(await turn.result).toMatchObject({ status: "succeeded" });
    const said = (await logOf(agent)).reduce((sum, { type, text }) => sum + (type === "output" ? text.length : 0), 0);
    expect(said).toBe(12e6);
  });

  test("a fence stops it even while its own clock says that the lease holds", async () => {
    const { nats, agent, node } = await onACable({ leaseMs: 8000 });
    await answer(agent, "count");
    const jsm = await managerOf(server.url);
    const bucket = `turnwire_${nats.namespace}_leases`;
    const last = await jsm.streams.getMessage(`KV_${bucket}`, { last_by_subj: `$KV.${bucket}.a.>` });
    const next = last.subject.replace(/\d+$/, (n) => Number(n) + 1);
    await jsm.jetstream().publish(next, JSON.stringify({ ...last.json(), end: "fenced" }));
    const { pid } = await agent.info();
    const turn = await agent.send("count");
    await node.logger.logged(/the host has fenced it/);
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false));
    expect((await logOf(agent)).filter((event) => event.commandId === turn.commandId)).toHaveLength(1);
  });

  test("draining, it lets the running turn end, and the next goes elsewhere", async () => {
    const { agent, node, logger } = await onACable({ faulty: false, leaseMs: undefined });
    await answer(agent, "count");
    const [running, queued] = [await agent.send("steer"), await agent.send("count")];
    await agent.steer("one");
    const closed = node.close();
    // The queued turn must not be sent before the host has heard of the drain.
    await logger.logged(/node a is draining/);
    await agent.steer("two");
    await closed;
    expect([(await running.result).output, (await queued.result).output]).toEqual(["one+two", "2"]);
    expect(await agent.info()).toMatchObject({ node: "b", epoch: 2 });
  });
});

describe.skipIf(WITHOUT_NATS)(`a host that goes ${SKIPPED}`, () => {
  const reopen = async (nats, { leaseMs, logger: _logger, ...options }) =>
    testHost({ ...options, fleet: natsFleet({ ...nats, leaseMs }) });
  const GATED = sdkWorker(
    `async (turn) => { const gate = new Promise((go) => process.on("SIGUSR2", go)); await turn.say("so far"); if (turn.prompt === "hold") await gate; await turn.say(", done"); }`,
  );

  test("the next one takes over a running turn, and misses none of its output", async () => {
    const { nats, host, agent, setup } = await onACable({ agents: { it: GATED }, leaseMs: undefined });
    const [running, queued] = [await hold(agent), await agent.send("next")];
    const { pid } = await agent.info();
    await host.close({ detach: true });
    process.kill(pid, "SIGUSR2");
    const again = await (await reopen(nats, setup)).get("it");
    for (const { commandId } of [running, queued])
      expect(await again.turn(commandId).result).toMatchObject({ status: "succeeded", output: "so far, done" });
    expect(await again.info()).toMatchObject({ pid, node: "a", epoch: 1, lifetimeTurns: 2 });
  });

  test("the next one doesn't run a turn again whose node was lost meanwhile", async () => {
    const { nats, cable, host, agent, setup } = await onACable();
    const { commandId } = await hold(agent);
    await host.close({ detach: true });
    cable.cut();
    const again = await (await reopen(nats, setup)).get("it");
    expect(await again.turn(commandId).result).toMatchObject({ error: { code: "worker_lost" }, output: "so far" });
    expect(await again.info()).toMatchObject({ epoch: 1 });
  });

  test("a node stops the workers of one that stays away for orphanMs", async () => {
    const { host, agent } = await onACable({ limits: { orphanMs: 1 } });
    const { pid } = await agent.info();
    await host.close({ detach: true });
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false), { timeout: 60_000 });
  });

  test("one without the fleet refuses a store whose workers may still run", async () => {
    const { host, setup } = await onACable();
    await host.close({ detach: true });
    await expect(openHost({ stateDir: setup.stateDir, agents })).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringMatching(/"it" has a worker on the node a/),
    });
  });

  test("one that can't reach NATS still closes, and leaves its workers on record", async () => {
    const nats = server.nats();
    const cable = await cableTo(server.port);
    const setup = { agents, stateDir: durable(), leaseMs: LEASE_MS, faulty: true };
    const { host } = await fleetHost({ ...nats, servers: cable.urls }, setup, [{ servers: server.url }]);
    const { commandId } = await hold(await host.spawn("it", { id: "it" }));
    cable.cut();
    await host.close();
    const again = await (await reopen(nats, setup)).get("it");
    expect((await again.turn(commandId).result).status).toBe("canceled");
  });

  test("a second host is refused the namespace, and gets it once the first has closed", async () => {
    const nats = server.nats();
    const { host } = await fleetHost(nats, { agents, leaseMs: LEASE_MS });
    await expect(openHost({ fleet: natsFleet(nats) })).rejects.toMatchObject({
      code: "namespace_taken",
      message: expect.stringContaining(`process ${process.pid}`),
    });
    await host.close();
    expect(await answer(await (await reopen(nats, { agents })).spawn("it"), "hi")).toMatchObject({ output: "hi" });
  });

  test("events that were lost from the stream end the turn, and give it no false result", async () => {
    const { nats, host, agent, setup } = await onACable({ agents: { it: GATED }, leaseMs: undefined });
    const { commandId } = await hold(agent);
    const { pid } = await agent.info();
    await host.close({ detach: true });
    const { streams } = await managerOf(server.url);
    const stream = `turnwire_${nats.namespace}_events`;
    process.kill(pid, "SIGUSR2");
    const last = () => streams.getMessage(stream, { last_by_subj: `turnwire.${nats.namespace}.events.a.*` });
    await vi.waitFor(async () => expect((await last()).string()).toContain("agent.idle"), { timeout: 60_000 });
    await streams.purge(stream);
    const again = await (await reopen(nats, setup)).get("it");
    expect(await again.turn(commandId).result).toMatchObject({
      error: { code: "worker_lost", message: expect.stringContaining("lost by NATS") },
    });
    expect(isAlive(pid)).toBe(false);
  });
});

describe.skipIf(WITHOUT_NATS)(`delegation ${SKIPPED}`, () => {
  const parent = (more) =>
    sdkWorker(
      `async (turn) => {
        const { output } = await (await turn.spawn("child", turn.prompt)).wait();
        const { text } = await turn.ask({ kind: "user_question", questionId: "q", question: output });
        return text;
      }`,
      { delegates: ["child"], deniedTools: ["rm"], tokenBudget: 1000, ...more },
    );
  const child = sdkWorker(`({ policy }) => policy.deniedTools + " " + policy.tokensLeft()`);
  const onApproval = ({ request }) => ({ action: "answer_question", questionId: "q", text: `${request.question}!` });

  test("a parent gives the only slot to its child, passes its policy down, and gets an approval", async () => {
    const setup = { agents: { parent: parent(), child }, onApproval };
    const { host } = await fleetHost(server.nats(), setup, [{ slots: 1 }]);
    expect(await answer(await host.spawn("parent"), "go")).toMatchObject({ status: "succeeded", output: "rm 500!" });
  });

  test.each(["stdio", "inbox"])("a question on %s is answered by the next host", async (transport) => {
    const nats = server.nats();
    const setup = { agents: { parent: parent({ transport }), child }, stateDir: durable(), faulty: true };
    const { host } = await fleetHost(nats, setup);
    const { commandId } = await (await host.spawn("parent", { id: "p" })).send("go");
    await until(host, { type: "approval.requested" });
    await host.close({ detach: true });
    // It decides before the node has answered it, when a reply has nowhere to go.
    const again = await (await testHost({ ...setup, onApproval, fleet: natsFleet(nats) })).get("p");
    expect(await again.turn(commandId).result).toMatchObject({ status: "succeeded", output: "rm 500!" });
    expect(await again.info()).toMatchObject({ epoch: 1, tokens: { reserved: 0, forfeited: 0 } });
  });

  test("a worktree is refused, to a caller and to a parent", async () => {
    const asking = sdkWorker(`(turn) => turn.spawn("child", "x", { workspace: "worktree" }).catch((e) => e.message)`, {
      delegates: ["child"],
    });
    const { host } = await fleetHost(server.nats(), { agents: { asking, child } });
    await expect(host.spawn("child", { workspace: "worktree" })).rejects.toThrow(/no node can reach it/);
    expect((await answer(await host.spawn("asking"), "go")).output).toMatch(/no node can reach it/);
  });
});
