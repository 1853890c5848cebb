import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../support/turnwire.js";
import { answer, childHost, logOf, lone, scratch, testHost, until } from "./support.js";

const CHECKPOINT = { kind: "iteration_checkpoint" };
const CONTINUE = { action: "continue" };
const forEver = (turn) => once(turn.signal, "abort");

function resumableWorker(handler, more = {}) {
  const source = `import { appendFileSync } from "node:fs";
    import { serve } from "${ROOT}packages/runtime/dist/worker.bundle.js";
    const die = () => process.kill(process.pid, "SIGKILL");
    serve(${handler}, { resumable: true });`;
  return { command: [process.execPath, "--input-type=module", "-e", source], ...more };
}

/** Runs `first` until it says "|", closes its host, and lets the next host resume the turn with `second`. */
async function acrossHosts(first, second = first, more = {}) {
  const stateDir = scratch();
  const open = (handler) => testHost({ stateDir, agents: { it: { handler, resumable: true, ...more } } });
  const before = await open(first);
  const agent = await before.spawn("it", { id: "a" });
  await agent.send("go", { commandId: "c" });
  await until(agent, (event) => event.type === "output" && event.text.includes("|"));
  await before.close();
  const resumed = await (await open(second)).get("a");
  return { agent: resumed, outcome: await resumed.turn("c").result };
}

async function pause(turn) {
  await turn.say("|");
  if (turn.resumes === 0) await forEver(turn);
}

describe("a turn whose host closes", () => {
  test("goes on as one turn, with its steps, errors, text, state and usage", async () => {
    const runs = [];
    const { agent, outcome } = await acrossHosts(async (turn) => {
      turn.state.set((turn.state.get() ?? 0) + 1);
      await turn.say("a");
      turn.addUsage({ inputTokens: 1, outputTokens: 0 });
      const first = await turn.step("first", async () => {
        runs.push("first");
        await turn.say("b");
        turn.addUsage({ inputTokens: 0, outputTokens: 10 });
        turn.state.set(turn.state.get() + 10);
        return { text: "[secret:KEY]" };
      });
      const refused = () => Promise.reject(Object.assign(new Error("No."), { code: "no" }));
      const code = await turn.step("fails", () => runs.push("fails") && refused()).catch((error) => error.code);
      await turn.say("c");
      await turn.step("outer", async ({ idempotencyKey }) => {
        runs.push(idempotencyKey);
        await turn.say("d");
        await turn.step("inner", () => runs.push("inner") && turn.say("e"));
        await pause(turn);
      });
      return { first, code, state: turn.state.get() };
    });
    expect(outcome).toMatchObject({
      status: "succeeded",
      output: "abcde|",
      value: { first: { text: "[secret:KEY]" }, code: "no", state: 11 },
      usage: { inputTokens: 1, outputTokens: 10 },
    });
    expect(runs).toEqual(["first", "fails", runs[2], "inner", runs[2]]);
    expect(await agent.info()).toMatchObject({ lifetimeTurns: 1, currentRunTurns: 1 });
    const log = await logOf(agent);
    expect(log.flatMap(({ text, type }) => (type === "output" ? text : [])).join("")).toBe("abcde|");
    const turnEvents = log.map(({ type }) => type).filter((type) => type.startsWith("turn."));
    expect(turnEvents).toEqual(["turn.queued", "turn.started", "turn.resumed", "turn.ended"]);
  });

  test("counts a call that an inner step has stored once, and a call that is made again twice", async () => {
    const { agent, outcome } = await acrossHosts((turn) =>
      turn.step("outer", async () => {
        turn.addUsage({ inputTokens: 100, outputTokens: 0 });
        for (const _ of [1, 2]) turn.addUsage(await turn.step("call", () => ({ inputTokens: 0, outputTokens: 1 })));
        turn.addUsage({ inputTokens: 1000 * (turn.resumes + 1), outputTokens: 0 });
        await turn.step("tool", () => {});
        await pause(turn);
      }),
    );
    const usage = { inputTokens: 3200, outputTokens: 2 };
    expect([outcome.usage, (await agent.info()).usage]).toMatchObject([usage, usage]);
  });

  test("keeps the answer that a step has set, the fields of its error, and what tokensLeft has given", async () => {
    const handler = async (turn) => {
      const left = [];
      while (turn.policy.tokensLeft() > 70) {
        left.push(turn.policy.tokensLeft());
        await turn.step("call", () => turn.addUsage({ inputTokens: 20, outputTokens: 0 }));
      }
      await turn.step("outer", () => turn.step("inner", () => turn.setAnswer("42")));
      const busy = () => Promise.reject(Object.assign(new Error("Busy."), { status: 429 }));
      const status = await turn.step("fails", busy).catch((error) => error.status);
      await pause(turn);
      return { left: [...left, turn.policy.tokensLeft()], status };
    };
    const { outcome } = await acrossHosts(handler, handler, { tokenBudget: 100 });
    expect(outcome).toMatchObject({ answer: "42", summary: "42", value: { left: [100, 80, 60], status: 429 } });
  });

  test("withdraws the text of a cut-off step from around that of a stored one", async () => {
    const { outcome } = await acrossHosts((turn) =>
      turn.step("outer", async () => {
        await turn.say(turn.resumes === 0 ? "[first]" : "[second]");
        await turn.step("inner", () => turn.say("[inner]"));
        await pause(turn);
      }),
    );
    expect(outcome).toMatchObject({ status: "succeeded", output: "[second][inner]|" });
  });

  test("fails if a cut-off step comes to another inner step than the one that is stored", async () => {
    const { outcome } = await acrossHosts((turn) =>
      turn.step("outer", async () => {
        await turn.step(`inner ${turn.resumes}`, () => {});
        await pause(turn);
      }),
    );
    expect(outcome.error).toMatchObject({ code: "step_mismatch", message: expect.stringContaining('"inner 0"') });
  });

  test("withdraws the text of a step that says something else the second time", async () => {
    const { agent, outcome } = await acrossHosts((turn) =>
      turn.step("guess", () =>
        turn.resumes === 0 ? turn.say("It is 😀").then(() => pause(turn)) : turn.say("It is 😁"),
      ),
    );
    expect(outcome).toMatchObject({ status: "succeeded", output: "It is 😁", summary: "It is 😁" });
    expect(await logOf(agent)).toContainEqual(expect.objectContaining({ type: "output.withdrawn", length: 3 }));
  });

  test("doesn't run a step again that may run at most once", async () => {
    let runs = 0;
    const { outcome } = await acrossHosts((turn) =>
      turn.step("pay", () => ++runs && pause(turn), { atMostOnce: true }),
    );
    expect([runs, outcome.error]).toEqual([1, { code: "step_interrupted", message: expect.stringContaining('"pay"') }]);
  });

  test("gets concurrent steps back in the order in which they ended", async () => {
    const { outcome } = await acrossHosts(async (turn) => {
      const gate = new EventTarget();
      const slow = turn.step("slow", () => once(gate, "open").then(() => "slow"));
      const winner = await Promise.race([slow, turn.step("fast", () => "fast")]);
      gate.dispatchEvent(new Event("open"));
      await slow;
      await pause(turn);
      return { winner };
    });
    expect(outcome.value).toEqual({ winner: "fast" });
  });

  test.each([
    ["comes to another step", (turn) => turn.step("new", () => expect.unreachable()).catch(() => {}), /"new".*"old"/],
    ["returns early", () => {}, /returned.*"old"/],
  ])("fails if the new code %s", async (_, second, message) => {
    const { outcome } = await acrossHosts((turn) => turn.step("old", () => 1).then(() => pause(turn)), second);
    expect(outcome.error).toEqual({ code: "step_mismatch", message: expect.stringMatching(message) });
  });
});

