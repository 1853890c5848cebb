// Workers that misbehave, and what the host makes of each.
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isAlive } from "./processes.js";
import {
  answer,
  childHost,
  faulty,
  INBOX,
  logOf,
  lone,
  rawWorker,
  SDK,
  scratch,
  sdkWorker,
  testHost,
  until,
} from "./support.js";

const containing = (text) => expect.stringContaining(text);
const SLEEPER = `const child = require("node:child_process").spawn("sleep", ["600"], { stdio: "inherit" }); child.unref();`;

describe("a worker that ends", () => {
  test("right after its result has that result, even without the last LF", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => { started(c);
      process.stdout.write(line("turn.result", { turn_id: turn, status: "succeeded", output: "x".repeat(400000) }).trim(), () => process.exit(1)); }; ready();`);
    const { status, output } = await answer(agent, "hi");
    expect([status, output.length]).toEqual(["succeeded", 400_000]);
  });

  test("while its child holds the pipe is settled, and the child is killed", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => { started(c); ${SLEEPER}
      say("message.delta", { delta: String(child.pid) }); process.exit(0); }; ready();`);
    const { error, output } = await answer(agent, "hi");
    expect([error.code, Number(output) > 1, isAlive(Number(output))]).toEqual(["worker_lost", true, false]);
  });

  test("with 0 in the middle of a turn fails it, and the queue goes on with a new worker", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => { if (launch.epoch > 1) return whole(c);
      started(c); say("message.delta", { delta: "so far" }); console.error("out of memory"); process.exit(0); }; ready();`);
    const [lost, next] = await Promise.all([answer(agent, "first"), answer(agent, "second")]);
    expect(lost).toMatchObject({ status: "failed", output: "so far", partial: true, error: { code: "worker_lost" } });
    expect(lost.error.message).toMatch(/exited with code 0.*out of memory/s);
    expect([next.output, (await agent.info()).lifetimeTurns]).toEqual(["second", 2]);
  });

  test("in the middle of a turn runs it again only as often as `retries` says", async () => {
    const dying = (until) =>
      `on["turn.start"] = (c) => { if (launch.epoch > ${until}) return whole(c); started(c); process.exit(1); }; ready();`;
    const [fixed, hopeless] = await Promise.all(
      [2, 9].map((until) => faulty(dying(until), { backoffMs: 1 }, { retries: 2 })),
    );
    expect(await answer(fixed, "hi")).toMatchObject({ status: "succeeded", output: "hi" });
    expect(await answer(hopeless, "hi")).toMatchObject({ error: { code: "worker_lost" } });
    expect((await hopeless.info()).epoch).toBe(3);
  });

  test("before it acknowledges gets the prompt again, under the same id", async () => {
    const ids = join(scratch(), "ids");
    const agent = await faulty(
      `on["turn.start"] = (c) => { fs.appendFileSync(${JSON.stringify(ids)}, c.message_id + " ");
      launch.epoch > 2 ? whole(c) : process.exit(1); }; ready();`,
      { backoffMs: 1 },
    );
    expect(await answer(agent, "hi", { commandId: "c1" })).toMatchObject({ status: "succeeded" });
    expect(readFileSync(ids, "utf8")).toBe("c1 c1 c1 ");
  });

  test("before it is ready fails once, with its code and standard error", async () => {
    const agent = await faulty(`console.error("no API key"); process.exit(3);`);
    const outcomes = await Promise.all([answer(agent, "a"), answer(agent, "b")]);
    for (const { error } of outcomes)
      expect(error).toEqual({ code: "start_failed", message: expect.stringMatching(/code 3.*no API key/s) });
    expect(await agent.info()).toMatchObject({ epoch: 1, process: "exited", error: { code: "start_failed" } });
  });

  test("by a fault of its own before it is ready fails once, but is tried again if it was killed", async () => {
    const [crashed, killed] = await Promise.all(
      ["SIGSEGV", "SIGKILL"].map((signal) =>
        faulty(`launch.epoch == 1 ? process.kill(process.pid, "${signal}") : ready();`),
      ),
    );
    expect(await Promise.all([answer(crashed, "hi"), answer(killed, "hi")])).toMatchObject([
      { error: { code: "start_failed" } },
      { output: "hi" },
    ]);
  });

  test("again and again is given up, with the end of its standard error", async () => {
    const agent = await faulty(
      `on["turn.start"] = () => { console.error("crash " + launch.epoch); process.exit(1); }; ready();`,
      { backoffMs: 1, maxRestarts: 2 },
    );
    const outcomes = await Promise.all([answer(agent, "a"), answer(agent, "b")]);
    for (const { error } of outcomes) expect(error).toEqual({ code: "worker_crashed", message: containing("crash 3") });
  });
});

test.each([
  ["is not there", { command: ["no-such-program"] }, "no such program"],
  ["is not executable", { command: [import.meta.filename] }, "not executable"],
  ["has no working directory", { ...SDK, cwd: "/no/such/folder" }, "working directory"],
])("a command that %s fails with the cause", async (_what, definition, cause) => {
  expect((await answer(await lone(definition), "hi")).error).toEqual({
    code: "start_failed",
    message: containing(cause),
  });
});

describe("a worker that writes", () => {
  test("1 MiB to standard error without a newline is not held up, and a bounded end is kept", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => { started(c);
      process.stderr.write("e".repeat(1 << 20) + "END", () => process.exit(1)); }; ready();`);
    const { message } = (await answer(agent, "hi")).error;
    expect([message.endsWith("eeEND"), message.length < 5000]).toEqual([true, true]);
  });

  test("a reply that doesn't parse has it mentioned in the timeout", async () => {
    const agent = await faulty(`on["turn.start"] = () => console.log("{'type': 'turn.started'}"); ready();`, {
      ackMs: 1500,
    });
    expect((await answer(agent, "hi")).error).toEqual({
      code: "delivery_unknown",
      message: containing("{'type': 'turn.started'}"),
    });
  });

  test("a result that doesn't parse fails the turn at its agent.idle", async () => {
    const agent = await faulty(
      `on["turn.start"] = (c) => { started(c); result("x", { status: "done" }); idle(); }; ready();`,
    );
    expect((await answer(agent, "hi")).error).toEqual({
      code: "protocol_error",
      message: containing("status is unknown"),
    });
  });

  test("deltas without end has them kept only up to maxLogBytes", async () => {
    const source = `on["turn.start"] = (c) => { started(c); const more = () => process.stdout.write(line("message.delta", { delta: "0123456789" }).repeat(100), more); more(); }; ready();`;
    const limits = { maxOutputBytes: 1000, maxLogBytes: 50_000, graceMs: 50 };
    const agent = await lone(rawWorker(source), { limits, faulty: true, transcripts: undefined });
    const turn = await agent.send("hi");
    await until(agent, (event) => event.type === "diagnostic" && event.text.includes("maxLogBytes"));
    await turn.cancel();
    const { output, status } = await turn.result;
    expect([status, output.length, output.endsWith("[output truncated]")]).toEqual(["canceled", 50_000, true]);
    expect(JSON.stringify(await logOf(agent)).length).toBeLessThan(80_000);
  });

  test("more noise than the log holds still has its answer logged", async () => {
    const agent = await faulty(
      `on["turn.start"] = (c) => { started(c); console.log("junk\\n".repeat(5000)); say("x.noise", { a: "x".repeat(5000) });
      say("message.delta", { delta: "the " }); result("the answer"); idle(); }; ready();`,
      { maxLogBytes: 1000 },
    );
    await answer(agent, "hi");
    const texts = async (type) => (await logOf(agent)).flatMap((event) => (event.type === type ? event.text : []));
    expect([(await texts("output")).join(""), (await texts("diagnostic")).length]).toEqual(["the answer", 22]);
  });

  test("garbage, unknown events and bad counters still has its turn, and keeps its counters", async () => {
    const agent =
      await faulty(`on["turn.start"] = (c) => { console.log("hello\\n\\n[1]"); started(c); say("x.custom", { a: 1 });
      result("ok", { usage: { input_tokens: -1 } }); idle({ lifetime_turns: -5, current_run_turns: 1e99 }); }; ready();`);
    await answer(agent, "one");
    expect(await answer(agent, "two", { newRun: false })).toEqual({
      status: "succeeded",
      output: "ok",
      summary: "ok",
      partial: false,
    });
    expect(await agent.info()).toMatchObject({ lifetimeTurns: 2, currentRunTurns: 2 });
    expect(await until(agent, { type: "message" })).toMatchObject({ message: { type: "x.custom", payload: { a: 1 } } });
    expect(await until(agent, { type: "diagnostic" })).toMatchObject({ text: containing('"hello"') });
  });
});

