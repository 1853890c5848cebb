import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { join } from "node:path";
import { openHost } from "@turnwire/runtime";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ROOT, turnwire } from "../support/turnwire.js";
import { crashUnderLoad } from "./crash.js";
import { isAlive } from "./processes.js";
import {
  answer,
  childHost,
  expectConforming,
  holding,
  INBOX,
  logOf,
  rawWorker,
  SDK,
  scratch,
  script,
  sdkWorker,
  testHost,
  until,
} from "./support.js";

const Database = createRequire(`${ROOT}packages/runtime/`)("libsql");
const refusal = (code, text = "") => ({ code, message: expect.stringContaining(text) });
const gone = (pid) => vi.waitUntil(() => !isAlive(pid), { timeout: 60_000 });

function places() {
  const folder = scratch();
  return { stateDir: join(folder, "state"), transcripts: join(folder, "transcripts") };
}

function edit(stateDir, sql) {
  const db = new Database(join(stateDir, "store.db"));
  db.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
  db.close();
}

/** A worker that has no capability, and lives on without its host until it is killed. */
const STUBBORN = rawWorker(
  `process.on("SIGTERM", () => {}); setInterval(() => {}, 1000);
  on["agent.shutdown"] = () => process.exit(0);
  on["turn.start"] = (c) => { if (launch.epoch > 1) return whole(c); started(c);
    const child = require("node:child_process").spawn("sleep", ["600"], { env: { PATH: process.env.PATH } }); say("message.delta", { delta: String(child.pid) }); }; ready();`,
  { limits: { graceMs: 200 } },
);

async function orphanedStubborn(options) {
  const { host, end } = await childHost(options);
  const agent = await host.spawn(STUBBORN, { id: "a" });
  await agent.send("first", { commandId: "c1" });
  await agent.send("second", { commandId: "c2" });
  const pids = [Number((await until(agent, { type: "output" })).text), (await agent.info()).pid];
  onTestFinished(() => {
    for (const pid of pids.filter(isAlive)) process.kill(pid, "SIGKILL");
  });
  await end("SIGKILL");
  return pids;
}