test.each([
  ["a function", () => () => {}, /"odd" is not JSON.*Function/],
  ["a date", () => ({ at: new Date() }), /"odd" is not JSON.*Date/],
  ["9 MiB", () => "x".repeat(9 * 2 ** 20), /"odd" has more than 8 MiB/],
])("a step that returns %s fails with its name", async (_, run, message) => {
  const outcome = await answer(await lone({ handler: (turn) => turn.step("odd", run), resumable: true }), "go");
  expect(outcome.error).toEqual({ code: "invalid_step", message: expect.stringMatching(message) });
});

describe("a turn that only waits", () => {
  const limits = { suspendMs: 1, maxRunning: 1 };
  const suspended = (agent) => until(agent, { type: "process", state: "exited" });

  test("has no worker, keeps its steer, task and budget, and goes on with the answers", async () => {
    const lead = async (turn) => {
      const steer = await turn.steering.next();
      const task = await turn.spawn("helper", "help");
      const { output } = await task.wait();
      return `${steer} ${output} ${turn.resumes > 0}`;
    };
    const helper = async (turn) => {
      turn.addUsage({ inputTokens: 7, outputTokens: 0 });
      return (await turn.ask(CHECKPOINT)).action;
    };
    const agents = {
      lead: { handler: lead, resumable: true, delegates: ["helper"], tokenBudget: 100 },
      helper: { handler: helper, resumable: true },
    };
    const host = await testHost({ agents, limits });
    const agent = await host.spawn("lead");
    const turn = await agent.send("go");
    await agent.steer("steered");
    const { approval } = await until(agent, { type: "approval.requested" });
    await Promise.all([suspended(agent), suspended(await host.get(approval.agentId))]);
    expect(await agent.info()).toMatchObject({ turn: "suspended", waiting: { for: "tasks" } });
    expect(await host.approvals()).toEqual([approval]);
    await host.decide(approval.id, CONTINUE);
    expect(await turn.result).toMatchObject({ status: "succeeded", output: "steered continue true" });
    expect(await host.list({ parent: agent.id })).toHaveLength(1);
    expect((await agent.info()).tokens).toMatchObject({ spent: 7, forfeited: 0, free: 93 });
  });

  test.each(["cancel", "stop"])("is still ended by a %s, with its approval", async (end) => {
    const handler = (turn) => turn.say("so far").then(() => turn.ask(CHECKPOINT));
    const host = await testHost({ agents: { it: { handler, resumable: true } }, limits });
    const agent = await host.spawn("it");
    const turn = await agent.send("go");
    await suspended(agent);
    await agent[end]();
    expect(await turn.result).toMatchObject({ status: "canceled", output: "so far", partial: true });
    expect(await host.approvals()).toEqual([]);
  });

  test("is canceled by an abort of its approval, and doesn't go on", async () => {
    let runs = 0;
    const handler = (turn) => ++runs && turn.ask(CHECKPOINT).catch(() => "went on");
    const host = await testHost({ agents: { it: { handler, resumable: true } }, limits });
    const agent = await host.spawn("it");
    const turn = await agent.send("go");
    await suspended(agent);
    await host.decide((await host.approvals())[0].id, { action: "abort" });
    expect(await turn.result).toMatchObject({ status: "canceled", cause: "user", output: "" });
    expect([runs, await host.approvals()]).toEqual([1, []]);
  });

  test("keeps its worker while a timer of its handler is running", async () => {
    const handler = `(turn) => Promise.race([
      turn.ask({ kind: "iteration_checkpoint" }),
      new Promise((resolve) => setTimeout(resolve, 300, "gave up")),
    ])`;
    const agent = await lone(resumableWorker(handler), { limits });
    expect(await answer(agent, "go")).toMatchObject({ status: "succeeded", output: "gave up" });
  });
});

