import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { fleetHost, SKIPPED, sharedServer, WITHOUT_NATS } from "../fleet/support.js";
import { ROOT } from "../support/turnwire.js";
import handle from "./handler.mjs";
import { answer, logOf, lone as loneHere, scratch, sdkWorker, testHost, until } from "./support.js";

const WORKER = `${ROOT}test/host/worker.mjs`;
const LAUNCHERS = {
  "a subprocess on stdio": { command: [process.execPath, WORKER] },
  "a subprocess on the inbox": { command: [process.execPath, WORKER], transport: "inbox" },
  "a thread": { thread: WORKER },
  "the same process": { handler: handle },
};

async function hold(agent, prompt = "hold") {
  const turn = await agent.send(prompt);
  await until(agent, { type: "output", commandId: turn.commandId });
  return turn;
}

const server = sharedServer();
/** Each host has two nodes of its own, so an agent that keeps its state must have taken it along. */
const onFleet = async (options) => (await fleetHost(server.nats(), options, [{}, {}])).host;
const PLACES = Object.entries(LAUNCHERS).flatMap(([name, definition]) => [
  [name, definition, testHost],
  ...("handler" in definition ? [] : [[`${name}, on a node ${SKIPPED}`, definition, onFleet]]),
]);

describe.each(PLACES)("%s", (_name, definition, open) => {
  beforeEach(({ skip }) => skip(open === onFleet && WITHOUT_NATS));
  const lone = async (it, options = {}) => (await open({ agents: { it }, ...options })).spawn("it");

  test("runs follow-ups in order, and goes on after a failure and after max_turns", async () => {
    const agent = await lone(definition, { limits: { maxTurns: 2 } });
    const prompts = [
      ["a\u2028 b\0 😀", true],
      ["fail boom", false],
      ["over", false],
      ["again", true],
    ];
    const turns = await Promise.all(prompts.map(([prompt, newRun]) => agent.send(prompt, { newRun })));
    expect(await Promise.all(turns.map((turn) => turn.result))).toMatchObject([
      { status: "succeeded", output: "a\u2028 b\0 😀", partial: false, usage: { inputTokens: 3, outputTokens: 4 } },
      { status: "failed", output: "so far", error: { code: "turn_failed", message: "boom" } },
      { status: "failed", output: "", error: { code: "max_turns" } },
      { status: "succeeded", output: "again" },
    ]);
    expect(await agent.info()).toMatchObject({
      process: "alive",
      turn: "succeeded",
      epoch: 1,
      lifetimeTurns: 3,
      currentRunTurns: 1,
    });
  });

  test("cancels a turn with its first cause, keeps its output, and takes the next", async () => {
    const agent = await lone(definition);
    const turn = await hold(agent);
    const next = await agent.send("next");
    await Promise.all([turn.cancel({ cause: "hook" }), turn.cancel({ cause: "user" })]);
    expect(await turn.result).toMatchObject({ status: "canceled", cause: "hook", output: "so far", partial: true });
    expect(await next.result).toMatchObject({ status: "succeeded" });
  });

  test("shows the handler a cancel's cause, and keeps its state through a stop without a state directory", async () => {
    const agent = await lone(definition);
    const turn = await hold(agent, "note-cause");
    await turn.cancel({ cause: "hook" });
    await turn.result;
    await agent.stop();
    expect(await answer(agent, "state")).toMatchObject({ output: "hook" });
  });

  test("stops on request, cancels the queue, and starts again only for a later send", async () => {
    const agent = await lone(definition);
    const turns = [await hold(agent), await agent.send("queued")];
    await agent.stop();
    expect(await Promise.all(turns.map((turn) => turn.result))).toMatchObject([
      { status: "canceled", origin: "targeted", output: "so far", partial: true },
      { status: "canceled", origin: "targeted", output: "", partial: false },
    ]);
    expect(await agent.info()).toMatchObject({ process: "exited", origin: "targeted", epoch: 1, openTurns: 0 });
    expect(await answer(agent, "later")).toMatchObject({ output: "later" });
    expect(await agent.info()).toMatchObject({ origin: undefined, epoch: 2, lifetimeTurns: 2 });
  });

  test("keeps the output of a turn that passes its deadline", async () => {
    const agent = await lone(definition, { limits: { runMs: 300 } });
    const turns = [await agent.send("hold"), await agent.send("same run", { newRun: false })];
    expect(await Promise.all(turns.map((turn) => turn.result))).toMatchObject([
      { status: "failed", error: { code: "deadline_exceeded" }, origin: "deadline", output: "so far", partial: true },
      { status: "failed", error: { code: "deadline_exceeded" }, output: "" },
    ]);
  });

  test("is killed when the grace runs out", async () => {
    const agent = await lone(definition, { limits: { graceMs: 100 }, faulty: true });
    const turn = await hold(agent, "ignore");
    await agent.stop();
    expect(await turn.result).toMatchObject({ status: "canceled", output: "so far", partial: true });
    expect(await agent.info()).toMatchObject({ process: "killed", origin: "targeted" });
  });

  test("steers a turn in order, and rejects a steer that no turn takes", async () => {
    const agent = await lone(definition);
    const turn = await agent.send("steer");
    await Promise.all([agent.steer("one"), agent.steer("two")]);
    expect(await turn.result).toMatchObject({ output: "one+two" });
    await expect(agent.steer("idle")).rejects.toMatchObject({ code: "steer_rejected" });
    const deaf = await hold(agent);
    await Promise.all([
      expect(agent.steer("unheard")).rejects.toMatchObject({ code: "steer_rejected" }),
      deaf.cancel(),
    ]);
  });

  test("gives each spawn its own state and config, through evictions and a new host", async () => {
    const options = {
      stateDir: join(scratch(), "state"),
      agents: { it: definition },
      limits: { maxRunning: 1, maxTurns: 3 },
    };
    const first = await open(options);
    const [a, b] = [await first.spawn("it", { id: "a", config: { n: [1] } }), await first.spawn("it", { id: "b" })];
    const outputs = [];
    for (const agent of [a, b, a]) outputs.push((await answer(agent, "count", { newRun: false })).output);
    expect(outputs).toEqual(["1", "1", "2"]);
    expect(await until(b, { type: "process", state: "exited" })).not.toHaveProperty("origin");
    await first.close();
    const again = await (await open(options)).get("a");
    expect(await answer(again, "config", { newRun: false })).toMatchObject({ output: '{"n":[1]}' });
    expect(await answer(again, "count", { newRun: false })).toMatchObject({ error: { code: "max_turns" } });
    expect(await answer(again, "count")).toMatchObject({ output: "3" });
  });

  test("streams more than any buffer holds, whole and in order", async () => {
    const agent = await lone(definition, { limits: { maxOutputBytes: 100 }, transcripts: undefined });
    const { output } = await answer(agent, "flood 30000");
    const streamed = (await logOf(agent)).flatMap((event) => (event.type === "output" ? event.text : [])).join("");
    expect([output, streamed].map((text) => text === "0123456789".repeat(30_000))).toEqual([true, true]);
  });
});