test("an event that comes again under its seq is dropped, and a gap is noted", async () => {
  const agent =
    await faulty(`const numbered = (seq, type, payload) => console.log(JSON.stringify({ version: 1, type, seq, payload }));
    on["turn.start"] = (c) => { numbered(2, "turn.started", { turn_id: "t", command_id: c.message_id });
      for (const [seq, delta] of [[3, "a"], [3, "a"], [4, "b"], [3, "a"], [7, "c"]]) numbered(seq, "message.delta", { delta });
      numbered(8, "turn.result", { turn_id: "t", status: "succeeded" }); };
    numbered(1, "agent.ready", { capabilities: ["replay"] });`);
  expect(await answer(agent, "hi")).toMatchObject({ output: "abc" });
  expect(await until(agent, { type: "diagnostic" })).toMatchObject({ text: containing("5 to 6") });
});

describe("an acknowledgement", () => {
  test.each([
    ["for another command", `{ command_id: "stale" }`],
    ["of a nested turn", "{ nested_turn: true }"],
  ])("%s doesn't count", async (_what, fields) => {
    const agent = await faulty(
      `on["turn.start"] = (c) => { started(c, ${fields}); if (launch.epoch == 1) process.exit(1); whole(c); }; ready();`,
    );
    expect(await answer(agent, "hi")).toMatchObject({ status: "succeeded", output: "hi" });
    expect((await agent.info()).epoch).toBe(2);
  });

  test("without a command id counts, from an older worker", async () => {
    const agent = await faulty(
      `on["turn.start"] = (c) => { started(c, { command_id: undefined }); result(c.payload.prompt); idle(); }; ready();`,
    );
    expect((await Promise.all([answer(agent, "a"), answer(agent, "b")])).map(({ output }) => output)).toEqual([
      "a",
      "b",
    ]);
  });

  test.each(['""', "undefined"])("of a launch task, with the command id %s, is not taken for ours", async (id) => {
    const agent =
      await faulty(`on["turn.start"] = (c) => { on["turn.start"] = whole; started({ message_id: ${id}, payload: {} });
      say("error", { message: "busy", code: "turn_rejected", reason: "busy", command_id: c.message_id }); result("the task"); idle(); }; ready();`);
    expect(await answer(agent, "ours")).toMatchObject({ output: "ours" });
  });

  test("that never comes, from a worker that is always busy, ends the turn", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => {
      say("error", { message: "busy", code: "turn_rejected", reason: "busy", command_id: c.message_id }); idle(); }; ready();`);
    expect((await answer(agent, "hi")).error).toMatchObject({ code: "turn_rejected", message: containing("busy") });
  });
});

describe("a worker that hangs", () => {
  test.each(["for (;;);", "process.exit(1);", 'process.kill(process.pid, "SIGKILL");'])(
    "or dies, by %s, has sent what it had said",
    async (end) => {
      const definition = sdkWorker(`async (turn) => { await turn.say("one "); await turn.say("two"); ${end} }`);
      const agent = await lone(definition, { limits: { graceMs: 1000 }, faulty: true });
      const turn = await agent.send("hi");
      await until(agent, (event) => event.type === "turn.ended" || event.text?.endsWith("two"));
      await agent.stop();
      expect(await turn.result).toMatchObject({ output: "one two", partial: true });
    },
  );

  test("in a task of its own, however lively, doesn't hold a prompt for ever", async () => {
    const agent = await faulty(
      `on["turn.start"] = (c) => say("error", { message: "busy", code: "turn_rejected", reason: "busy", command_id: c.message_id });
      ready(); started({ message_id: "", payload: {} }); setInterval(() => say("message.delta", { delta: "." }), 10).unref();`,
      { runMs: 100, maxRestarts: 0 },
    );
    expect((await answer(agent, "hi")).error).toMatchObject({
      code: "worker_crashed",
      message: containing("stayed busy"),
    });
  });

  test("and dies under a retry policy has one deadline for all of its runs", async () => {
    const agent = await faulty(
      `on["turn.start"] = (c) => { started(c); setTimeout(() => process.exit(1), 200); }; ready();`,
      { runMs: 500, backoffMs: 1, maxRestarts: 50 },
      { retries: 50 },
    );
    expect((await answer(agent, "hi")).error).toMatchObject({ code: "deadline_exceeded" });
  });

  test("past its deadline is killed, with its child, and its three words are the partial output", async () => {
    const agent = await faulty(
      `on["agent.shutdown"] = () => {}; on["turn.start"] = (c) => { ${SLEEPER} started(c);
      for (const delta of ["one ", "two ", String(child.pid)]) say("message.delta", { delta }); }; ready();`,
      { runMs: 200, graceMs: 1000 },
    );
    const outcome = await answer(agent, "hi");
    expect(outcome).toMatchObject({
      status: "failed",
      partial: true,
      error: { code: "deadline_exceeded" },
      output: expect.stringMatching(/^one two \d+$/),
    });
    expect([(await agent.info()).process, isAlive(Number(outcome.output.split(" ")[2]))]).toEqual(["killed", false]);
  });

  test("before it is ready has a limit of its own, apart from heartbeats", async () => {
    const slow = await faulty("setTimeout(ready, 1500);", { heartbeatMs: 300 });
    const never = await faulty("", { readyMs: 100 });
    expect((await answer(never, "hi")).error).toEqual({
      code: "start_failed",
      message: containing("not ready within 100 ms"),
    });
    expect(await answer(slow, "hi")).toMatchObject({ status: "succeeded" });
    expect(await until(slow, { type: "process", state: "alive" })).toMatchObject({ cursor: 4 });
  });

  test("in silence is lost after three heartbeats", async () => {
    const agent = await faulty(`on["agent.ping"] = () => {}; on["turn.start"] = started; ready();`, {
      heartbeatMs: 400,
    });
    expect((await answer(agent, "hi")).error).toEqual({
      code: "worker_lost",
      message: containing("missed 3 heartbeats"),
    });
  });

  test("with a heartbeat is stopped as stalled", async () => {
    const agent = await faulty(
      `setInterval(() => say("agent.heartbeat"), 10).unref(); on["turn.start"] = started; ready();`,
      { stallMs: 200 },
    );
    expect((await answer(agent, "hi")).error).toMatchObject({ code: "stalled" });
  });

  test("after its result, without agent.idle, is replaced", async () => {
    const agent = await faulty(`on["turn.start"] = (c) => { started(c); result(c.payload.prompt); }; ready();`, {
      ackMs: 1500,
    });
    expect((await Promise.all([answer(agent, "a"), answer(agent, "b")])).map(({ output }) => output)).toEqual([
      "a",
      "b",
    ]);
  });
});

test("a host that was suspended for longer than the heartbeat limit kills no worker", async () => {
  const stateDir = join(scratch(), "state");
  const { child, host } = await childHost({ stateDir, limits: { heartbeatMs: 500 } });
  // It sends no heartbeat of its own, so nothing waits in the pipe to save it.
  const agent = await host.spawn(
    rawWorker(`on["turn.start"] = started; on["turn.cancel"] = () => { result("alive"); idle(); }; ready();`),
  );
  const turn = await agent.send("hi");
  await until(agent, { type: "turn.started" });
  child.kill("SIGSTOP");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  child.kill("SIGCONT");
  await turn.cancel();
  expect(await turn.result).toMatchObject({ output: "alive" });
  await host.close();
});

test("an inbox connection that breaks in the middle of a line is replaced, and the start is sent whole", async () => {
  const source = `let first = true;
    require("node:net").createServer((socket) => { if (first) { first = false; socket.once("data", () => socket.destroy()); }
      else require("node:readline").createInterface({ input: socket }).on("line", (text) => { const c = JSON.parse(text); c.type === "turn.start" ? (started(c), result(String(c.payload.prompt.length)), idle()) : process.exit(0); });
    }).listen(launch.inbox, ready);`;
  const agent = await faulty(source, {}, { transport: "inbox" });
  expect(await answer(agent, "x".repeat(2_000_000))).toMatchObject({ output: "2000000" });
  expect((await agent.info()).epoch).toBe(1);
});

test("an inbox that takes no connection loses its worker", async () => {
  const agent = await faulty("ready();", { reconnectMs: 50, maxRestarts: 0 }, { transport: "inbox" });
  expect((await answer(agent, "hi")).error.message).toContain("reconnectMs");
});

test("sockets fit when TMPDIR and the state directory are 120 bytes long", async () => {
  const long = join(scratch(), "x".repeat(120));
  mkdirSync(long);
  const { host } = await childHost({ stateDir: join(long, "state") }, { env: { TMPDIR: long } });
  expect(await answer(await host.spawn(INBOX), "hi")).toMatchObject({ output: "hi" });
  await host.close();
});

test("a launcher script with a space in its path starts", async () => {
  const windows = process.platform === "win32";
  const shim = join(scratch(), windows ? "my worker.cmd" : "my worker");
  const words = SDK.command.map((word) => `"${word}"`).join(" ");
  writeFileSync(shim, windows ? `@${words}\r\n` : `#!/bin/sh\n${words}\n`);
  chmodSync(shim, 0o755);
  expect(await answer(await lone({ command: [shim] }), "hi")).toMatchObject({ output: "hi" });
});

test("secrets reach neither the store nor the log, even if the worker prints them", async () => {
  const stateDir = join(scratch(), "state");
  const source = `on["turn.start"] = (c) => { started(c); console.log(process.env.KEY); process.stderr.write("key: " + process.env.KEY.slice(0, 9));
    setTimeout(() => { console.error(process.env.KEY.slice(9)); process.exit(1); }, 20); }; ready();`;
  const logger = Object.fromEntries(["debug", "info", "warn", "error"].map((level) => [level, vi.fn()]));
  const agent = await lone(rawWorker(source), {
    stateDir,
    logger,
    faulty: true,
    secrets: () => ({ KEY: "sk-very-secret-value" }),
  });
  expect((await answer(agent, "a private prompt")).error.message).toContain("key: [secret:KEY]");
  const stored = ["store.db", "store.db-wal"].map((name) => readFileSync(join(stateDir, name), "latin1")).join();
  const logged = JSON.stringify(Object.values(logger).map((level) => level.mock.calls));
  expect([stored.includes("a private prompt"), /sk-very|secret-value/.test(stored + logged)]).toEqual([true, false]);
  expect([logged.includes("worker_lost"), logged.includes("a private prompt")]).toEqual([true, false]);
});

test("a secrets callback that throws fails the launch, and says so", async () => {
  const agent = await lone(SDK, { secrets: () => Promise.reject(new Error("the vault is sealed")) });
  expect((await answer(agent, "hi")).error).toEqual({
    code: "start_failed",
    message: containing("the vault is sealed"),
  });
});

test("the host supervises the Python example on both transports", async ({ skip }) => {
  if (spawnSync("python3", ["--version"]).error) skip("python3 is not installed");
  const command = ["python3", new URL("../../examples/python-worker/worker.py", import.meta.url).pathname];
  const host = await testHost({ stateDir: join(scratch(), "state") });
  for (const transport of ["stdio", "inbox"]) {
    const agent = await host.spawn({ command, transport, env: { TURNWIRE_TEST: "1" } });
    const held = await agent.send('turnwire:[{"say":"so far"},{"hold":true}]');
    const next = await agent.send("next");
    await until(agent, { type: "output" });
    await held.cancel();
    expect([await held.result, await next.result]).toMatchObject([
      { status: "canceled", output: "so far" },
      { status: "succeeded" },
    ]);
    await expect(agent.steer("no")).rejects.toMatchObject({ code: "steer_rejected" });
    await agent.stop();
    expect(await agent.info()).toMatchObject({ process: "exited", origin: "targeted", lifetimeTurns: 2 });
  }
});