test("a turn that kills its worker every time ends", async () => {
  const agent = await lone(resumableWorker("die"), { limits: { maxRestarts: 1, backoffMs: 1 } });
  expect((await answer(agent, "go")).error).toEqual({ code: "worker_lost", message: expect.stringMatching(/2 times/) });
});

test.each([
  ["only looks like one", "postgres", " as the database.", "Use postgres as the database."],
  ["is one", "postgres://a", "pp:hunter2@db.", "Use [secret:URL]."],
  ["is one, and is cut after two characters", "po", "stgres://app:hunter2@db.", "Use [secret:URL]."],
  ["ends the text", "postgres", "", "Use postgres"],
])("text before a step that may begin a secret survives a crash, if it %s", async (_what, before, after, output) => {
  const handler = `async (turn) => {
    await turn.say("Use " + ${JSON.stringify(before)});
    await turn.step("first", () => {});
    if (turn.resumes === 0) die();
    await turn.step("second", () => {});
    if (turn.resumes === 1) die();
    await turn.say(${JSON.stringify(after)});
  }`;
  const secrets = () => ({ URL: "postgres://app:hunter2@db" });
  const agent = await lone(resumableWorker(handler), { secrets, limits: { backoffMs: 1 } });
  expect(await answer(agent, "go")).toMatchObject({ status: "succeeded", output });
});

test("a worker and then its host are killed, and the approval, the secret and the steps survive", async () => {
  const folder = scratch();
  const notes = join(folder, "notes");
  const handler = `async (turn) => {
    const key = await turn.step("read", () => (appendFileSync(${JSON.stringify(notes)}, "ran"), process.env.KEY));
    if (turn.resumes === 0) die();
    await turn.ask({ kind: "iteration_checkpoint" });
    return { isWhole: key === process.env.KEY };
  }`;
  const options = { stateDir: join(folder, "state"), agents: { it: resumableWorker(handler, { passEnv: ["KEY"] }) } };
  const env = { KEY: "a-long-secret-value" };
  const first = await childHost(options, { env });
  const agent = await first.host.spawn("it", { id: "a" });
  await agent.send("go", { commandId: "c" });
  const { approval } = await until(agent, { type: "approval.requested" });
  await first.end("SIGKILL");
  expect(readFileSync(join(options.stateDir, "store.db-wal"), "latin1")).not.toContain(env.KEY);

  const { host } = await childHost(options, { env });
  expect(await host.approvals()).toEqual([approval]);
  await host.decide(approval.id, CONTINUE);
  expect(await (await host.get("a")).turn("c").result).toMatchObject({ status: "succeeded", value: { isWhole: true } });
  expect(readFileSync(notes, "utf8")).toBe("ran");
});