test("a thread that throws as it loads fails once, with the error", async () => {
  const agent = await loneHere(
    { thread: new URL("data:text/javascript,throw new Error('no model')") },
    { faulty: true },
  );
  expect((await answer(agent, "hi")).error).toMatchObject({
    code: "start_failed",
    message: expect.stringContaining("no model"),
  });
});

test("a factory makes a handler for each launch, and gets the environment", async () => {
  const factory = ({ agentId, env }) => {
    let calls = 0;
    return () => `${agentId} ${env.KEY} ${++calls}`;
  };
  const host = await testHost({ agents: { it: { factory } }, secrets: () => ({ KEY: "k" }) });
  const outputs = ["a", "b"].map(async (id) => (await answer(await host.spawn("it", { id }), "hi")).output);
  expect(await Promise.all(outputs)).toEqual(["a k 1", "b k 1"]);
});

test("a factory that never answers doesn't hold the slot for ever", async () => {
  const agent = await loneHere({ factory: () => new Promise(() => {}) }, { limits: { readyMs: 50 }, faulty: true });
  expect((await answer(agent, "hi")).error).toMatchObject({
    code: "start_failed",
    message: expect.stringContaining("readyMs"),
  });
});

test("a worker gets the allow-list, what is named for it, and nothing else", async () => {
  Object.assign(process.env, { TW_PASSED: "passed", TW_PRIVATE: "private" });
  const cwd = scratch();
  // The answer is split into characters, so that the secrets in it are not masked.
  const definition = sdkWorker("() => JSON.stringify([...JSON.stringify({ ...process.env, cwd: process.cwd() })])", {
    passEnv: ["TW_PASSED"],
    env: { WHO: "{agent_id} {other} $HOME", BOTH: "definition" },
  });
  const host = await testHost({ agents: { it: definition }, secrets: ({ id }) => ({ KEY: `{epoch} of ${id}` }) });
  const agent = await host.spawn("it", { id: "a;b", cwd, env: { BOTH: "spawn" } });
  const env = JSON.parse(JSON.parse((await answer(agent, "hi")).output).join(""));
  expect(env).toMatchObject({
    TW_PASSED: "passed",
    WHO: "a;b {other} $HOME",
    BOTH: "spawn",
    KEY: "{epoch} of a;b",
    cwd,
  });
  expect([env.PATH, env.TW_PRIVATE]).toEqual([process.env.PATH, undefined]);
});