describe("after SIGKILL of the host", () => {
  test("the next one attaches to an inbox worker, replays what it missed, and goes on with the queue", async () => {
    const options = places();
    const [flag, said] = ["flag", "said"].map((name) => JSON.stringify(join(scratch(), name)));
    const definition = sdkWorker(
      `async (turn) => { if (turn.prompt === "next") return "next";
      const fs = await import("node:fs"); await turn.say("before ");
      while (!fs.existsSync(${flag})) await new Promise((resolve) => setTimeout(resolve, 5));
      await turn.say("during "); fs.writeFileSync(${said}, ""); await turn.say(await turn.steering.next()); }`,
      { transport: "inbox" },
    );
    const first = await childHost(options);
    const agent = await first.host.spawn(definition, { id: "a" });
    await agent.send("work", { commandId: "c1" });
    await agent.send("next", { commandId: "c2", newRun: false });
    await until(agent, { type: "output" });
    const { pid } = await agent.info();
    await first.end("SIGKILL");
    writeFileSync(JSON.parse(flag), "");
    await vi.waitUntil(() => existsSync(JSON.parse(said)), { timeout: 60_000 });

    const again = await (await testHost(options)).get("a");
    await again.steer("after");
    expect(await again.turn("c1").result).toMatchObject({ status: "succeeded", output: "before during after" });
    expect(await again.turn("c2").result).toMatchObject({ status: "succeeded" });
    expect((await logOf(again)).flatMap((event) => event.text ?? []).join("")).toBe("before during afternext");
    expect(await again.info()).toMatchObject({ pid, epoch: 1, lifetimeTurns: 2, currentRunTurns: 2 });
    await again.stop();
    expect(isAlive(pid)).toBe(false);
    await expectConforming(options.transcripts);
  });

  test("a turn on stdio is lost with its output, and never run again", async () => {
    const options = places();
    const first = await childHost(options);
    const agent = await first.host.spawn(SDK, { id: "a" });
    await holding(agent, { commandId: "c1" });
    await agent.send("next", { commandId: "c2" });
    await first.end("SIGKILL");
    const again = await (await testHost(options)).get("a");
    expect(await again.turn("c1").result).toMatchObject({
      error: { code: "worker_lost" },
      output: "so far",
      partial: true,
    });
    expect(await again.turn("c2").result).toMatchObject({ output: "next" });
    expect((await again.info()).lifetimeTurns).toBe(2);
  });

  test("a result that only the worker had stored is recovered", async () => {
    const options = places();
    const first = await childHost(options);
    const definition = sdkWorker(`() => { process.kill(process.ppid, "SIGKILL"); return "done in time"; }`);
    await (await first.host.spawn(definition, { id: "a" })).send("work", { commandId: "c1" });
    await once(first.child, "exit");
    const again = await (await childHost(options)).host.get("a");
    expect(await again.turn("c1").result).toMatchObject({ status: "succeeded", output: "done in time" });
    expect(await again.info()).toMatchObject({ lifetimeTurns: 1, currentRunTurns: 1 });
  });

  test.each([
    ["by its handle", ""],
    ["even if the host never learned its pid", "UPDATE records SET record = json_remove(record, '$.launch.handle')"],
  ])("a survivor and its child are found %s, and are gone before the next worker starts", async (_how, sql) => {
    const options = { stateDir: places().stateDir };
    const pids = await orphanedStubborn(options);
    if (sql) edit(options.stateDir, sql);
    expect(pids.map(isAlive)).toEqual([true, true]);
    const aliveAtLaunch = [];
    const secrets = () => void aliveAtLaunch.push(...pids.map(isAlive));
    const again = await (await testHost({ ...options, secrets, faulty: true })).get("a");
    expect(await again.turn("c1").result).toMatchObject({ error: { code: "worker_lost" }, output: String(pids[0]) });
    expect([(await again.turn("c2").result).output, aliveAtLaunch]).toEqual(["second", [false, false]]);
  });

  test("a stored pid that now belongs to another process gets no signal", async () => {
    const options = { stateDir: places().stateDir };
    const pids = await orphanedStubborn(options);
    for (const pid of pids) process.kill(pid, "SIGKILL");
    const stranger = spawn("sleep", ["600"], { detached: true });
    onTestFinished(() => void stranger.kill("SIGKILL"));
    edit(options.stateDir, `UPDATE records SET record = json_set(record, '$.launch.handle.pid', ${stranger.pid})`);
    const again = await (await testHost({ ...options, faulty: true })).get("a");
    expect([(await again.turn("c2").result).output, isAlive(stranger.pid)]).toEqual(["second", true]);
  });

  test("a host on a copy of the directory leaves the original's workers alone", async () => {
    const { stateDir } = places();
    const pids = await orphanedStubborn({ stateDir });
    rmSync(join(stateDir, "sockets"), { recursive: true });
    cpSync(stateDir, `${stateDir}-copy`, { recursive: true });
    const again = await (await testHost({ stateDir: `${stateDir}-copy`, faulty: true })).get("a");
    expect([(await again.turn("c2").result).output, ...pids.map(isAlive)]).toEqual(["second", true, true]);
  });

  test("a stop that was stored stays in force", async () => {
    const options = { stateDir: places().stateDir };
    const first = await childHost(options);
    const agent = await first.host.spawn(
      rawWorker(
        `on["turn.start"] = started; on["agent.shutdown"] = () => process.kill(process.ppid, "SIGKILL"); ready();`,
      ),
      { id: "a", session: "s" },
    );
    await Promise.all(["c1", "c2"].map((commandId) => agent.send("hi", { commandId })));
    await until(agent, { type: "turn.started" });
    await first.host.stopSession("s").catch(() => {});
    await first.end("SIGKILL");
    const again = await (await testHost({ ...options, faulty: true })).get("a");
    for (const id of ["c1", "c2"])
      expect(await again.turn(id).result).toMatchObject({ status: "canceled", origin: "session" });
    expect(await again.info()).toMatchObject({ process: "exited", origin: "session", epoch: 1 });
  });

  test("20 kills of the host or a worker under load lose nothing", async () => {
    const { transcripts } = places();
    const { faults, outcomes, kills } = await crashUnderLoad(scratch(), 20, 1, { transcripts });
    expect(Object.entries(faults).filter(([, count]) => count > 0)).toEqual([]);
    expect(Math.min(outcomes.succeeded, kills.host, kills.worker)).toBeGreaterThan(0);
    await expectConforming(transcripts);
  });
});

test("close with detach leaves only inbox workers with replay running, and they end by themselves in time", async () => {
  const options = places();
  const host = await testHost(options);
  const definitions = { inbox: INBOX, stdio: SDK, forgotten: { ...INBOX, limits: { orphanMs: 100 } } };
  const pids = {};
  for (const [id, definition] of Object.entries(definitions)) {
    const agent = await host.spawn(definition, { id });
    await holding(agent, { commandId: "c1" });
    pids[id] = (await agent.info()).pid;
  }
  await host.close({ detach: true });
  await gone(pids.forgotten);
  expect([isAlive(pids.inbox), isAlive(pids.stdio)]).toEqual([true, false]);
  const next = await testHost(options);
  const [inbox, , forgotten] = await Promise.all(Object.keys(definitions).map((id) => next.get(id)));
  expect((await forgotten.info()).pid).not.toBe(pids.forgotten);
  await inbox.cancel();
  expect(await inbox.turn("c1").result).toMatchObject({ status: "canceled", cause: "user", output: "so far" });
  expect(await forgotten.turn("c1").result).toMatchObject({ error: { code: "worker_lost" }, output: "so far" });
  expect(await inbox.info()).toMatchObject({ pid: pids.inbox, process: "alive" });
});

test("a host that lacks a detached worker's definition leaves it running, whatever its own limits", async () => {
  const options = { ...places(), agents: { it: INBOX } };
  const first = await testHost(options);
  await holding(await first.spawn("it", { id: "a" }), { commandId: "c1" });
  await first.close({ detach: true });
  const stranger = await testHost({ ...options, agents: {}, limits: { runMs: 1, stallMs: 1 } });
  const { cursor } = (await logOf(stranger)).findLast(({ state }) => state === "detached");
  await until(stranger, (event) => event.cursor > cursor && event.state === "alive");
  await stranger.close({ drain: true });
  const again = await (await testHost(options)).get("a");
  await again.cancel();
  expect(await again.turn("c1").result).toMatchObject({ status: "canceled", cause: "user" });
});

test("the time that a run has used is carried across restarts, and idle time is not counted", async () => {
  const options = { ...places(), agents: { it: SDK } };
  const first = await testHost(options);
  await answer(await first.spawn("it", { id: "a" }), script({ sleep: 400 }));
  await first.close();
  const again = await (await testHost({ ...options, limits: { runMs: 50 } })).get("a");
  expect((await answer(again, "hi", { newRun: false })).error).toMatchObject({ code: "deadline_exceeded" });
  expect((await again.info()).epoch).toBe(1);
});

describe("a state directory", () => {
  async function used() {
    const { stateDir } = places();
    const { host, end } = await childHost({ stateDir });
    await answer(await host.spawn(SDK, { id: "a" }), "x".repeat(100_000));
    await end("SIGTERM");
    return { stateDir, file: join(stateDir, "store.db") };
  }
  const fingerprint = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");
  const scribble = (file, at) => writeFileSync(file, readFileSync(file).fill(0x55, at, at + 4096));

  test.each([
    ["from a newer release", ({ stateDir }) => edit(stateDir, "PRAGMA user_version = 3"), "store_too_new", "version 3"],
    [
      "of another program",
      ({ stateDir }) => edit(stateDir, "PRAGMA application_id = 7"),
      "store_damaged",
      "not a turnwire store",
    ],
    ["that is empty", ({ file }) => truncateSync(file, 0), "store_damaged", "not a turnwire store"],
    ["that was cut short", ({ file }) => truncateSync(file, 20_000), "store_damaged", "malformed"],
    ["without its header", ({ file }) => scribble(file, 0), "store_damaged", "not a database"],
    ["with a bad page", ({ file }) => scribble(file, 3 * 4096), "store_damaged", "store.db"],
    [
      "with a bad record",
      ({ stateDir }) => edit(stateDir, "UPDATE records SET active = 1, record = '{'"),
      "store_damaged",
      "JSON",
    ],
  ])("with a store %s is refused untouched", async (_what, spoil, code, text) => {
    const place = await used();
    spoil(place);
    const before = fingerprint(place.file);
    // The second try shows that the first one let go of the lock.
    for (const _ of [1, 2])
      await expect(openHost({ stateDir: place.stateDir })).rejects.toMatchObject(refusal(code, text));
    expect(fingerprint(place.file)).toBe(before);
  });

  test("tells a second host who holds it, until the holder dies", async () => {
    const { stateDir } = places();
    const { child, end } = await childHost({ stateDir });
    await expect(openHost({ stateDir })).rejects.toMatchObject(refusal("store_locked", `process ${child.pid} `));
    await end("SIGKILL");
    await testHost({ stateDir });
    await expect(openHost({ stateDir })).rejects.toMatchObject(refusal("store_locked", `process ${process.pid} `));
    // The refused try in this process has not cost the holder its lock.
    expect(await turnwire(["serve", "--state-dir", stateDir])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`process ${process.pid} `),
    });
  });

  test("and everything in it is closed to other users, and its socket wants the key", async () => {
    const { stateDir } = places();
    mkdirSync(stateDir, { mode: 0o755 });
    await answer(await (await testHost({ stateDir })).spawn(INBOX), "hi");
    const modes = ["", ...readdirSync(stateDir, { recursive: true })].map((name) => statSync(join(stateDir, name)));
    expect(modes.filter((stat) => stat.isSocket())).toHaveLength(2);
    expect(modes.map(({ mode }) => mode & 0o777)).toEqual(modes.map((stat) => (stat.isDirectory() ? 0o700 : 0o600)));
    for (const line of ['{"id":1,"method":"list","params":{}}', '{"id":1,"hello":1,"key":"guess"}', "null", "GET /"]) {
      const socket = connect(JSON.parse(readFileSync(join(stateDir, "host.json"), "utf8")).socket);
      socket.write(`${line}\n`);
      expect(await socket.toArray()).toEqual([]);
    }
  });

  test("that also holds the user's files keeps its mode", async () => {
    const stateDir = scratch();
    chmodSync(stateDir, 0o755);
    writeFileSync(join(stateDir, "notes.txt"), "");
    await testHost({ stateDir });
    expect([statSync(stateDir).mode & 0o777, existsSync(join(stateDir, ".gitignore"))]).toEqual([0o755, false]);
  });

  test("that is a file is refused with the cause", async () => {
    await expect(openHost({ stateDir: import.meta.filename })).rejects.toMatchObject(
      refusal("invalid_argument", "must be a folder"),
    );
  });

  test("that is removed under its host takes no more prompts, and the next host is not disturbed", async () => {
    const { stateDir } = places();
    const first = await openHost({ stateDir, agents: { it: { handler: () => "" } } });
    const agent = await first.spawn("it");
    await answer(agent, "hi");
    rmSync(stateDir, { recursive: true });
    await testHost({ stateDir });
    await expect(agent.send("lost?")).rejects.toMatchObject(refusal("store_failed", "was removed"));
    await expect(first.close()).rejects.toMatchObject(refusal("store_failed"));
    expect(await turnwire(["ps", "--format", "json", "--state-dir", stateDir])).toMatchObject({
      stdout: expect.stringContaining('"hostRunning": true'),
    });
  });

  const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

  test.skipIf(!canMount)(
    "on a disk that fills up refuses sends, keeps the old state, and goes on once there is room",
    async () => {
      const folder = scratch();
      const prefix = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m none "$0" && exec "$@"', folder];
      const argv = [...prefix, process.execPath, `${ROOT}test/host/full-disk.mjs`, folder];
      const { stdout, stderr } = spawnSync(argv[0], argv.slice(1), { encoding: "utf8" });
      expect(JSON.parse(stdout || "null"), stderr).toEqual({
        refusals: ["store_failed", "store_failed", "store_failed"],
        whileFull: { agents: 1, openTurns: 0, resultWasGiven: false },
        outputs: ["ran while the disk was full", "after"],
        refusedTurn: "unknown_turn",
      });
    },
  );

  test.skipIf(!canMount)("that is read-only is refused, and can still be listed", async () => {
    const { stateDir, file } = await used();
    const before = fingerprint(file);
    const readOnly = ['mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"', stateDir];
    const run = (...args) =>
      spawnSync(
        "unshare",
        [
          "-rm",
          "sh",
          "-c",
          ...readOnly,
          process.execPath,
          `${ROOT}packages/cli/bin/turnwire.js`,
          ...args,
          "--state-dir",
          stateDir,
        ],
        { encoding: "utf8" },
      );
    expect(run("send", "a", "hi")).toMatchObject({ status: 2, stderr: expect.stringContaining("you may write there") });
    expect(run("ps")).toMatchObject({ status: 0, stdout: expect.stringContaining("succeeded") });
    expect(fingerprint(file)).toBe(before);
  });
});
